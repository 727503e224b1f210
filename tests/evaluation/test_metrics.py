import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.stats import binomtest
from sklearn import metrics

from baca_gui.evaluation.abstention import Tradeoff
from baca_gui.evaluation.confusion import Confusion
from baca_gui.evaluation.metrics import Scores, interval, kappa

CLASSES = tuple("abcd")
NONE = len(CLASSES)
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "ignore::RuntimeWarning")
pairs = st.lists(st.tuples(st.integers(0, NONE - 1), st.integers(0, NONE)), min_size=1, max_size=40)
tables = arrays(bool, (2, 12, NONE))


def as_table(labels):
    return np.eye(NONE + 1, dtype=bool)[list(labels), :NONE]


def check_against_scikit_learn(scores, actual, predicted):
    seen = {"labels": np.flatnonzero(scores.seen), "zero_division": 0}
    assert scores.accuracy == pytest.approx(metrics.accuracy_score(actual, predicted))
    expected = metrics.precision_recall_fscore_support(actual, predicted, **seen)
    ours = np.array([scores.precision, scores.recall, scores.f1, scores.actual])
    assert ours[:, scores.seen] == pytest.approx(np.array(expected))
    for average in ("macro", "micro"):
        expected = metrics.precision_recall_fscore_support(actual, predicted, average=average, **seen)
        assert getattr(scores, average) == pytest.approx(expected[:3])


@given(pairs)
def test_single_labels_score_as_in_scikit_learn(pairs):
    actual, predicted = zip(*pairs, strict=True)
    truth, chosen = as_table(actual), as_table(predicted)
    scores = Scores.of(CLASSES, truth, chosen)
    check_against_scikit_learn(scores, actual, predicted)
    assert scores.no_label == predicted.count(NONE)
    assert kappa(truth, chosen) == pytest.approx(np.nan_to_num(metrics.cohen_kappa_score(actual, predicted)))
    expected = metrics.confusion_matrix(actual, predicted, labels=range(NONE + 1))
    assert (Confusion(truth, chosen).counts == expected).all()


@given(tables.filter(np.any))
def test_several_labels_score_as_in_scikit_learn(both):
    truth, chosen = both
    check_against_scikit_learn(Scores.of(CLASSES, truth, chosen), truth, chosen)
    combinations = both @ 2 ** np.arange(NONE)
    assert kappa(truth, chosen) == pytest.approx(np.nan_to_num(metrics.cohen_kappa_score(*combinations)))


@given(tables)
def test_each_cell_opens_the_documents_that_it_counts(both):
    confusion = Confusion(*both)
    for cell, count in np.ndenumerate(confusion.counts):
        assert len(confusion.documents(*cell)) == count
    in_pairs = {row for pair in confusion.pairs() for row in confusion.documents(*pair[:2])}
    assert in_pairs == set(np.flatnonzero((both[0] != both[1]).any(axis=1)))


def test_too_many_classes_are_cut_to_the_most_confused():
    confusion = Confusion(as_table([0, 1, 2, 3, 3, 3]), as_table([0, NONE, 2, 2, 2, 3]))
    assert confusion.axes(4) == ([0, 1, 2, 3], [0, 1, 2, 3, NONE])
    assert confusion.axes(2)[0] == [3, 2]


@pytest.mark.parametrize(("right", "documents"), [(0, 5), (5, 5), (190, 200)])
def test_the_interval_is_wilsons(right, documents):
    expected = binomtest(right, documents).proportion_ci(method="wilson")
    assert interval(right, documents) == pytest.approx(tuple(expected))


def test_a_target_precision_holds_on_fresh_documents():
    random = np.random.default_rng(0)

    def draw(size):
        margins = random.exponential(2, size).round(3)
        return Tradeoff(margins, random.random(size) < 1 / (1 + np.exp(-margins)), np.arange(0))

    fresh = draw(100_000)
    cuts = [fresh.at(draw(1_000).reaching(0.95).margin) for _ in range(20)]
    assert np.mean([cut.precision for cut in cuts]) >= 0.95
    assert min(cut.precision for cut in cuts) >= 0.93
    assert np.mean([cut.share for cut in cuts]) > 0.3


def test_no_target_is_reached_on_a_handful_of_documents():
    assert Tradeoff(np.arange(10.0), np.ones(10, bool), np.arange(0)).reaching(0.9) is None
    assert Tradeoff(np.full(50, -1.0), np.zeros(50, bool), np.arange(0)).reaching(0.9) is None


def test_what_to_expect_reaches_down_to_the_unfamiliar_documents():
    tradeoff = Tradeoff(np.ones(400), np.arange(400) >= 20, np.arange(100))
    assert tradeoff.to_expect(0) == pytest.approx((0.8, 0.965), abs=0.001)
