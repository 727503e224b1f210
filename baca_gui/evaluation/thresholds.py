"""The BACA paper's Table 8 and a search for each class's support, by cross-validation in the examples."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.examples import Examples
from baca_gui.corpus.index import TextIndex
from baca_gui.errors import BacaError
from baca_gui.evaluation.cross_validation import FOLDS, fold_rows
from baca_gui.evaluation.metrics import Scores
from baca_gui.evaluation.packed_predictions import PackedPredictions
from baca_gui.learning import training
from baca_gui.progress import SILENT, Progress
from baca_gui.rules.edits import Edits
from baca_gui.settings import Settings, SupportRange, Thresholds
from baca_gui.settings.methods import Method
from baca_gui.threads import map_threads

_PAPER_RANGES = ("3:2", "4:3", "5:4", "6:5", "8:6")
# Once the folds so far judge this many documents, the rest would add time and little certainty.
_ENOUGH_JUDGED = 5_000  # By judgement.


class Trial(NamedTuple):
    """One choice of thresholds, cross-validated."""

    thresholds: Thresholds
    scores: Scores
    packed: PackedPredictions

    def beats(self, other: "Trial", standard_errors: float = 1) -> bool:
        """Whether it is better by more than chance explains, so that the search does not follow luck."""
        own, others = self.packed.right, other.packed.right
        fixes, breaks = int((own & ~others).sum()), int((others & ~own).sum())
        return bool(fixes - breaks > standard_errors * np.sqrt(fixes + breaks))


class ThresholdSearch(NamedTuple):
    single: list[Trial]
    """The rows of Table 8: one range for all classes, the lowest first."""
    present: Trial
    best: Trial
    """`present` itself, if nothing is clearly better. Picked from many, it scores a little too well."""

    @property
    def best_single(self) -> Trial:
        return max(self.single, key=lambda trial: trial.scores.right)

    @property
    def by_title(self) -> dict[str, Trial]:
        titled = {str(trial.thresholds.default): trial for trial in self.single}
        return titled | {"Now": self.present, "Suggested": self.best}


def support_grid(examples: Examples, method: Method) -> list[SupportRange]:
    """From the lowest useful support to a good part of the largest class."""
    highest = max(int(examples.class_sizes.max()) // 8, 12)
    low = [SupportRange.parse(text) for text in _PAPER_RANGES] if method.support == "range" else []
    first, rows = (8 if low else 2), (12 if method.fits_at_once else 7) - len(low)
    steps = min(rows, 1 + round(np.log(highest / first) / np.log(1.4)))
    floors = np.unique(np.geomspace(first, highest, steps).round().astype(int)).tolist()
    return low + [SupportRange(round(floor * 1.2) if low else floor, floor) for floor in floors]


def search_thresholds(
    examples: Examples,
    settings: Settings,
    edits: Edits,
    grid: Sequence[SupportRange] = (),
    progress: Progress = SILENT,
) -> ThresholdSearch:
    """Scores each range of the grid for all classes, then moves classes along it while that helps."""
    method = settings.chosen_method
    if method.support == "none":
        raise BacaError("Only weighted rules and the published method have a support for each class.")
    grid = list(grid) or support_grid(examples, method)
    # Where each trial is a whole fit, there is time for few.
    combinations, patience = (60, 60) if method.fits_at_once else (8, 3)
    max_trials = len(grid) + 1 + combinations
    runner = _TrialRunner(examples, settings, edits, max_trials, progress)
    single = [runner.trial(Thresholds(support)) for support in grid]
    present = runner.trial(settings.thresholds)
    start = int(np.argmax([trial.scores.right for trial in single]))
    best, positions = single[start], np.full(len(examples.classes), start)

    def trial_at(places: NDArray[np.intp]) -> Trial:
        exceptions = (
            (name, grid[place])
            for name, place in zip(examples.classes, places, strict=True)
            if place != start
        )
        return runner.trial(Thresholds(grid[start], tuple(sorted(exceptions, key=lambda each: each[0]))))

    # The paper's own combination: each class's best row.
    own_best = np.argmax([trial.scores.f1 for trial in single], axis=0)
    moves = [own_best - positions, *_moves(best.scores)]
    last_gain = len(runner.trials)
    while moves and len(runner.trials) < min(max_trials, last_gain + patience):
        moved = (positions + moves.pop(0)).clip(0, len(grid) - 1)
        if (trial := trial_at(moved)).beats(best):
            best, positions, moves = trial, moved, list(_moves(trial.scores))
            last_gain = len(runner.trials)
    # The best of many trials has had its share of luck, so the bar is higher for changing anything.
    return ThresholdSearch(single, present, best if best.beats(present, 2) else present)


def _moves(scores: Scores) -> Iterator[NDArray[np.intp]]:
    """Steps along the grid, the likeliest first. A class that is given too often has too many rules."""
    excess = scores.predicted - scores.actual * scores.predicted.sum() / max(1, scores.actual.sum())
    direction = np.where(excess > 0, 1, -1)
    yield np.where(np.abs(excess) > np.sqrt(scores.actual), direction, 0)
    for factors in ((1, 2), (-1,), (3, 5)):
        for label in np.argsort(-np.abs(excess), kind="stable"):
            for factor in factors:
                yield np.where(np.arange(len(excess)) == label, factor * direction, 0)


class _TrialRunner:
    """Cross-validates one choice of thresholds after another, mining again only where it must."""

    def __init__(
        self, examples: Examples, settings: Settings, edits: Edits, max_trials: int, progress: Progress
    ) -> None:
        self.trials: dict[Thresholds, Trial] = {}
        self._edits, self._progress = training.for_folds(edits, settings), progress
        self._settings, self._max_trials = settings.without_margins(), max_trials
        # Other folds than those of cross-validation, which would otherwise be scored on the search's luck.
        self._folds: list[tuple[Examples, TextIndex]] = []
        self._rows = np.empty(0, np.intp)
        for outside, inside in fold_rows(examples, FOLDS, settings.seed + 1, progress.quiet()):
            if len(self._rows) < _ENOUGH_JUDGED:
                self._folds.append((examples.take(outside), examples.index.take(inside)))
                self._rows = np.concatenate([self._rows, inside])
        self._classes, self._truth = examples.classes, examples.truth[self._rows]
        self._mined: dict[int, training.Mined] = {}

    def trial(self, thresholds: Thresholds) -> Trial:
        if thresholds not in self.trials:
            self._progress.report("Trying thresholds", len(self.trials) / self._max_trials)
            judge = partial(self._chosen, self._settings.with_thresholds(thresholds))
            answers = self._classes, self._truth, np.concatenate(map_threads(judge, range(len(self._folds))))
            self.trials[thresholds] = Trial(
                thresholds, Scores.of(*answers), PackedPredictions.of(self._rows, *answers)
            )
        return self.trials[thresholds]

    def _chosen(self, settings: Settings, fold: int) -> NDArray[np.bool_]:
        (train, test), edits, quiet = self._folds[fold], self._edits, self._progress.quiet()
        if fold not in self._mined or not self._mined[fold].serves(train, settings, edits):
            self._mined[fold] = training.mine(train, settings, edits, quiet)
        return training.fit(self._mined[fold], settings, edits, quiet).model.classify(test, quiet).chosen
