from dataclasses import replace

import numpy as np
import pytest

from baca_gui.corpus.corpus import Corpus
from baca_gui.corpus.splits import Part, SplitPlan, folds
from baca_gui.errors import BacaError
from baca_gui.project import jobs, storage
from baca_gui.project.measuring import splitting
from tests.evaluation.corpora import started, topics, trained


def parts(corpus, **plan):
    return splitting.replan(started(corpus), SplitPlan(**plan)).state.dataset.split.parts


def dated(corpus, first="2024-01-01"):
    return replace(
        corpus,
        columns={
            "sent": (np.datetime64(first) + np.arange(len(corpus)).astype("m8[D]")).astype(str).tolist()
        },
    )


def test_each_class_gives_its_share_whatever_the_order_of_rows():
    corpus = topics(300)
    drawn = parts(corpus, test_share=0.1)
    for label in range(3):
        assert np.bincount(drawn[label::3]).tolist() == [70, 20, 10]
    backwards = replace(corpus, texts=corpus.texts[::-1], labels=corpus.labels[::-1])
    assert (parts(backwards, test_share=0.1)[::-1] == drawn).all()
    assert (parts(corpus, test_share=0.1, seed=1) != drawn).any()


def test_duplicates_share_a_part_and_a_fold():
    corpus = topics(150)
    corpus = corpus.extended(replace(corpus, texts=[f"{text.upper()}!" for text in corpus.texts]))
    fold = folds(started(corpus).dataset.examples, 4, 0)
    assert np.ptp(np.bincount(fold)) <= 2
    for drawn in (parts(corpus, test_share=0.2), parts(dated(corpus), date_column="sent"), fold):
        assert (drawn[:150] == drawn[150:]).all()


def test_documents_that_become_duplicates_come_to_one_side():
    corpus = topics(150)
    signed = replace(corpus, texts=[f"{text}\nSent from my phone" for text in corpus.texts])
    state = jobs.ignore_lines(started(corpus.extended(signed)), ("Sent from my phone",)).state
    drawn = state.dataset.split.parts
    assert (drawn[:150] == drawn[150:]).all()


def test_added_documents_move_no_other():
    state = started(topics())
    after = jobs.add_documents(state, topics(60, seed=1)).state.dataset.split.parts
    assert (after[:240] == state.dataset.split.parts).all()
    assert np.bincount(after[240:]).tolist() == [48, 12]


def test_by_date_the_newest_are_kept_from_training():
    corpus = dated(topics(200))
    corpus.columns["sent"][-1] = ""
    state = splitting.replan(started(corpus), SplitPlan(test_share=0.1, date_column="sent")).state
    assert state.dataset.split.parts.tolist() == [0] * 139 + [1] * 40 + [2] * 20 + [0]
    later = jobs.add_documents(state, dated(topics(100, seed=1), "2025-01-01")).state
    assert later.dataset.test_rows.tolist() == list(range(270, 300))


@pytest.mark.parametrize(
    ("cell", "message"), [("2024-01-01", "too few different dates"), ("3/4/2024", "two ways")]
)
def test_dates_that_cannot_divide_are_refused(cell, message):
    with pytest.raises(BacaError, match=message):
        parts(replace(topics(), columns={"sent": [cell] * 240}), date_column="sent")


def test_a_test_file_is_never_learnt_from_and_survives_new_splits_and_saving(tmp_path):
    state, test = jobs.add_documents(trained(topics(180)), topics(60, seed=2)).state, topics(60, seed=1)
    texts, labels = [*test.texts, state.corpus.texts[0], "no label"], [*test.labels, ("alpha",), ()]
    file = Corpus("new", texts, [tuple(map(str.upper, each)) for each in labels])
    label, tested = splitting.add_test_file(state, SplitPlan(), file)
    assert "1 document with no label" in label and "1 document that the project has" in label
    assert tested.classes == state.classes
    assert (tested.dataset.held_back_rows == state.dataset.held_back_rows).all()
    with_test, without = (jobs.finish(each).state.model.rules for each in (tested, state))
    assert with_test.texts() == without.texts() and with_test.weight == pytest.approx(without.weight)
    assert splitting.score_test_set(tested).scores.accuracy > 0.7

    plan = replace(tested.dataset.split.plan, seed=5)
    storage.save_project(splitting.replan(tested, plan).state, tmp_path / "p.baca")
    dataset = storage.load_project(tmp_path / "p.baca").dataset
    assert dataset.split.plan == plan
    assert np.flatnonzero(dataset.split.parts == Part.TEST).tolist() == list(range(240, 300))


def test_a_test_file_of_known_documents_is_refused():
    with pytest.raises(BacaError, match="needs new ones"):
        splitting.add_test_file(started(topics()), SplitPlan(), topics())


def test_older_documents_added_to_a_split_by_date_move_nothing_away_from_training():
    plan = SplitPlan(test_share=0.1, date_column="sent")
    state = splitting.replan(trained(dated(topics(200))), plan).state
    after = jobs.add_documents(state, dated(topics(300, seed=1), "2020-01-01")).state
    assert (after.dataset.split.parts[:200] == state.dataset.split.parts).all()
