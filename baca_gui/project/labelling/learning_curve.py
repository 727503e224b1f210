"""Accuracy on the check against the number of labels, to see when more labels stop paying."""

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.examples import Examples
from baca_gui.corpus.origins import drawing_order
from baca_gui.errors import BacaError
from baca_gui.evaluation.metrics import interval, rightly_labelled
from baca_gui.learning import training
from baca_gui.progress import SILENT, Progress
from baca_gui.project.guidance import decisions, word_limits
from baca_gui.project.state import State
from baca_gui.rules.model import Margins, Model

SIZES = (0, *(10 * 2**step for step in range(14)))
# All set by judgement.
MAX_EARLIER_POINTS = 4
# A point that is nearly the last would only show noise.
MAX_SHARE_OF_LABELS = 0.75


class Point(NamedTuple):
    """The accuracy, with its interval, at one number of labels."""

    labels: int
    accuracy: float
    low: float
    high: float


class Earlier(NamedTuple):
    """A model of some of the labels. Keeping it spares a training each time that the curve is drawn."""

    basis: object
    rows: NDArray[np.intp]
    truth: NDArray[np.bool_]
    model: Model | None


class Curve(NamedTuple):
    points: list[Point]
    earlier: Mapping[int, Earlier]

    @property
    def advice(self) -> str:
        if len(self.points) < 2:
            return ""
        before, now = self.points[-2:]
        gain = round(100 * (now.accuracy - before.accuracy))
        more = f"The last {now.labels - before.labels:,} labels"
        if gain <= 0:
            return f"{more} gained nothing on these documents."
        return f"{more} gained {gain} point{'s' if gain > 1 else ''} on these documents."


def learning_curve(state: State, known: Curve | None = None, progress: Progress = SILENT) -> Curve:
    """For a refitted project that holds documents back. Every point is scored on those same documents."""
    state = state.measured
    dataset, settings = state.dataset, state.settings.without_margins()
    rows, checking = dataset.training_rows, dataset.checking
    edits = training.for_folds(state.edits, settings)
    basis = dataset.index, dataset.classes, settings, decisions(edits), word_limits(edits)
    order = np.argsort(drawing_order(dataset.index)[rows], kind="stable")
    sizes = [size for size in SIZES if size <= MAX_SHARE_OF_LABELS * len(rows) and size < len(rows)]
    earlier = {}
    for size in sizes[-MAX_EARLIER_POINTS:]:
        kept = known and known.earlier.get(size)
        if not (kept and kept.basis == basis and _still_holds(kept, state)):
            places, model = np.sort(order[:size]), None
            part = dataset.training.take(places)
            # Too few labels may hold only one class: that point is left out.
            with suppress(BacaError):
                model = training.train(part, settings, edits, progress.quiet()).model
            progress.check()
            kept = Earlier(basis, rows[places], part.truth, model)
        earlier[size] = kept
    models = {size: each.model for size, each in earlier.items() if each.model}
    models[len(rows)] = state.model.with_margins(Margins())
    share = state.evaluation.scores.independent_share
    return Curve([_point(size, model, checking, share) for size, model in models.items()], earlier)


def _still_holds(kept: Earlier, state: State) -> bool:
    dataset = state.dataset
    learnt_from = np.isin(kept.rows, dataset.training_rows).all()
    return bool(learnt_from and np.array_equal(dataset.examples.truth[kept.rows], kept.truth))


def _point(size: int, model: Model, checking: Examples, independent_share: float) -> Point:
    chosen = model.with_classes(checking.classes).classify(checking.index).chosen
    right = rightly_labelled(checking.truth, chosen)
    low, high = interval(right.sum() * independent_share, len(right) * independent_share)
    return Point(size, float(right.mean()), float(low), float(high))
