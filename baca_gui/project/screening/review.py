"""Finding more documents like a few known ones: ranking the pool, and judging what it brings up."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.cells import unique_names
from baca_gui.corpus.examples import Examples, opposite
from baca_gui.corpus.origins import Origin
from baca_gui.corpus.writing import write_table
from baca_gui.evaluation.recall import Recall, estimate_recall
from baca_gui.learning import training
from baca_gui.learning.method import TrainingInput
from baca_gui.learning.tfp import method
from baca_gui.learning.tfp.negatives import PositiveWord
from baca_gui.progress import SILENT, Progress
from baca_gui.project.editing import commands
from baca_gui.project.state import Change, State
from baca_gui.rules.explanation import explain
from baca_gui.rules.marks import Mark
from baca_gui.rules.model import Model
from baca_gui.rules.vote_table import POINTS
from baca_gui.rules.votes import DecisionKind, Predictions

_MARKED_CHARACTERS = 20_000


class Judgement(Enum):
    RELEVANT = "relevant"
    NOT_RELEVANT = "not relevant"
    UNSURE = "unsure"


class Steps(NamedTuple):
    """The outcome of each step of the method. Rows are the corpus's, and words are term ids."""

    positives: NDArray[np.intp]
    positive_words: tuple[PositiveWord, ...]
    reliable_negatives: NDArray[np.intp]
    dictionary: NDArray[np.int64]
    vocabulary_size: int


@dataclass(frozen=True, eq=False)
class Ranking:
    state: State
    predictions: Predictions
    """For every row of the corpus."""
    lead: NDArray[np.float64]
    """The positive class's lead over its opposite. It is no probability."""
    order: NDArray[np.intp]
    """The pool and what has been judged of it, the likeliest first."""
    reasons: list[str]
    steps: Steps

    @property
    def found(self) -> NDArray[np.bool_]:
        return self.predictions.label == 0

    def reason(self, row: int) -> str:
        """As `reasons`, but it says so where the rules speak against the class to find."""
        against = self.predictions.label[row] == 1 and self.predictions.basis[row] == DecisionKind.VOTE
        return f"against: {self.reasons[row]}" if against else self.reasons[row]

    def marks(self, row: int, rules: int) -> list[Mark]:
        """The words of the rules that speak most for the class to find, in the document's opening."""
        explanation = explain(self.state.model, self.state.corpus.texts[row][:_MARKED_CHARACTERS])
        lines = np.flatnonzero(explanation.rules.labels == 0)[:rules]
        return explanation.passage.marks(explanation.rules.take(lines))


def is_searching(state: State) -> bool:
    """Whether there is a ranking to be had: of a pool, or of what has been judged of one."""
    dataset = state.dataset
    return state.working is not None and (dataset.has_pool or bool(dataset.positive and dataset.reviewed))


def rank(state: State, progress: Progress = SILENT) -> Ranking:
    progress.report("Ranking the pool")
    dataset = state.dataset
    predictions = state.model.classify(dataset.index, progress)
    lead = (predictions.points[:, 0] - predictions.points[:, 1]) / POINTS
    ruled = np.where(predictions.basis == DecisionKind.ALWAYS, 1 - 2 * predictions.label, 0)
    rows = np.union1d(np.flatnonzero(~dataset.examples.labelled), np.array(list(dataset.reviewed), np.intp))
    order = rows[np.lexsort((-lead[rows], -ruled[rows]))]
    return Ranking(
        state, predictions, lead, order, state.model.reason_texts(predictions), _steps(state, progress)
    )


def _steps(state: State, progress: Progress) -> Steps:
    candidates = state.mined and state.mined.candidates
    if not isinstance(candidates, method.TfpCandidates):
        candidates = method.mine(
            TrainingInput.of(state.dataset.training, state.settings, state.edits), progress
        )
    negatives, rows = candidates.negatives, state.dataset.training_rows
    assert negatives is not None
    return Steps(
        np.sort(rows[negatives.sides.positives]),
        negatives.positive_words,
        rows[negatives.reliable],
        candidates.dictionary.terms,
        candidates.vocabulary_size,
    )


def recall(state: State, progress: Progress = SILENT) -> Recall:
    edits = training.for_folds(state.edits, state.settings)

    def learn(examples: Examples, inner: Progress) -> Model:
        return training.train(examples, state.settings, edits, inner).model

    return estimate_recall(state.dataset.training, learn, progress, state.settings.seed)


def judgement_of(state: State, row: int) -> Judgement | None:
    if labels := state.corpus.labels[row]:
        return Judgement.RELEVANT if state.settings.positive in labels else Judgement.NOT_RELEVANT
    return Judgement.UNSURE if row in state.unsure else None


def marked(state: State) -> frozenset[int]:
    """The rows that the reviewer has read."""
    return state.dataset.reviewed | state.unsure


def judge(state: State, row: int, judgement: Judgement, found: bool) -> Change:
    """`found` says whether the model took it for a positive. An unsure document stays in the pool."""
    positive = state.settings.positive
    labels = {Judgement.RELEVANT: [positive], Judgement.NOT_RELEVANT: [opposite(positive)]}.get(judgement, [])
    if found and not state.corpus.labels[row]:
        state = replace(state, proposed=state.proposed | {row})
    if tuple(labels) != state.corpus.labels[row]:
        state = commands.relabel(state, {row: labels}, Origin.QUEUE).state
    if judgement == Judgement.UNSURE:
        state = replace(state, unsure=state.unsure | {row})
    return Change(f"Mark document {row + 1:,} {judgement.value}", state)


def judged_finds(state: State) -> tuple[list[int], list[int]]:
    """The model's finds that were judged relevant, and those that were judged not to be."""
    rows = sorted(state.proposed)
    right, wrong = (
        [row for row in rows if judgement_of(state, row) == judgement]
        for judgement in (Judgement.RELEVANT, Judgement.NOT_RELEVANT)
    )
    return right, wrong


def write_ranking(
    ranking: Ranking, state: State, path: str | os.PathLike[str], progress: Progress = SILENT
) -> list[str]:
    """The whole pool with its columns, and the judgements that `state` has. Returns any notices."""
    corpus, rows = state.corpus, ranking.order.tolist()
    names = state.model.label_names(ranking.predictions.take(ranking.order))
    judgements = (judgement_of(state, row) for row in rows)
    columns: list[tuple[str, Iterable[Any]]] = [
        *((name, [cells[row] for row in rows]) for name, cells in corpus.columns.items()),
        ("text", [corpus.texts[row] for row in rows]),
        ("document", ranking.order + 1),
        ("rank", range(1, len(rows) + 1)),
        ("score", ranking.lead[rows]),
        ("predicted", [next(iter(each), None) for each in names]),
        ("judged", [each and each.value for each in judgements]),
        ("reason", [ranking.reasons[row] for row in rows]),
    ]
    titles = unique_names(name for name, _ in columns)
    return write_table(
        path, {title: cells for title, (_, cells) in zip(titles, columns, strict=True)}, progress
    )
