"""Rules out to a spreadsheet and back in, and the model out for sharing."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from baca_gui.ui.files.names_dialog import review_names
from baca_gui.ui.widgets import dialogs
from baca_gui.wording import counted

if TYPE_CHECKING:
    from baca_gui.project.dictionaries.reading import DictionaryFile
    from baca_gui.project.rule_import.importing import ImportPlan
    from baca_gui.project.state import Change
    from baca_gui.project.versions.version import Version
    from baca_gui.rules.model import Model
    from baca_gui.ui.core.session import Session

_RULE_FORMATS = {suffix: dialogs.TABLE_FORMATS[suffix] for suffix in (".xlsx", ".csv", ".json")}
DICTIONARY_SUFFIXES = (".ods", ".xls", ".txt", ".dic", ".dicx", ".cat", ".yml", ".yaml")


def export_rules(parent: QWidget, session: Session) -> None:
    _trained_name(session)
    review_names(parent, session, lambda: _export_rules(parent, session))


def export_model(parent: QWidget, session: Session) -> None:
    _trained_name(session)
    review_names(parent, session, lambda: _export_model(parent, session))


def _export_rules(parent: QWidget, session: Session) -> None:
    from baca_gui.serving.dictionary_files import FORMATS, is_dictionary
    from baca_gui.serving.rule_table import write_rules

    path = dialogs.save_path(
        parent, "Export rules", f"{_trained_name(session)} rules", _RULE_FORMATS | FORMATS
    )
    if path is None:
        return

    def write(model: Model) -> None:
        said = (
            f'Wrote {counted(len(model.rules), "rule")} to "{path.name}". '
            "Edit them there, and bring them back with Import rules."
        )
        said = f'Wrote the dictionary "{path.name}".' if is_dictionary(path) else said
        session.worker.start(
            f"export {path}",
            lambda progress: write_rules(model, path, progress),
            lambda notices: dialogs.tell(parent, "\n\n".join([said, *notices]), "Rules exported"),
            "Writing the rules",
        )

    session.with_model(write)


def _export_model(parent: QWidget, session: Session) -> None:
    from baca_gui.project import storage

    formats = {storage.SUFFIX: "BACA model, without documents"}
    path = dialogs.save_path(parent, "Export model", f"{_trained_name(session)} model", formats)
    if path is None:
        return
    if storage.holds_work(path):
        refusal = f'"{path.name}" may be a project, whose documents would be lost: choose another name.'
        dialogs.tell(parent, refusal)
        return

    def write(model: Model) -> None:
        state = session.state
        said = (
            f'Wrote {counted(len(model.rules), "rule")} to "{path.name}". '
            "The file holds the rules' words and your notes, but none of the documents."
        ) + _version_remark(state.versions, model)
        session.worker.start(
            f"export {path}",
            lambda progress: storage.save_model(state, path, progress),
            lambda _: dialogs.tell(parent, said, "Model exported"),
            "Saving the model",
        )

    session.with_model(write)


def _version_remark(versions: Sequence[Version], model: Model) -> str:
    """Removing names changes the model, perhaps just after it was named or signed off."""
    from baca_gui.rules.diff import fingerprint

    if not versions:
        return ""
    own = fingerprint(model)
    if same := [each.name for each in versions if each.fingerprint == own]:
        return f"\n\nIt is the version “{same[-1]}”."
    return "\n\nIt differs from every named version. To come back to it later, name this one too."


def import_rules(parent: QWidget, session: Session) -> None:
    kinds = {"Rule tables and dictionaries": (*dialogs.TABLE_FORMATS, *DICTIONARY_SUFFIXES)}
    path = dialogs.open_path(parent, "Import rules", kinds)
    if path is not None:
        _import(parent, session, path)


def _import(parent: QWidget, session: Session, path: Path) -> None:
    from baca_gui.project.rule_import.importing import apply_import, plan_dictionary, plan_import
    from baca_gui.ui.files.rule_import_dialog import RuleImportDialog

    def compare(_: Model | None = None) -> None:
        state = session.state

        def is_outdated() -> bool:
            """A plan holds for one state only, so after any change the table is compared again."""
            if session.state is not state:
                _import(parent, session, path)
            return session.state is not state

        def show(plan: ImportPlan) -> None:
            if is_outdated():
                return
            dialog = RuleImportDialog(parent, plan)

            def read_again(chosen: Callable[[], DictionaryFile]) -> None:
                dialog.await_plan()
                session.worker.start(
                    "import rules",
                    lambda progress: plan_dictionary(state, chosen(), progress),
                    dialog.show_plan,
                )

            if dialog.choices:
                dialog.choices.changed.connect(read_again)
            accepted = dialogs.run(dialog)
            session.worker.cancel("import rules")
            if accepted and (chosen := dialog.chosen()):
                job = partial(apply_import, state, plan, chosen)
                session.worker.start("import rules", job, push, "Importing the rules")

        def push(change: Change) -> None:
            if not is_outdated():
                session.apply(lambda _: change)

        session.worker.start("import rules", partial(plan_import, state, path), show, "Reading")

    if session.trained or session.transforming:
        session.with_model(compare)
    else:
        compare()


def _trained_name(session: Session) -> str:
    """Refuses before a file is asked for, if there are no rules."""
    state = session.state
    if not state.pending:
        _ = state.model
    return state.corpus.name
