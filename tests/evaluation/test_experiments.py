from dataclasses import replace

import numpy as np
import pytest
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC

from baca_gui.corpus.origins import Origin
from baca_gui.errors import BacaError, Cancelled
from baca_gui.evaluation import baselines, comparison
from baca_gui.evaluation.comparison import JUDGES, FoldPlan
from baca_gui.progress import SILENT, Progress
from baca_gui.project import jobs
from baca_gui.project.editing import commands
from baca_gui.project.measuring import experiments
from baca_gui.settings import SupportRange, Thresholds
from tests.evaluation.corpora import CLASSES, started, topics, trained

# A third, and three standard errors on 240 documents.
CHANCE = 0.43
TOO_HIGH = {"method": "paper", "paper_support": Thresholds(SupportRange(40, 40))}


def with_held_back_labels_changed(state):
    rows = state.dataset.held_back_rows.tolist()
    return jobs.refit(commands.relabel(state, dict.fromkeys(rows, CLASSES[:1]), Origin.PICKED).state)


@pytest.mark.parametrize("method", ["weighted", "paper", "tfp"])
def test_shuffled_labels_score_at_chance_also_after_suggested_thresholds(method):
    settings = {"method": method, "document_repetition": 5}
    assert experiments.cross_validated(trained(topics(), **settings)).scores.accuracy > 0.7
    state = trained(topics(shuffled=True), **settings)
    assert experiments.cross_validated(state).scores.accuracy < CHANCE
    if method != "tfp":
        state = commands.set_thresholds(
            state, experiments.suggest_thresholds(state).search.best.thresholds
        ).state
        assert experiments.cross_validated(state).scores.accuracy < CHANCE


@pytest.mark.parametrize("as_published", [False, True])
def test_every_approach_learns_true_labels_and_not_shuffled_ones(as_published):
    protocol = FoldPlan(as_published=as_published)

    def entries(shuffled):
        state = started(topics(shuffled=shuffled), paper_support=Thresholds(SupportRange(3, 2)))
        words = experiments.compare_selections(state, protocol, JUDGES[0], 30).entries
        assert len({entry.size for entry in words}) == 1
        return experiments.compare_methods(state, protocol).entries + words

    true = entries(False)
    assert len(true) == 9
    assert {entry.scores.documents for entry in true} == {720 if as_published else 240}
    assert min(entry.scores.accuracy for entry in true) > CHANCE
    assert max(entry.scores.accuracy for entry in entries(True)) < CHANCE


def test_baselines_agree_with_scikit_learn():
    dataset = started(topics()).dataset
    train, test = dataset.training, dataset.checking.index
    words = train.index.document_frequency > 0
    counts = [baselines.counts_of(index, words) for index in (train.index, test)]
    weights = [baselines.ltc(each, counts[0]) for each in counts]
    neighbours = KNeighborsClassifier(20, metric="cosine", weights=lambda distance: 1 - distance)
    references = (LinearSVC(random_state=0), weights), (MultinomialNB(), counts), (neighbours, weights)
    for ours, (theirs, (known, new)) in zip(baselines.BASELINES.values(), references, strict=True):
        expected = theirs.fit(known, train.truth.argmax(axis=1)).predict(new)
        assert (ours(train, test, words, SILENT).argmax(axis=1) == expected).all()


@pytest.mark.parametrize("judge", JUDGES)
def test_several_labels_are_compared_too(judge):
    found = experiments.compare_selections(
        started(topics(multi_label=True), document_repetition=7), FoldPlan(), judge, 0
    )
    assert all(entry.scores.predicted.sum() > 240 and entry.scores.micro.f1 > 0.6 for entry in found.entries)


def test_a_large_corpus_is_sampled_and_the_result_says_so(monkeypatch):
    monkeypatch.setattr(comparison, "MAX_DOCUMENTS", 90)
    found = experiments.compare_methods(started(topics()), FoldPlan())
    assert found.description.startswith("90 of 240 documents")
    assert found.entries[0].scores.actual.tolist() == [30, 30, 30]


def test_suggested_thresholds_help_and_ignore_the_held_back_documents():
    state = trained(topics(), **TOO_HIGH)
    found = experiments.suggest_thresholds(state)
    assert found.search.best.scores.accuracy >= found.search.best_single.scores.accuracy > 0.7
    assert len(found.effect.fixes) > 25
    again = experiments.suggest_thresholds(with_held_back_labels_changed(state))
    assert again.search.best.thresholds == found.search.best.thresholds
    assert (again.search.best.packed.right == found.search.best.packed.right).all()


def test_a_search_among_unlabelled_documents_is_not_cross_validated():
    corpus = topics()
    corpus = replace(corpus, labels=[each if each == ("alpha",) else () for each in corpus.labels])
    with pytest.raises(BacaError, match="unlabelled"):
        experiments.cross_validated(started(corpus, positive="alpha"))


def test_a_comparison_reports_its_progress_and_can_be_cancelled():
    fractions = []

    def watch(stage, fraction):
        fractions.append(fraction)
        if fraction > 0.4:
            progress.cancel()

    progress = Progress(watch)
    with pytest.raises(Cancelled):
        experiments.compare_methods(started(topics()), FoldPlan(), progress)
    assert (np.diff(fractions) >= 0).all() and fractions[-1] < 0.6
