"""How the rules of a search were learnt, step by step, and how many relevant documents they find."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.examples import Examples
from baca_gui.evaluation.recall import Recall, estimate_recall
from baca_gui.learning import training
from baca_gui.learning.method import TrainingInput
from baca_gui.learning.tfp import method
from baca_gui.learning.tfp.negatives import PositiveWord
from baca_gui.progress import SILENT, Progress
from baca_gui.project.screening.judging import Judgement, judgement_of
from baca_gui.project.state import State
from baca_gui.rules.model import Model


class Steps(NamedTuple):
    """The outcome of each step of the method. Rows are the corpus's, and words are term ids."""

    positives: NDArray[np.intp]
    positive_words: tuple[PositiveWord, ...]
    reliable_negatives: NDArray[np.intp]
    dictionary: NDArray[np.int64]
    vocabulary_size: int
    found: NDArray[np.intp]
    """The unlabelled documents that the rules take to be relevant."""


def steps_of(state: State, progress: Progress = SILENT) -> Steps:
    found = state.model.classify(state.dataset.index, progress, reasons=False).chosen[:, 0]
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
        np.flatnonzero(found & ~state.dataset.examples.labelled),
    )


def recall(state: State, progress: Progress = SILENT) -> Recall:
    edits = training.for_folds(state.edits, state.settings)

    def learn(examples: Examples, inner: Progress) -> Model:
        return training.train(examples, state.settings, edits, inner).model

    return estimate_recall(state.dataset.training, learn, progress, state.settings.seed)


def judged_finds(state: State) -> tuple[list[int], list[int]]:
    """The model's finds that were judged relevant, and those that were judged not to be."""
    rows = sorted(state.proposed)
    right, wrong = (
        [row for row in rows if judgement_of(state, row) == judgement]
        for judgement in (Judgement.RELEVANT, Judgement.NOT_RELEVANT)
    )
    return right, wrong
