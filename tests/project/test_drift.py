import re

import numpy as np
import pytest

from baca_gui.corpus.corpus import Corpus
from baca_gui.corpus.origins import Origin
from baca_gui.errors import BacaError
from baca_gui.project import jobs
from baca_gui.project.drift import make_class, profile_of, shareable_profile
from baca_gui.project.editing.commands import ban_words
from baca_gui.project.rule_check.identifier_removal import identifiers_in, remove_identifiers
from baca_gui.project.storage import save_model
from baca_gui.project.versions.restoring import restore
from baca_gui.serving.classified import Classified
from tests.evaluation.drift.batches import KNOWN, desk, documents, report_on, trained_on, with_loans
from tests.project.test_private_data import contents
from tests.project.versions.stories import named
from tests.ui.browsing import write_csv

# Each is put in this many documents, evenly over the classes, so that no rule has a use for it.
PRIVATE = {
    "ask Marguerite Okonkwo about it": 150,
    "tell NAKAGAWA about it": 30,
    "living at 14 Larkspur Crescent": 30,
    "write to quillfeather@hollowmere.example now": 60,
    "see https://brambleton.example/zephyrine now": 60,
    "my number is 4532015112830366": 60,
    "order qx77341 again": 60,
    "my sarcoidosis": 3,
    "the thistledown plan": 90,
}
SECRETS = (
    "marguerite okonkwo nakagawa larkspur crescent quillfeather hollowmere brambleton zephyrine "
    "4532015112830366 qx77341 sarcoidosis thistledown"
)


def test_a_model_file_holds_no_name_address_number_rare_or_banned_word(tmp_path):
    texts, labels = documents(KNOWN, 900)
    texts, start = list(texts), 0
    for phrase, count in PRIVATE.items():
        texts[start : start + count] = [f"{text} {phrase}" for text in texts[start : start + count]]
        start += count
    state = trained_on(texts, labels)
    assert "thistledown" in profile_of(state).words
    state = ban_words(state, ["thistledown"]).state
    state = remove_identifiers(state, identifiers_in(jobs.refit(state))).state
    save_model(state, tmp_path / "m.baca")
    stored = contents(tmp_path / "m.baca").lower()
    assert "miscbax" in stored and [word for word in SECRETS.split() if word in stored] == []
    assert not any(text.lower()[7:40] in stored for text in texts)


@pytest.mark.parametrize("written", [str.lower, str.upper, str.title])
def test_where_capitals_mark_no_name_only_words_too_common_for_a_name_are_kept(written):
    texts, labels = documents(KNOWN, 900)
    state = trained_on([written(text + " ask Okonkwo" * (row < 9)) for row, text in enumerate(texts)], labels)
    words = [word.lower() for word in profile_of(state).words]
    assert "miscbax" in words and "okonkwo" not in words
    assert report_on(list(map(written, with_loans()[0])), state).topics


def test_what_the_review_of_names_would_list_is_left_out_unasked():
    texts, labels = documents(KNOWN, 900)
    state = trained_on([text + " ask @zephyrine" * (row < 6) for row, text in enumerate(texts)], labels)
    assert "zephyrine" in profile_of(state).words
    assert "zephyrine" not in shareable_profile(state).words


def test_no_count_describes_a_few_documents():
    profile = profile_of(desk())
    assert profile.frequency.min() >= 5 and profile.by_class[profile.by_class > 0].min() >= 5
    assert list(profile.words) == sorted(profile.words)


@pytest.fixture
def batch(tmp_path):
    return Classified.of(desk().model, write_csv(tmp_path / "b.csv", [["text"], *zip(with_loans()[0])]))


def test_a_topic_becomes_a_class_that_routes_later_documents_and_never_scores(batch):
    before = desk()
    rows = report_on(batch.texts).topics[0].rows
    label, state = make_class(before, batch, rows, " Loans ", {int(rows[0]): ("fee",)})
    assert re.fullmatch(rf'Make "Loans" of {len(rows) - 1} documents', label)
    assert batch.texts[rows[0]] not in state.corpus.texts
    added = slice(len(before.corpus), None)
    assert (state.dataset.origins[added] == Origin.BULK).all()
    assert np.array_equal(state.evaluation.rows, before.evaluation.rows)

    state = jobs.train(state, state.settings).state
    texts, topics = with_loans(1500, seed=11)
    given = state.model.label_names(state.model.classify_texts(texts))
    assert (
        np.mean([(own == ("Loans",)) == (topic == "loan") for own, topic in zip(given, topics, strict=True)])
        > 0.985
    )
    assert not report_on(texts, state).warnings
    with pytest.raises(BacaError, match="has a label already"):
        make_class(state, batch, rows[1:], "Other", {})


@pytest.mark.parametrize("label", ["Loans", "fee"])
def test_a_topic_is_new_until_it_is_trained_on_and_again_to_an_earlier_version(label):
    texts, more = with_loans(seed=11)[0], Corpus("more", documents(("loan",), 100, 5)[0], [(label,)] * 100)
    added = jobs.add_documents(named(desk(), "first"), more).state
    assert label in KNOWN or report_on(texts, added).topics
    trained = jobs.train(added, added.settings).state
    assert not report_on(texts, trained).topics
    report, before = report_on(texts, restore(trained, "first").state), report_on(texts)
    assert report.topics and report.warnings == before.warnings and report.withheld == before.withheld


def test_a_topic_can_join_a_known_class_and_needs_a_name(batch):
    rows = np.arange(0, 400, 10)
    assert make_class(desk(), batch, rows, "FEE", {}).state.classes == desk().classes
    with pytest.raises(BacaError, match="needs a name"):
        make_class(desk(), batch, rows, " ", {})


def test_a_small_class_made_of_a_topic_is_not_new_again_but_another_topic_is(tmp_path):
    def batch(texts):
        return Classified.of(state.model, write_csv(tmp_path / "new.csv", [["text"], *zip(texts)]))

    state = trained_on(*documents(KNOWN, 6000))
    state = make_class(state, batch(with_loans(600)[0]), np.arange(0, 600, 10), "loan", {}).state
    assert not report_on(with_loans(1000, 2)[0], state).topics
    (topic,) = report_on(documents(("loan", "tax", *KNOWN * 3), 1000, 3)[0], state).topics
    assert topic.name.startswith("tax")
