"""More unseen documents for a calibration than a small corpus holds back, by cross-validation."""

from contextlib import suppress
from math import ceil

import numpy as np

from baca_gui.corpus.examples import Examples
from baca_gui.corpus.splits import folds
from baca_gui.errors import BacaError
from baca_gui.evaluation.calibration import MAX_DOCUMENTS, Sample
from baca_gui.learning import training
from baca_gui.progress import SILENT, Progress
from baca_gui.rules.calibration import Standing
from baca_gui.rules.edits import Edits
from baca_gui.rules.model import Margins, Model
from baca_gui.rules.rule_set import Flag
from baca_gui.settings import Settings
from baca_gui.settings.weighted import AUTO

# With this many, chance moves an accuracy of 80% by a point.
ENOUGH_DOCUMENTS = 1_500
_FOLDS, _WANTED_DOCUMENTS = 5, 4_000


def cross_validated_sample(
    model: Model, examples: Examples, settings: Settings, edits: Edits, progress: Progress = SILENT
) -> Sample | None:
    """For a model that has learnt from all the examples."""
    settings, edits = settings.without_margins(), training.for_folds(edits, settings)
    if settings.uses("rules_per_class") and settings.rules_per_class == AUTO:
        # Folds of the model's own size score on its scale, and need no trial.
        mined = np.count_nonzero(model.rules.voting & ~model.rules.has(Flag.WRITTEN))
        settings = settings.changed(rules_per_class=max(1, ceil(mined / len(model.classes))))
    fold, parts = folds(examples, _FOLDS, settings.seed), list[Sample]()
    for number in range(fold.max(initial=-1) + 1):
        progress.report("Calibrating the confidence", number / _FOLDS)
        rest = examples.take(np.flatnonzero(fold != number))
        rows = np.flatnonzero((fold == number) & examples.scorable)
        tested = examples.take(rows[:: len(rows) // MAX_DOCUMENTS + 1])
        # A fold of a tiny corpus may be left with one class.
        with suppress(BacaError):
            learnt = training.train(rest, settings, edits, progress.quiet()).model
            predictions = learnt.with_margins(Margins(shifts=model.shifts)).classify(
                tested.index, reasons=False
            )
            parts.append(Sample(Standing.of(predictions, model.counts_votes), tested.truth))
        if sum(len(part.truth) for part in parts) >= _WANTED_DOCUMENTS:
            break
    return Sample.joined(parts) if parts else None
