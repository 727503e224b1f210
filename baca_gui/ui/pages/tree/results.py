"""How the model does on the documents of a tree, and the colours that show it."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtGui import QColor

from baca_gui.corpus.examples import Examples
from baca_gui.evaluation.cross_validation import cross_validate
from baca_gui.evaluation.metrics import rightly_labelled
from baca_gui.learning import training
from baca_gui.learning.tfp.paragraphs import Numbers
from baca_gui.progress import Progress
from baca_gui.project.state import State
from baca_gui.rules.model import Model
from baca_gui.ui.pages.tree.layout import Mask
from baca_gui.ui.widgets import theme
from baca_gui.wording import counted

# From the best down: the least share that is right, its name, and its colour in the light and the dark theme.
BANDS = (
    (0.9, "90% or more", "#1b8a8f", "#3cc2c7"),
    (0.7, "70–90%", "#e6a100", "#f0bd58"),
    (0.0, "under 70%", "#cf3210", "#ff7050"),
)


@dataclass(frozen=True, eq=False)
class Outcomes:
    """By corpus row. The model itself gets nearly all that it has learnt from right, which would flatter."""

    judged: Mask
    right: Mask
    chosen: Mask

    @classmethod
    def of(cls, state: State, progress: Progress) -> "Outcomes":
        """By cross-validation inside the training documents, so the held-back ones remain a fair test."""
        dataset, settings = state.dataset, state.settings.without_margins()
        examples, edits = dataset.training, training.for_folds(state.edits, settings)

        def learn(train: Examples, inner: Progress) -> Model:
            return training.train(train, settings, edits, inner).model

        rows, truth = dataset.training_rows[examples.scorable], dataset.examples.truth
        judged, chosen = np.zeros(len(truth), bool), np.zeros_like(truth)
        judged[rows] = True
        chosen[rows] = cross_validate(examples, learn, seed=settings.seed, progress=progress).chosen
        return cls(judged, judged & rightly_labelled(truth, chosen), chosen)

    def sentence(self, rows: Numbers) -> str:
        right, judged = int(self.right[rows].sum()), int(self.judged[rows].sum())
        return f"{right:,} of {counted(judged, 'document')} right ({right / judged:.0%})" if judged else ""


def band_colour(accuracy: float) -> QColor:
    """Grey where no document was judged."""
    for least, _, light, dark in BANDS:
        if accuracy >= least:
            return QColor(dark if theme.is_dark() else light)
    return theme.class_colour(None)
