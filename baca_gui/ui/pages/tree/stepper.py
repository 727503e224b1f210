"""The controls that replay a tree's construction, document by document."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QSlider, QWidget

from baca_gui.ui.widgets import theme
from baca_gui.ui.widgets.layout import row
from baca_gui.ui.widgets.plain import IconButton, Label, set_tip

_MILLISECONDS_A_DOCUMENT = 700


class Stepper(QWidget):
    """The slider's last place, one past the last document, stands for the finished tree."""

    stepped = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName("Documents added")
        self.slider.setRange(0, 0)
        self.slider.setMinimumWidth(60)
        set_tip(self.slider, "Watch the tree grow as its documents are added, one by one.")
        self.slider.valueChanged.connect(self._moved)
        self._play = IconButton("play", "Play or pause the construction", self.play)
        self._label = Label(role="muted")
        self._label.setMinimumWidth(self.fontMetrics().horizontalAdvance("Document 000 of 000"))
        self._timer = QTimer(self, interval=_MILLISECONDS_A_DOCUMENT)
        self._timer.timeout.connect(self.forward)
        back = IconButton("chevron-left", "Previous document ([)", self.back)
        forward = IconButton("chevron-right", "Next document (])", self.forward)
        self.setLayout(
            row(
                Label("Construction"),
                4,
                back,
                self._play,
                forward,
                4,
                (self.slider, 1),
                theme.GAP,
                self._label,
                gap=0,
            )
        )

    @property
    def step(self) -> int | None:
        return None if self.slider.value() == self.slider.maximum() else self.slider.value()

    def restart(self, documents: int, step: int | None) -> None:
        """Sets the slider up anew, without emitting a signal."""
        self.slider.blockSignals(True)
        self.slider.setMaximum(documents + 1)
        self.slider.setValue(documents + 1 if step is None else step)
        self.slider.blockSignals(False)
        self._describe()

    def forward(self) -> None:
        self.slider.setValue(1 if self.step is None else self.step + 1)

    def back(self) -> None:
        self.slider.setValue(self.slider.value() - 1)

    def finish(self) -> None:
        self.slider.setValue(self.slider.maximum())

    def play(self) -> None:
        self._set_playing(not self._timer.isActive())
        if self._timer.isActive():
            self.forward()

    def _set_playing(self, playing: bool) -> None:
        (self._timer.start if playing else self._timer.stop)()
        self._play.setIcon(theme.icon("pause" if playing else "play"))

    def _moved(self) -> None:
        self._describe()
        self.stepped.emit()

    def _describe(self) -> None:
        if self.step is None:
            self._set_playing(False)
            self._label.setText("Finished")
        else:
            self._label.setText(
                f"Document {self.step:,} of {self.slider.maximum() - 1:,}" if self.step else "Only the root"
            )

    def hideEvent(self, event: QHideEvent) -> None:
        self._set_playing(False)
