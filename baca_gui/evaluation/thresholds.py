"""The BACA paper's Table 8 and a search for each class's support, by cross-validation in the examples."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui import training
from baca_gui.corpus.examples import Examples
from baca_gui.errors import BacaError
from baca_gui.evaluation.cross_validation import FOLDS, fold_rows
from baca_gui.evaluation.metrics import Scores, rightly_labelled
from baca_gui.progress import SILENT, Progress
from baca_gui.rules.edits import Edits
from baca_gui.settings import Settings, SupportRange, Thresholds

# Each trial of the weighted method is a whole fit, so it gets fewer.
_MOST_COMBINATIONS = {"paper": 60, "weighted": 8}
_MOST_ROWS = {"paper": 12, "weighted": 7}
_PAPER_RANGES = ("3:2", "4:3", "5:4", "6:5", "8:6")


class Trial(NamedTuple):
    thresholds: Thresholds
    scores: Scores
    right: NDArray[np.bool_]

    def beats(self, other: "Trial", standard_errors: float = 1) -> bool:
        """By more than chance would, so that the search does not follow luck."""
        fixes, breaks = int((self.right & ~other.right).sum()), int((other.right & ~self.right).sum())
        return bool(fixes - breaks > standard_errors * np.sqrt(fixes + breaks))


class Search(NamedTuple):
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


def support_ladder(examples: Examples, method: str) -> list[SupportRange]:
    """From the lowest useful support to a good part of the largest class."""
    highest = max(int(examples.class_sizes.max()) // 8, 12)
    low = [SupportRange.parse(text) for text in _PAPER_RANGES] if method == "paper" else []
    first, rows = (8 if low else 2), _MOST_ROWS[method] - len(low)
    steps = min(rows, 1 + round(np.log(highest / first) / np.log(1.4)))
    floors = np.unique(np.geomspace(first, highest, steps).round().astype(int)).tolist()
    return low + [SupportRange(round(floor * 1.2) if low else floor, floor) for floor in floors]


def search_thresholds(
    examples: Examples,
    settings: Settings,
    edits: Edits,
    ladder: Sequence[SupportRange] = (),
    progress: Progress = SILENT,
) -> Search:
    """Scores each range of the ladder for all classes, then moves classes along it while that helps."""
    if settings.method not in _MOST_ROWS:
        raise BacaError("Only weighted rules and the published method have a support for each class.")
    ladder = list(ladder) or support_ladder(examples, settings.method)
    most_trials = len(ladder) + 1 + _MOST_COMBINATIONS[settings.method]
    bench = _Bench(examples, settings, edits, most_trials, progress)
    single = [bench.trial(Thresholds(support)) for support in ladder]
    present = bench.trial(settings.thresholds)
    start = int(np.argmax([trial.scores.right for trial in single]))
    best, rungs = single[start], np.full(len(examples.classes), start)

    def trial_at(places: NDArray[np.intp]) -> Trial:
        exceptions = (
            (name, ladder[place])
            for name, place in zip(examples.classes, places, strict=True)
            if place != start
        )
        return bench.trial(Thresholds(ladder[start], tuple(sorted(exceptions, key=lambda each: each[0]))))

    # The paper's own combination: each class's best row.
    own_best = np.argmax([trial.scores.f1 for trial in single], axis=0)
    moves = [own_best - rungs, *_moves(best.scores)]
    while moves and len(bench.trials) < most_trials:
        moved = (rungs + moves.pop(0)).clip(0, len(ladder) - 1)
        if (trial := trial_at(moved)).beats(best):
            best, rungs, moves = trial, moved, list(_moves(trial.scores))
    # The best of many trials has had its share of luck, so the bar is higher for changing anything.
    return Search(single, present, best if best.beats(present, 2) else present)


def _moves(scores: Scores) -> Iterator[NDArray[np.intp]]:
    """Steps along the ladder, the likeliest first. A class that is given too often has too many rules."""
    excess = scores.predicted - scores.actual * scores.predicted.sum() / max(1, scores.actual.sum())
    direction = np.where(excess > 0, 1, -1)
    yield direction * (np.abs(excess) > np.sqrt(scores.actual))
    for factors in ((1, 2), (-1,), (3, 5)):
        for label in np.argsort(-np.abs(excess), kind="stable"):
            for factor in factors:
                yield factor * direction * (np.arange(len(excess)) == label)


class _Bench:
    """Cross-validates one choice of thresholds after another, mining again only where it must."""

    def __init__(
        self, examples: Examples, settings: Settings, edits: Edits, most_trials: int, progress: Progress
    ) -> None:
        self.trials: dict[Thresholds, Trial] = {}
        self._examples, self._edits, self._progress = examples, edits, progress
        self._settings, self._most_trials = settings.changed(min_margin=0.0), most_trials
        # Other folds than those of cross-validation, which would otherwise be scored on the search's luck.
        self._folds = [
            (examples.take(outside), inside, examples.index.take(inside))
            for outside, inside in fold_rows(examples, FOLDS, settings.seed + 1, progress.quiet())
        ]
        self._mined: dict[int, training.Mined] = {}

    def trial(self, thresholds: Thresholds) -> Trial:
        if thresholds in self.trials:
            return self.trials[thresholds]
        examples, edits, quiet = self._examples, self._edits, self._progress.quiet()
        settings = self._settings.with_thresholds(thresholds)
        chosen = np.zeros_like(examples.truth)
        for fold, (taught, rows, asked) in enumerate(self._folds):
            self._progress.report("Trying thresholds", (len(self.trials) + fold / FOLDS) / self._most_trials)
            if fold not in self._mined or not self._mined[fold].serves(taught, settings, edits):
                self._mined[fold] = training.mine(taught, settings, edits, quiet)
            model = training.fit(self._mined[fold], settings, edits, quiet).model
            chosen[rows] = model.classify(asked, quiet).chosen
        scores = Scores.of(examples.classes, examples.truth, chosen)
        self.trials[thresholds] = Trial(thresholds, scores, rightly_labelled(examples.truth, chosen))
        return self.trials[thresholds]
