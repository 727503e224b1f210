"""One class's support, as a slider and a number."""

from PySide6.QtWidgets import QLineEdit, QWidget

from baca_gui.errors import BacaError
from baca_gui.project.editing import commands
from baca_gui.project.measuring import curves
from baca_gui.settings import SupportRange
from baca_gui.ui.core.session import Session
from baca_gui.ui.pages.rules.step_slider import StepSlider
from baca_gui.ui.widgets.layout import row
from baca_gui.ui.widgets.plain import set_tip

_STOPS = 60
_TIP = "A mined rule must match at least this many training documents. Your own and pinned rules are exempt."
_RANGE_TIP = "In START:FLOOR, the threshold drops from START as far as FLOOR to find longer rules."


class SupportSlider(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._label = session, ""
        self.slider, self.number = StepSlider("Support", _TIP), QLineEdit()
        self.number.setAccessibleName("Support, as a number")
        self.number.setFixedWidth(64)
        self.setLayout(row((self.slider, 1), self.number))
        self.slider.moved.connect(lambda place, gesture: self.slide(self.slider.stops[place], gesture))
        self.number.editingFinished.connect(self._typed)

    @property
    def support(self) -> SupportRange:
        return self._session.state.settings.thresholds.of(self._label)

    def show_class(self, label: str) -> None:
        state = self._session.state
        if label != self._label:
            self.slider.end_gesture()
        if label != self._label or not self.number.isModified():
            self._label = label
            self.number.setText(str(self.support))
        floor = self.support.floor
        self.slider.show_stops(
            sorted({*curves.supports_between(*curves.support_span(state, label), _STOPS), floor}), floor
        )
        ranged = state.settings.chosen_method.support == "range"
        set_tip(self.number, f"{_TIP} {_RANGE_TIP}" if ranged else _TIP)

    def slide(self, floor: int, gesture: object) -> None:
        if floor != self.support.floor:
            moved = curves.moved_to(self.support, floor)
            self._session.apply(commands.set_support, self._label, moved, gesture=gesture)

    def _typed(self) -> None:
        if not self.number.isModified():
            return
        typed = self.number.text()
        self.number.setText(str(self.support))
        try:
            support = SupportRange.parse(typed)
        except BacaError as error:
            self._session.failed.emit(str(error))
            return
        if support != self.support:
            self._session.apply(commands.set_support, self._label, support)
