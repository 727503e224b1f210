"""What the colours of the branches mean, or why there are none."""

from PySide6.QtWidgets import QWidget

from baca_gui.ui.pages.tree.results import BANDS, band_colour
from baca_gui.ui.widgets.layout import STRETCH, as_widget, row
from baca_gui.ui.widgets.panels import Glyph
from baca_gui.ui.widgets.pickers import dot_icon
from baca_gui.ui.widgets.plain import ElidedLabel, Label

_TIP = (
    "The share of a branch's documents that get the right label from rules learnt without them, "
    "by cross-validation inside the training documents."
)


class Legend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._dots = [Glyph(16) for _ in BANDS]
        keys = (
            row(dot, Label(band[1], "muted", tip=_TIP), gap=2)
            for dot, band in zip(self._dots, BANDS, strict=True)
        )
        self._keys = as_widget(row(Label("Labelled right:", "muted", tip=_TIP), *keys))
        self._remark = ElidedLabel(role="muted")
        self.setLayout(row(self._keys, self._remark, STRETCH))

    def say(self, remark: str) -> None:
        """With no remark, the colours are explained."""
        self._remark.setText(remark)
        self._keys.setVisible(not remark)
        for dot, band in zip(self._dots, BANDS, strict=True):
            dot.setIcon(dot_icon(band_colour(band[0])))
