"""The project's settings, as a form made from their one table."""

from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any

from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFormLayout,
    QLayout,
    QSpinBox,
    QWidget,
)

from baca_gui.settings import METHODS, SETTINGS, Setting, Settings, SupportRange
from baca_gui.settings.methods import methods_reading
from baca_gui.settings.support import MAX_SUPPORT
from baca_gui.settings.text import TextSettings
from baca_gui.ui.shell.column_ticks import ColumnTicks
from baca_gui.ui.shell.encoder_choice import EncoderChoice
from baca_gui.ui.widgets import dialogs, theme
from baca_gui.ui.widgets.language import LanguageChoice
from baca_gui.ui.widgets.layout import STRETCH, Card, column, row, scrolling
from baca_gui.ui.widgets.pickers import Choice, WordOrNumber
from baca_gui.ui.widgets.plain import Label, set_tip, shortened

_TEXT = [each.name for each in fields(TextSettings)]
_COMMON = ["method", "rules_per_class", "learn_columns", "encoder", "only_my_rules"]
# These decide which other settings have an effect.
_DECIDING = ("method", "positive", "features", "negatives")
_PER_CLASS = " Each class can have its own on the Rules page."
# Each method's default thresholds are no single value, so they are not in `SETTINGS`.
_SUPPORT = {
    "weighted": Setting(
        1,
        "Minimum support",
        "A mined rule must match this many training documents." + _PER_CLASS,
        1,
        MAX_SUPPORT,
    ),
    "start": Setting(
        1,
        "Support to start from",
        "Rules of each length must match this many training documents." + _PER_CLASS,
        1,
        MAX_SUPPORT,
    ),
    "floor": Setting(
        1,
        "Lowest support",
        "Where no rule of a length reaches the support, it is lowered step by step to this.",
        1,
        MAX_SUPPORT,
    ),
}
_FIELDS = {name: SETTINGS[name] for name in ("method", "rules_per_class", "max_words")} | _SUPPORT | SETTINGS
_ADVANCED = [name for name in _FIELDS if name not in (*_TEXT, *_COMMON)]
_ADVANCED_WIDTH = 72  # In characters.


def _values(settings: Settings) -> dict[str, Any]:
    paper = settings.paper_support.default
    supports = {
        "weighted": settings.weighted_support.default.floor,
        "start": paper.start,
        "floor": paper.floor,
    }
    return {name: getattr(settings, name) for name in SETTINGS} | supports


