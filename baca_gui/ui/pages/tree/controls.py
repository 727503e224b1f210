"""Choosing the trees: class, mode, side, paragraph, length and support."""

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QButtonGroup, QCheckBox, QSpinBox, QWidget

from baca_gui.project.state import State
from baca_gui.settings.tfp import MAX_PARAGRAPH_LENGTH
from baca_gui.ui.pages.tree.building import BuiltTree, ParagraphChoice
from baca_gui.ui.pages.tree.sides import NEGATIVE, POSITIVE, Mode
from baca_gui.ui.pages.tree.stepper import Stepper
from baca_gui.ui.widgets import theme
from baca_gui.ui.widgets.layout import STRETCH, as_widget, row
from baca_gui.ui.widgets.pickers import ClassPicker, spin_box
from baca_gui.ui.widgets.plain import Button, Label, set_tip

_VIEWS = (
    ("This class", "The tree of the chosen class", (POSITIVE,)),
    ("The others", "The tree of what the class is compared with", (NEGATIVE,)),
    ("Side by side", "Both trees", (POSITIVE, NEGATIVE)),
)
_MISTAKE_VIEWS = ("Missed", "Wrongly given", "Side by side")
_MODES = {
    Mode.CLASS: "All its training documents, each counted once, with the words that set them apart",
    Mode.MISTAKES: "Its documents that the rules miss, and the others that they wrongly give the class",
    Mode.PARAGRAPHS: "The trees of the TFP-tree paper: a few documents at a time, counting occurrences",
}
_MAX_SUPPORT = 99_999


def _spin_box(name: str, most: int, tip: str) -> QSpinBox:
    box = spin_box(name, tip, 1, most, 1)
    box.setKeyboardTracking(False)
    box.setMinimumWidth(56)
    return box


def _show(box: QSpinBox, value: int, most: int | None = None) -> None:
    box.blockSignals(True)
    box.setMaximum(most or box.maximum())
    box.setValue(value)
    box.blockSignals(False)


