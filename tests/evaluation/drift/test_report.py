import numpy as np
import pytest

from baca_gui.corpus.column_table import ColumnTable
from baca_gui.evaluation.drift import sampling
from baca_gui.evaluation.drift.checking import Precision, checking_order
from baca_gui.evaluation.drift.sampling import Sample
from baca_gui.project import jobs
from baca_gui.project.editing.commands import ban_words
from baca_gui.project.editing.rule_commands import write_rule
from tests.evaluation.drift.batches import KNOWN, desk, documents, report_on, trained_on, with_loans
from tests.ui.browsing import write_csv


@pytest.mark.parametrize("method", ["weighted", "paper", "tfp"])
def test_a_new_topic_is_named_with_its_documents(method):
    texts, labels = with_loans()
    report = report_on(texts, desk(method=method))
    (topic,) = report.topics
    loans = {row for row, label in enumerate(labels) if label == "loan"}
    assert len(loans.symmetric_difference(topic.rows.tolist())) <= 2
    assert all(word.startswith("loan") for word in topic.words)
    assert topic.examples[0] == texts[topic.rows[0]] and sum(topic.labels.values()) == len(topic.rows)
    assert report.warnings[0].startswith("10% of these documents are on a new topic: loan")


def test_two_topics_stay_apart():
    topics = report_on(documents(("loan", "tax", *KNOWN * 2), 480, 2)[0]).topics
    assert sorted(each.words[0][:3] for each in topics) == ["loa", "tax"]


@pytest.mark.parametrize("topics", [("loan",), ("loan", "loan", "loan", "card")])
def test_a_new_topic_may_be_most_of_the_batch(topics):
    found = report_on(documents(topics, 200, 3)[0]).topics
    assert sum(each.share for each in found) == pytest.approx(topics.count("loan") / len(topics), abs=0.05)
    assert len(found) == 1


def test_batches_like_the_training_documents_seldom_raise_an_alarm():
    state = desk(min_margin=2.0)
    batches = (documents(KNOWN, 60 + 40 * seed, seed)[0] for seed in range(1, 21))
    assert sum(bool(report_on(texts, state).warnings) for texts in batches) <= 1


def test_a_known_class_that_has_grown_changes_its_rules_and_is_no_new_topic():
    texts, _ = documents(("card",), 1200, 4)
    report = report_on(texts)
    assert not report.topics
    assert {each.text[:3] for each in report.rules if each.now > each.before} == {"car"}
    assert {each.text[:3] for each in report.rules if each.now < each.before} == {"fee", "app"}
    rule = next(each for each in report.rules if " " not in each.text)
    assert rule.rows.tolist() == [row for row, text in enumerate(texts) if rule.text in text.split()]


def test_longer_documents_are_no_new_topic():
    assert not report_on(documents(KNOWN, 400, 5, length=4)[0]).topics


def test_names_that_lost_their_capitals_are_no_new_topic():
    def named(seed):
        texts, labels = documents(KNOWN, 600, seed)
        return [
            text + " Okonkwo Larkspur Nakagawa" * (row % 9 == 0) for row, text in enumerate(texts)
        ], labels

    report = report_on([text.lower() for text in named(1)[0]], trained_on(*named(0)))
    assert not report.topics and "Capitals" in report.notices[0]


def test_copies_count_once():
    texts = documents(KNOWN, 300, 6)[0]
    assert not report_on(texts + texts[:1] * 200).warnings


def test_banned_words_do_not_pass_for_a_new_topic():
    texts, labels = documents(KNOWN, 900)
    words = sorted({word for text in texts for word in text.split() if word.startswith("card")})
    state = jobs.refit(ban_words(trained_on(texts, labels), words).state)
    assert not report_on(documents(KNOWN, 400, 7)[0], state).topics


def test_a_written_rule_that_starts_to_fire_is_listed():
    state = jobs.refit(write_rule(desk(), "outage", "app").state)
    texts = [text + " outage" * (row % 8 == 0) for row, text in enumerate(documents(KNOWN, 400, 8)[0])]
    (rule,) = report_on(texts, state).rules
    assert (rule.text, rule.label, rule.before, rule.now) == ("outage", "app", 0, 0.125)


def test_the_share_withheld_is_compared_with_that_of_unseen_documents():
    state = desk(min_margin=2.0)
    texts = documents(KNOWN, 300, 9)[0]
    report = report_on([f"zz{row} hello" if row % 3 == 0 else text for row, text in enumerate(texts)], state)
    assert report.withheld.before == state.evaluation.scores.no_label_share
    assert report.withheld.now >= 1 / 3 and "got no label, against" in report.warnings[-1]


@pytest.mark.parametrize("texts", [["one"], [""] * 50, ["same words"] * 500, documents(("loan",), 12)[0]])
def test_too_small_a_batch_says_so(texts):
    report = report_on(texts)
    assert not report.topics and "30 different documents in this batch" in report.notices[0]


def test_documents_that_share_no_word_are_compared():
    texts = [" ".join(f"{a}{b}{c}q" for c in "xyz") for a in "bcdfghjk" for b in "aeiou"]
    report = report_on(texts)
    assert not report.topics and report.withheld.rose


@pytest.mark.parametrize(("limit", "value"), [("MAX_DOCUMENTS", 300), ("MAX_CHARACTERS", 30_000)])
def test_a_large_batch_is_sampled_alike_in_memory_and_from_a_file(limit, value, monkeypatch, tmp_path):
    monkeypatch.setattr(sampling, limit, value)
    monkeypatch.setattr("baca_gui.corpus.reading.batches._BATCH_ROWS", 170)
    texts, labels = with_loans(1500)
    held = Sample.of(texts, ColumnTable(None, len(texts)))
    streamed, _ = Sample.read(desk().model, write_csv(tmp_path / "b.csv", [["text"], *zip(texts)]))
    assert streamed.texts == held.texts and streamed.documents == 1500
    assert 250 < len(held.texts) <= 300 and held.rows.mean() == pytest.approx(750, abs=80)
    report = report_on(texts)
    assert f"random sample of {len(held.texts)} of the 1,500" in report.notices[0]
    assert np.mean([labels[row] == "loan" for row in report.topics[0].rows]) > 0.9


def test_the_interval_of_a_checked_sample_covers_the_batchs_precision():
    covered = 0
    for seed in range(200):
        labels = [(f"class {seed}",) if row % 5 else () for row in range(1000)]
        right = np.arange(1000) >= 100
        sample = checking_order(labels)[:100]
        assert all(labels[row] for row in sample)
        low, high = Precision(int(right[sample].sum()), 100).interval
        covered += low <= 0.9 <= high
    assert covered >= 186
