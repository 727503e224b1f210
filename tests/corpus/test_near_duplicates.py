from dataclasses import replace

import numpy as np
import pytest

from baca_gui.corpus.corpus import Corpus
from baca_gui.corpus.index import TextIndex
from baca_gui.corpus.near_duplicates import groups
from baca_gui.corpus.splits import Part, Split, SplitPlan
from baca_gui.evaluation.comparison import FoldPlan
from baca_gui.project import jobs, storage
from baca_gui.project.measuring import experiments, scoring, splitting
from baca_gui.project.screening import steps
from baca_gui.text.analyzer import Analyzer
from tests.evaluation.corpora import started, topics, trained

WRAPPERS = ("Ticket #{number}: {text}", "Re: {text}", "Any news?\n\nOn 3 May {number}, Ann wrote:\n> {text}")
FOOTER = " ".join(f"clause{number}" for number in range(60))


def thrice(corpus):
    texts = [
        wrapper.format(text=text, number=1000 + 7 * row)
        for row, text in enumerate(corpus.texts)
        for wrapper in WRAPPERS
    ]
    return Corpus("thrice", texts, [labels for labels in corpus.labels for _ in WRAPPERS])


def grouped(texts):
    return groups(TextIndex.build(texts, Analyzer()))


def sizes(texts):
    return np.unique(grouped(texts), return_counts=True)[1]


@pytest.mark.parametrize("footer", ["", FOOTER])
def test_copies_form_one_group_in_any_order_and_a_shared_footer_joins_nothing(footer):
    texts = [f"{text}\n{footer}" for text in thrice(topics(90)).texts] + [footer]
    found = grouped(texts)
    assert (found[:-1].reshape(-1, 3) == found[:-1:3, None]).all() and len(set(found)) == 91
    order = np.random.default_rng(0).permutation(len(texts))
    assert (grouped([texts[row] for row in order]) == found[order]).all()


def test_numbers_and_reply_prefixes_alone_make_no_other_text():
    assert sizes([f"Re: Fwd: where is order ORD-{number}" for number in range(1000, 1200)]).tolist() == [200]
    assert sizes(["error 404", "error 500", "17 4 2 and 9 or 8 by 1 3", "5 6 7 and 9 or 8 by 1 3"]).max() == 1


def test_texts_that_each_resemble_the_next_form_no_chain():
    words = [f"{a}{b}{c}" for a in "bcdfghjk" for b in "aeiou" for c in "lmnpqrstvwxz"]
    assert sizes([" ".join(words[start : start + 10]) for start in range(400)]).max() <= 20


def test_labels_that_cannot_be_learnt_score_at_chance_however_often_a_text_was_sent():
    state = trained(thrice(topics(240, shuffled=True)))
    tested = splitting.replan(state, SplitPlan(test_share=0.3)).state
    compared = experiments.compare_methods(state, FoldPlan(2))
    scores = [
        state.evaluation.scores,
        experiments.cross_validated(state).scores,
        splitting.score_test_set(tested).scores,
        experiments.suggest_thresholds(state).search.present.scores,
        *(entry.scores for entry in compared.entries),
    ]
    assert max(each.accuracy for each in scores) < 0.5


def test_recall_hides_copies_together_and_counts_them_once():
    corpus = thrice(topics(150))
    known = [labels if labels == ("alpha",) and row < 270 else () for row, labels in enumerate(corpus.labels)]
    assert steps.recall(trained(replace(corpus, labels=known), method="tfp", positive="alpha")).held_out == 30


def test_a_test_file_and_a_scored_file_are_checked_for_replies_to_known_documents(tmp_path):
    state = trained(topics(150))
    file = topics(30, seed=1).extended(thrice(topics(10)))
    label, tested = splitting.add_test_file(state, SplitPlan(), file)
    assert "30 documents that the project has" in label and len(tested.dataset.test_rows) == 30
    storage.save_project(jobs.finish(state).state, tmp_path / "p.baca")
    evaluation, _ = scoring.score_corpus(state.model, "", file)
    assert "30 of the 60" in scoring.overlap_notices(tmp_path / "p.baca", file, evaluation)[0]


def test_a_stored_split_that_parted_copies_scores_none_of_them(tmp_path):
    state = started(thrice(topics(120)))
    parts = np.zeros(360, np.uint8)
    parts[0:150:3], parts[151:180:3], parts[300:330], parts[330:] = 1, 2, Part.HELD_BACK, Part.TEST
    old = replace(state, dataset=replace(state.dataset, split=Split(SplitPlan(), parts)))
    storage.save_project(old, tmp_path / "p.baca")
    dataset = storage.load_project(tmp_path / "p.baca").dataset
    assert dataset.held_back_rows.tolist() == list(range(300, 330))
    assert dataset.test_rows.tolist() == list(range(330, 360))


def test_copies_do_not_narrow_the_interval():
    model, once = trained(topics(), rules_per_class=5).model, topics(90, seed=1)
    one, three = (scoring.score_corpus(model, "", each)[0].scores for each in (once, thrice(once)))
    assert three.documents == 270 and three.accuracy_interval == pytest.approx(
        one.accuracy_interval, abs=0.01
    )
