"""The drawing's fonts, and the sizes that follow from it."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtGui import QFont, QFontMetricsF

from baca_gui.learning.tfp.paragraphs import Numbers
from baca_gui.ui.pages.tree.layout import FOLD, Floats
from baca_gui.ui.widgets import theme
from baca_gui.ui.widgets.plain import shortened

PADDING = 7.0
SPACE = 5.0
"""Between a word and its count."""
ROOT_TEXT = "root"
MAX_WORD_LENGTH = 24
_ROW_GAP = 14


def fold_text(nodes: int) -> str:
    return f"+{nodes:,} more"


def _font(scale: float, bold: bool = False) -> QFont:
    font = theme.font(scale, bold)
    # Hinted text does not grow in step with the zoom, and would spill out of its box.
    font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    return font


class TextMetrics:
    """Sizes of boxes and words. A word is measured when it first shows: most never do."""

    def __init__(self, words: Sequence[str]) -> None:
        self.word_font, self.count_font, self.fold_font = _font(1), _font(0.94, bold=True), _font(0.86)
        self._words = words
        self._metrics = QFontMetricsF(self.word_font)
        self.height = float(round(self._metrics.height()) + 4)
        self.pitch = self.height + _ROW_GAP
        # The last two places serve the root and the folds.
        self._widths = np.full(len(words) + 2, np.nan)
        self._widths[[FOLD, -1]] = 0, self._metrics.horizontalAdvance(ROOT_TEXT)
        samples = [10**digits for digits in range(12)]
        counts, folds = QFontMetricsF(self.count_font), QFontMetricsF(self.fold_font)
        self._count_widths = np.array([counts.horizontalAdvance(f"{each:,}") for each in samples])
        self._fold_widths = np.array([folds.horizontalAdvance(fold_text(each)) for each in samples])

    def text(self, word: int) -> str:
        return shortened(self._words[word], MAX_WORD_LENGTH) if word >= 0 else ROOT_TEXT

    def measure(self, words: Numbers, numbers: Numbers) -> Floats:
        for word in np.unique(words[np.isnan(self._widths[words])]).tolist():
            self._widths[word] = self._metrics.horizontalAdvance(self.text(word))
        digits = np.log10(np.maximum(numbers, 1)).astype(np.intp)
        nodes = (
            self._widths[words] + 2 * PADDING + np.where(words >= 0, SPACE + self._count_widths[digits], 8)
        )
        return np.where(words == FOLD, self._fold_widths[digits] + PADDING, nodes)