class Controls(QWidget):
    """Length and support follow the settings until the user changes them, and never change the settings.

    `options` is a row for the page to place. It is folded away until it is asked for, or needed.
    """

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.name, self.against = ClassPicker(), ClassPicker("the other classes", "Compared with")
        self._against_label = Label("against", "muted")
        self.paragraph = _spin_box(
            "Paragraph", 1, "Documents are cut into groups, called paragraphs, and each has its own tree."
        )
        self.length = _spin_box(
            "Paragraph length",
            MAX_PARAGRAPH_LENGTH,
            "How many documents make a paragraph. This changes the drawing, not the model.",
        )
        self.support = _spin_box(
            "Minimum support",
            _MAX_SUPPORT,
            "Words and patterns that occur less often are left out. This changes the drawing, not the model.",
        )
        self.telling = QCheckBox("Telling words only")
        set_tip(
            self.telling,
            "Draw only words that are in a much larger share of this side's documents than of the other "
            "side's. Untick it for every frequent word, as the TFP-tree method mines them.",
        )
        self.telling.clicked.connect(self._telling_clicked)
        self._views = self._buttons([view[:2] for view in _VIEWS])
        self._modes = self._buttons([(mode.value, tip) for mode, tip in _MODES.items()])
        self.options_button = Button("Options", tip="Which words are drawn, and the TFP-tree paper's trees")
        self.options_button.setCheckable(True)
        self.reset()
        for picker in (self.name, self.against):
            picker.setMinimumWidth(70)
            picker.picked.connect(self._class_picked)
        self._views.idToggled.connect(self._view_picked)
        self._modes.idToggled.connect(self._mode_picked)
        self.paragraph.valueChanged.connect(self._paragraph_typed)
        self.length.valueChanged.connect(self._length_typed)
        self.support.valueChanged.connect(self._support_typed)
        self.paragraphs = as_widget(row(Label("Paragraph"), self.paragraph, Label("Length"), self.length))
        self.stepper = Stepper()
        whole, self._mistakes, published = self._modes.buttons()
        words = Label("Support"), self.support, self.telling, theme.GAP
        self.options = as_widget(row(*words, published, self.paragraphs, (self.stepper, 5), STRETCH))
        self.options.hide()
        self.options_button.toggled.connect(self._show_options)
        modes, views = row(whole, self._mistakes, gap=2), row(*self._views.buttons(), gap=2)
        pickers = self.name, self._against_label, self.against
        self.setLayout(row(*pickers, modes, theme.GAP, views, STRETCH, self.options_button))

    def _buttons(self, entries: list[tuple[str, str]]) -> QButtonGroup:
        group = QButtonGroup(self)
        for number, (text, tip) in enumerate(entries):
            group.addButton(Button(text, tip=tip), number)
            group.button(number).setCheckable(True)
        return group

    @property
    def mode(self) -> Mode:
        return list(_MODES)[self._modes.checkedId()]

    @property
    def sides(self) -> tuple[int, ...]:
        return _VIEWS[self._views.checkedId()][2]

    @property
    def choice(self) -> ParagraphChoice:
        return ParagraphChoice(self._paragraph, self.length.value(), self._support, self._telling)

    def reset(self) -> None:
        self._paragraph = self._length = self._support = 0
        self._telling = True
        self.name.set_classes(())
        self.against.set_classes(())
        for group in (self._views, self._modes):
            with QSignalBlocker(group):
                group.button(0).setChecked(True)

    def offer(self, state: State) -> None:
        searching = bool(state.dataset.positive)
        self.name.set_classes(state.classes[:1] if searching else state.corpus.classes)
        chosen = self.name.current()
        self.against.set_classes([each for each in state.corpus.classes if each != chosen and not searching])
        self.name.setVisible(self.name.count() > 0)
        for each in (self.against, self._against_label):
            each.setVisible(not searching and self.name.count() > 0)
        labelled = self.name.count() > 0
        knows_mistakes = labelled and not state.dataset.has_pool
        with QSignalBlocker(self._views), QSignalBlocker(self._modes):
            if not labelled:
                self._views.button(0).setChecked(True)
            if self.mode == Mode.MISTAKES and not knows_mistakes:
                self._modes.button(0).setChecked(True)
        self._mistakes.setVisible(knows_mistakes)
        self._modes.button(0).setText(Mode.CLASS.value if labelled else "All documents")
        for button in (self.telling, *self._views.buttons()):
            button.setVisible(labelled)
        for button, view, of_mistakes in zip(self._views.buttons(), _VIEWS, _MISTAKE_VIEWS, strict=True):
            button.setText(of_mistakes if self.mode == Mode.MISTAKES else view[0])
        for part in (self.paragraphs, self.stepper):
            part.setVisible(self.mode == Mode.PARAGRAPHS)
        _show(self.length, self._length or state.settings.paragraph_length)

    def describe(self, built: list[BuiltTree]) -> None:
        most = max(each.paragraphs for each in built)
        _show(self.paragraph, self._paragraph + 1, most)
        self.paragraph.setSuffix(f" of {most:,}")
        self.paragraph.setMinimumWidth(self.fontMetrics().horizontalAdvance(f"{most} of {most:,}") + 40)
        _show(self.support, built[0].tree.paragraph.min_support)
        self.telling.setEnabled(built[0].telling is not None)
        self.telling.setChecked(bool(built[0].telling))
        if any(len(each.side.rows) and len(each.tree) == 1 and not each.tree.given for each in built):
            # The empty tree's advice names them.
            self.options_button.setChecked(True)

    def _show_options(self, shown: bool) -> None:
        self.options.setVisible(shown)
        if not shown and self.mode == Mode.PARAGRAPHS:
            self._modes.button(0).setChecked(True)

    def _telling_clicked(self, checked: bool) -> None:
        self._telling = checked
        self.changed.emit()

    def _class_picked(self) -> None:
        self._paragraph = 0
        self.changed.emit()

    def _view_picked(self, _number: int, checked: bool) -> None:
        if checked:
            self.changed.emit()

    def _mode_picked(self, _number: int, checked: bool) -> None:
        if checked:
            # A support of occurrences says nothing about documents.
            self._paragraph = self._support = 0
            self.changed.emit()

    def _paragraph_typed(self, number: int) -> None:
        self._paragraph = number - 1
        self.changed.emit()

    def _length_typed(self, length: int) -> None:
        self._paragraph, self._length = 0, length
        self.changed.emit()

    def _support_typed(self, support: int) -> None:
        self._support = support
        self.changed.emit()
