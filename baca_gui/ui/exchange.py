"""Rules out to a spreadsheet and back in, and the model out for sharing."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QDialog, QWidget

from baca_gui.errors import BacaError
from baca_gui.ui.theme import MARGIN
from baca_gui.ui.widgets import dialogs
from baca_gui.ui.widgets.layout import column
from baca_gui.ui.widgets.plain import Label
from baca_gui.wording import counted

if TYPE_CHECKING:
    from baca_gui.project.rule_import import Imported, RuleReport
    from baca_gui.rules.model import Model
    from baca_gui.ui.session import Session

_RULE_FORMATS = {suffix: dialogs.TABLE_FORMATS[suffix] for suffix in (".xlsx", ".csv", ".json")}


def export_rules(parent: QWidget, session: Session) -> None:
    from baca_gui.project.rule_table import write_rules

    path = dialogs.save_path(parent, "Export rules", f"{_trained_name(session)} rules", _RULE_FORMATS)
    if path is None:
        return

    def write(model: Model) -> None:
        said = (
            f'Wrote {counted(len(model.rules), "rule")} to "{path.name}". '
            "Edit them there, and bring them back with Import rules."
        )
        session.worker.start(
            f"export {path}",
            lambda progress: write_rules(model, path, progress),
            lambda notices: dialogs.tell(parent, "\n\n".join([said, *notices]), "Rules exported"),
            "Writing the rules",
        )

    session.with_model(write)


def export_model(parent: QWidget, session: Session) -> None:
    from baca_gui.project import storage

    formats = {storage.SUFFIX: "BACA model, without documents"}
    path = dialogs.save_path(parent, "Export model", f"{_trained_name(session)} model", formats)
    if path is None:
        return
    if storage.holds_work(path):
        raise BacaError(
            f'"{path.name}" may be a project, whose documents would be lost: choose another name.'
        )

    def write(model: Model) -> None:
        state = session.state
        said = (
            f'Wrote {counted(len(model.rules), "rule")} to "{path.name}". '
            "The file holds the rules' words and your notes, but none of the documents."
        )
        session.worker.start(
            f"export {path}",
            lambda progress: storage.save_model(state, path, progress),
            lambda _: dialogs.tell(parent, said, "Model exported"),
            "Saving the model",
        )

    session.with_model(write)


def import_rules(parent: QWidget, session: Session) -> None:
    _trained_name(session)
    path = dialogs.open_path(
        parent, "Import rules", {"Rule tables": (*dialogs.TABLE_FORMATS, ".ods", ".xls")}
    )
    if path is not None:
        _import(parent, session, path)


def _import(parent: QWidget, session: Session, path: Path) -> None:
    from baca_gui.project import rule_import

    def compare(_: Model) -> None:
        state = session.state

        def done(imported: Imported) -> None:
            if session.state is not state:
                # The result would put back the labels, bans and settings of an older state.
                _import(parent, session, path)
                return
            if imported.report.has_changes:
                session.apply(lambda _: imported.change)
            dialogs.run(RuleReportDialog(parent, path.name, imported.report))

        session.worker.start(
            "import rules", lambda progress: rule_import.import_rules(state, path, progress), done, "Reading"
        )

    session.with_model(compare)


def _trained_name(session: Session) -> str:
    """Refuses before a file is asked for, if there are no rules."""
    state = session.state
    if not state.pending:
        _ = state.model
    return state.corpus.name


class RuleReportDialog(QDialog):
    def __init__(self, parent: QWidget, name: str, report: RuleReport) -> None:
        from baca_gui.ui.widgets.columns import Column, Kind
        from baca_gui.ui.widgets.table import Table

        super().__init__(parent)
        self.setWindowTitle("Import rules")
        self.setMinimumWidth(520)
        self.summary = Label("\n".join(report.sentences()), wrap=True)
        layout = column(Label(name, "heading", wrap=True), self.summary, margin=MARGIN)
        if report.has_changes:
            layout.addWidget(Label("Undo takes back the whole import.", "muted"))
        if report.errors:
            rows, rules, messages = zip(*report.errors, strict=True)
            self.errors = Table("Rows with errors")
            self.errors.set_columns(
                [
                    Column("Row", rows, Kind.NUMBER),
                    Column("Rule", rules, width=200, cell_tip=rules.__getitem__),
                    Column("What is wrong", messages, stretch=True, cell_tip=messages.__getitem__),
                ]
            )
            layout.addWidget(self.errors, 1)
            self.resize(880, 420)
        layout.addWidget(dialogs.close_button(self))
        self.setLayout(layout)