class SettingsDialog(QDialog):
    """`language` is the one in use, which may have been detected."""

    def __init__(
        self,
        parent: QWidget,
        settings: Settings,
        classes: Sequence[str],
        language: str,
        trained: bool,
        columns: Sequence[str] = (),
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Settings")
        self._settings, self._columns = settings, columns
        self._choices = {
            "positive": {"": "None: learn every class"} | {name: shortened(name, 40) for name in classes},
            "method": {name: method.title for name, method in METHODS.items()},
            "negatives": {"spies": "Spies", "1-dnfc": "1-DNFC"},
            "features": {"class-words": "Class words", "tfp": "Those in the TFP dictionary"},
        }
        self.editors = {name: self._editor(name, setting) for name, setting in _FIELDS.items()}
        self._forms: dict[str, QFormLayout] = {}
        self.advanced = QCheckBox("Show advanced settings")
        self._help = Label(role="muted", wrap=True)
        self._help.setMinimumHeight(3 * self.fontMetrics().lineSpacing() + 4)
        buttons = dialogs.buttons(self, "Apply and train" if trained else "Apply")
        defaults = buttons.addButton("Restore defaults", QDialogButtonBox.ButtonRole.ResetRole)
        defaults.setAutoDefault(False)
        defaults.clicked.connect(self._restore_defaults)
        learning, text = (
            Card("Learning", self._form(_COMMON), STRETCH),
            Card("Text", self._form(_TEXT), STRETCH),
        )
        # Some methods have more settings than a laptop's screen has room for.
        advanced = scrolling(Card("Advanced", self._form(_ADVANCED), STRETCH))
        advanced.setMinimumWidth(self.fontMetrics().averageCharWidth() * _ADVANCED_WIDTH)
        cards = row(column(learning, text, gap=theme.MARGIN), advanced, gap=theme.MARGIN)
        box = column((cards, 1), self.advanced, self._help, buttons, margin=theme.MARGIN)
        box.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(box)
        advanced.hide()
        self.advanced.toggled.connect(advanced.setVisible)

        start, floor = self.editors["start"], self.editors["floor"]
        for name in _DECIDING:
            self.editors[name].currentIndexChanged.connect(self._show_used)
        self.editors["only_my_rules"].toggled.connect(self._show_used)
        start.valueChanged.connect(lambda value: floor.setValue(min(value, floor.value())))
        floor.valueChanged.connect(lambda value: start.setValue(max(value, start.value())))
        self._fill(_values(settings))
        self.editors["language"].show_language(settings.language, language)
        self._initial = self._read()
        self._show_used()
        # What differs from the default must not act out of sight.
        now, usual = _values(settings), _values(Settings(method=settings.method))
        self.advanced.setChecked(any(now[name] != usual[name] for name in _ADVANCED))
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._show_help)

    def changes(self) -> dict[str, Any]:
        """Keywords for `Settings.changed`: only what the user changed."""
        now = self._read()
        changed = {name: value for name, value in now.items() if value != self._initial[name]}
        result = {name: value for name, value in changed.items() if name in SETTINGS}
        for name, start, floor in (
            ("weighted_support", "weighted", "weighted"),
            ("paper_support", "start", "floor"),
        ):
            if start in changed or floor in changed:
                result[name] = replace(
                    getattr(self._settings, name), default=SupportRange(now[start], now[floor])
                )
        if self.editors["encoder"].picked and now["encoder"]:
            result["encoder"] = now["encoder"]
        if now["positive"] and not METHODS[now["method"]].reads("positive"):
            # Its row is hidden, so the user could not clear it.
            result["positive"] = ""
        return result

    def _editor(self, name: str, setting: Setting) -> Any:
        editor: Any
        if name == "language":
            editor = LanguageChoice()
        elif name == "learn_columns":
            editor = ColumnTicks(self._columns)
        elif name == "encoder":
            editor = EncoderChoice()
        elif setting.or_number:
            editor = WordOrNumber(setting.default, int(setting.low), int(setting.high))
        elif isinstance(setting.default, str):
            editor = Choice(setting.label)
            choices = self._choices.get(name) or {each: each for each in setting.choices}
            for value, title in choices.items():
                editor.addItem(title, value)
        elif isinstance(setting.default, bool):
            editor = QCheckBox(setting.label)
        else:
            editor = (
                QSpinBox()
                if isinstance(setting.default, int)
                else QDoubleSpinBox(decimals=3, singleStep=0.05)
            )
            editor.setRange(setting.low, setting.high)
            editor.setSpecialValueText("None" if name in ("min_margin", "target_precision") else "")
            editor.setGroupSeparatorShown(True)
            editor.setKeyboardTracking(False)
        editor.setAccessibleName(setting.label)
        set_tip(editor, setting.help)
        return editor

    def _form(self, names: list[str]) -> QFormLayout:
        form = QFormLayout()
        form.setHorizontalSpacing(2 * theme.GAP)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for name in names:
            self._forms[name] = form
            if isinstance(editor := self.editors[name], QCheckBox):
                form.addRow(editor)
            else:
                label = Label(_FIELDS[name].label, tip=_FIELDS[name].help)
                label.setMinimumHeight(editor.sizeHint().height())
                form.addRow(label, editor)
        return form

    def _fill(self, values: dict[str, Any]) -> None:
        for name, value in values.items():
            editor = self.editors[name]
            if isinstance(editor, WordOrNumber):
                editor.choose(value)
            elif isinstance(editor, Choice):
                if editor.findData(value) < 0:
                    editor.addItem(value, value)
                editor.choose(value)
            elif isinstance(editor, QCheckBox):
                editor.setChecked(value)
            else:
                editor.setValue(value)

    def _read(self) -> dict[str, Any]:
        def value(editor: Any) -> Any:
            if isinstance(editor, WordOrNumber):
                return editor.chosen()
            if isinstance(editor, Choice):
                return editor.currentData()
            if isinstance(editor, QCheckBox):
                return editor.isChecked()
            if not isinstance(editor, ColumnTicks):
                editor.interpretText()
            return editor.value()

        return {name: value(editor) for name, editor in self.editors.items()}

    def _restore_defaults(self) -> None:
        self._fill(_values(Settings(method=self.editors["method"].currentData())))

    def _show_used(self) -> None:
        chosen = {name: self.editors[name].currentData() for name in _DECIDING}
        settings = Settings(only_my_rules=self.editors["only_my_rules"].isChecked(), **chosen)
        method = settings.chosen_method
        self.editors["method"].setEnabled(not settings.only_my_rules)
        shown = {name: settings.uses(name) for name in SETTINGS if methods_reading(name)}
        shown |= {name: method.support == ("number" if name == "weighted" else "range") for name in _SUPPORT}
        for name, visible in shown.items():
            self._forms[name].setRowVisible(self.editors[name], visible)

    def _show_help(self, _old: QWidget | None, focused: QWidget | None) -> None:
        if focused in self.editors.values():
            self._help.setText(focused.accessibleDescription() if focused else "")
