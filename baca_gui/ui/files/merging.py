"""Merging a colleague's copy of the project, chosen from the menu or met while saving."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from baca_gui.errors import BacaError
from baca_gui.ui.widgets import dialogs

if TYPE_CHECKING:
    from baca_gui.progress import Progress
    from baca_gui.project.merging.applying import Choices
    from baca_gui.project.merging.plan import MergePlan
    from baca_gui.project.state import Change, State
    from baca_gui.project.storage import Stamp
    from baca_gui.ui.core.session import Session

_LANE = "merge"


def choose_copy(parent: QWidget, session: Session) -> None:
    if path := dialogs.open_path(parent, "Merge a colleague's copy", {"BACA projects": (".baca",)}):
        merge_copy(parent, session, path)


def merge_copy(
    parent: QWidget, session: Session, path: Path, save: Callable[[Stamp], object] | None = None
) -> None:
    """If given, `save` is called after the merge, with the stamp of the file as it was read."""

    def failed(error: BacaError) -> None:
        dialogs.tell(parent, str(error), "Not merged, and not saved" if save else "Not merged")

    def compare(_: object = None) -> None:
        state = session.state

        def job(progress: Progress) -> MergePlan:
            from baca_gui.project.merging.plan import plan_merge, read_copy

            return plan_merge(state, read_copy(path, progress), None, progress)

        session.worker.start(_LANE, job, show, f"Reading {path.name}", failed)

    def show(plan: MergePlan) -> None:
        from baca_gui.project.merging.plan import plan_merge
        from baca_gui.ui.files.merge_dialog import MergeDialog

        if plan.empty and not save:
            agreement = [plan.agreement.sentence()] if plan.agreement else []
            dialogs.tell(parent, "\n\n".join([*plan.sentences, *agreement]), "Nothing to merge")
            return
        dialog = MergeDialog(parent, plan, "Merge and save" if save else "Merge")
        again = partial(plan_merge, plan.compared, plan.copy)
        dialog.classes_chosen.connect(
            lambda names: session.worker.start(_LANE, partial(again, names), dialog.show_plan, "", failed)
        )
        accepted = dialogs.run(dialog)
        session.worker.cancel(_LANE)
        if accepted:
            apply(dialog.plan, dialog.choices())

    def apply(plan: MergePlan, choices: Choices) -> None:
        from baca_gui.project.merging.applying import merged_into
        from baca_gui.project.storage import save_project

        # The save will replace the only file that holds their side of whatever was not taken.
        kept = _unused_name(path) if save and not choices.cover(plan) else None

        def job(state: State, progress: Progress) -> Change:
            change = merged_into(state, plan, choices, progress)
            if kept:
                save_project(plan.copy.state, kept, progress, plan.copy.stamp)
            return change

        def done() -> None:
            if save:
                save(plan.copy.stamp)
            if kept:
                said = f'Some of their work was not taken, so their version is kept as "{kept.name}".'
                dialogs.tell(parent, f"{said} Merge it later, or delete it.", "Merged")

        session.transform(job, stage="Merging", then=done, failed=failed)

    if session.trained or session.transforming:
        session.with_model(compare)
    else:
        compare()


def _unused_name(path: Path) -> Path:
    names = (path.with_stem(f"{path.stem} (theirs {number})") for number in count(1))
    return next(each for each in names if not each.exists())
