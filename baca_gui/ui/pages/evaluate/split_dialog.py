"""Choosing how the documents are divided into training, held-back and test parts."""

from pathlib import Path

from PySide6.QtWidgets import QDialog, QFormLayout, QWidget

from baca_gui.corpus.dates import ORDERS, looks_like_dates
from baca_gui.corpus.reading import READABLE_SUFFIXES, AmbiguousInput, ReadOptions, read_corpus
from baca_gui.corpus.splits import SplitPlan
from baca_gui.errors import BacaError
from baca_gui.project.dataset import MIN_TO_HOLD_BACK
from baca_gui.project.measuring import splitting
from baca_gui.project.state import State
from baca_gui.settings import SETTINGS
from baca_gui.ui.core.session import Session
from baca_gui.ui.files.import_dialog import ask_import_options
from baca_gui.ui.widgets import dialogs, theme
from baca_gui.ui.widgets.layout import column
from baca_gui.ui.widgets.pickers import Choice, spin_box
from baca_gui.ui.widgets.plain import Label, isolated

_NONE, _SHARE, _NEW_FILE, _SAME_FILE = range(4)


class SplitDialog(QDialog):
    def __init__(self, parent: QWidget, state: State) -> None:
        super().__init__(parent)
        self.setWindowTitle("Split the documents")
        self.setMinimumWidth(520)
        self._state, plan = state, state.dataset.split.plan
        self._plan = plan
        tip = "These documents are not trained on. They give the live figures."
        self.held_back = spin_box("Held back", tip, 1, 90, round(100 * plan.held_back_share), "%")
        self.test = Choice(
            "Test set",
            ["None", "A share of the documents", "From a file, chosen next"],
            "Documents that nothing learns from. They are scored only when you ask.",
        )
        if plan.test_file:
            self.test.addItem(f"From {isolated(plan.test_file)}")
        self.test.setCurrentIndex(_SAME_FILE if plan.test_file else _SHARE if plan.test_share else _NONE)
        self.test_share = spin_box(
            "Test share", "Of all documents", 1, 80, round(100 * plan.test_share) or 20, "%"
        )
        tip = (
            "By date, the rules learn from the oldest documents and are judged on the newest, as in real use."
        )
        self.way = Choice("Divide", [], tip)
        self.way.addItem("At random, each class in proportion", "")
        for name, cells in state.corpus.columns.items():
            if name == plan.date_column or looks_like_dates(cells):
                self.way.addItem(f"By date: {isolated(name)}", name)
        self.way.choose(plan.date_column)
        self.order = Choice("Dates", [], "Needed only where 03/04/2024 could be read in both ways")
        for order, text in {"": "As the column shows", **ORDERS}.items():
            self.order.addItem(text, order)
        self.order.choose(plan.date_order)
        tip = "The same seed always gives the same split."
        self.seed = spin_box("Seed", tip, 0, int(SETTINGS["seed"].high), plan.seed)
        self._remarks = Label(role="muted", wrap=True)
        self._problem = Label(role="bad", wrap=True)

        self._form = QFormLayout()
        for field in (self.held_back, self.test, self.test_share, self.way, self.order, self.seed):
            self._form.addRow(field.accessibleName(), field)
        parts = self._form, self._remarks, self._problem, dialogs.buttons(self, "Split")
        self.setLayout(column(*parts, margin=theme.MARGIN))
        for picker in (self.test, self.way):
            picker.currentIndexChanged.connect(self._follow)
        self._follow()

    @property
    def wants_file(self) -> bool:
        return self.test.currentIndex() == _NEW_FILE

    def plan(self) -> SplitPlan:
        test = self.test.currentIndex()
        return SplitPlan(
            self.held_back.value() / 100,
            self.test_share.value() / 100 if test == _SHARE else 0.0,
            self.seed.value(),
            self.way.currentData(),
            self.order.currentData(),
            self._plan.test_file if test == _SAME_FILE else "",
        )

    def accept(self) -> None:
        try:
            self.plan()
        except BacaError as error:
            self._problem.setText(str(error))
            self._problem.show()
        else:
            super().accept()

    def _follow(self) -> None:
        by_date, state = bool(self.way.currentData()), self._state
        self._form.setRowVisible(self.test_share, self.test.currentIndex() == _SHARE)
        self._form.setRowVisible(self.order, by_date)
        self._form.setRowVisible(self.seed, not by_date)
        remarks = {
            "Duplicates always stay on one side.": True,
            "The newest documents are kept from training. Those with no date are trained on.": by_date,
            "No column holds dates, so the split cannot go by date.": self.way.count() == 1,
            f"Under {MIN_TO_HOLD_BACK} labelled documents, none is held back: figures come from "
            "cross-validation.": len(state.dataset.final_rows) < MIN_TO_HOLD_BACK,
            "The documents of the present test file will join the others.": (
                self._plan.test_file and self.test.currentIndex() != _SAME_FILE
            ),
            "Your own rules stay. They may do too well on documents that you read while writing them.": (
                len(state.edits.rules)
            ),
        }
        self._remarks.setText(" ".join(remark for remark, applies in remarks.items() if applies))
        self._problem.hide()
        self.adjustSize()


def change_split(parent: QWidget, session: Session) -> None:
    dialog = SplitDialog(parent, session.state)
    if not dialogs.run(dialog):
        return
    plan = dialog.plan()
    if dialog.wants_file:
        if path := dialogs.open_path(parent, "Choose the test file", {"Documents": READABLE_SUFFIXES}):
            _read_test_file(parent, session, plan, path)
    elif plan != session.state.dataset.split.plan:
        session.transform(splitting.replan, plan, stage="Splitting the documents")


def _read_test_file(
    parent: QWidget, session: Session, plan: SplitPlan, path: Path, options: ReadOptions | None = None
) -> None:
    corpus = session.state.corpus
    expected = ReadOptions(text_columns=corpus.text_columns, label_column=corpus.label_column)

    def failed(error: BacaError) -> None:
        if not isinstance(error, AmbiguousInput):
            session.failed.emit(str(error))
        elif chosen := ask_import_options(parent, session, path, options=options, problem=error):
            _read_test_file(parent, session, plan, path, chosen.options)

    session.worker.start(
        "test file",
        lambda progress: read_corpus(path, options, progress, expected=expected),
        lambda test: session.transform(splitting.add_test_file, plan, test, stage="Adding the test set"),
        f"Reading {path.name}",
        failed,
    )
