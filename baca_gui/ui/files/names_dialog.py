"""Before rules leave the project: the words in them that look like names, and removing those."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from baca_gui.ui.widgets import dialogs
from baca_gui.ui.widgets.layout import column
from baca_gui.ui.widgets.plain import Label
from baca_gui.ui.widgets.theme import MARGIN
from baca_gui.wording import counted

if TYPE_CHECKING:
    from baca_gui.project.rule_check.identifiers import Identifier
    from baca_gui.ui.core.session import Session

_REMOVING = (
    "Removing a word bans it, deletes its rules and refits the weights of the others, which can cost "
    "accuracy: untick products and places. Undo takes it back."
)
_HIDING = "A hidden word is blanked on the page, and neither model changes: untick products and places."


def review_names(parent: QWidget, session: Session, then: Callable[[], object]) -> None:
    """Calls `then` unless the user cancels, and without asking if no word looks like a name."""
    from baca_gui.project.rule_check.identifier_removal import identifiers_in, remove_identifiers

    def look(_: object) -> None:
        state = session.state

        def show(found: list[Identifier]) -> None:
            if session.state is not state:
                session.with_model(look)
                return
            if found:
                dialog = NamesDialog(parent, found)
                if not dialogs.run(dialog):
                    return
                if dialog.chosen and not session.apply(remove_identifiers, dialog.chosen):
                    return
            then()

        session.worker.start("export names", partial(identifiers_in, state), show, "Looking for names")

    session.with_model(look)


class NamesDialog(QDialog):
    def __init__(self, parent: QWidget, found: Sequence[Identifier], hiding: bool = False) -> None:
        """With `hiding`, the chosen words are only blanked on a page."""
        from baca_gui.ui.widgets.table import Table

        super().__init__(parent)
        self.setWindowTitle("Names in the rules")
        self.resize(920, 480)
        self._found, self._verb = found, "Hide" if hiding else "Remove"
        # Removing a word deletes its rules, which is not assumed of a rule that the expert wrote.
        self._ticked = [hiding or not each.written for each in found]
        self.table = Table("Possible names")
        box = dialogs.buttons(self, self._verb)
        self.remove = box.buttons()[0]
        self.keep = box.addButton("Keep all", QDialogButtonBox.ButtonRole.ActionRole)
        self.keep.setAutoDefault(False)
        self.keep.clicked.connect(self._keep_all)
        heading = f"{counted(len(found), 'word')} in the rules may point to a person"
        effect = _HIDING if hiding else _REMOVING
        advice = (
            f"Whoever gets the file can read them. {effect} "
            "Names that read like ordinary words are not found."
        )
        parts = Label(heading, "heading"), Label(advice, wrap=True), (self.table, 1), box
        self.setLayout(column(*parts, margin=MARGIN))
        self._refresh()

    @property
    def chosen(self) -> list[Identifier]:
        return [each for each, ticked in zip(self._found, self._ticked, strict=True) if ticked]

    def _keep_all(self) -> None:
        self._ticked = [False] * len(self._found)
        self.accept()

    def _tick(self, row: int, ticked: bool) -> None:
        self._ticked[row] = ticked
        self._refresh()

    def _refresh(self) -> None:
        from baca_gui.ui.widgets.columns import Column, Kind

        found = self._found
        examples = [each.example for each in found]
        kinds = [f"{each.kind}, in your rule" if each.written else each.kind for each in found]
        self.table.set_columns(
            [
                Column(self._verb, list(self._ticked), Kind.CHECK, edit=self._tick),
                Column("Word", [each.spelling for each in found], width=170),
                Column("Looks like", kinds, width=170),
                Column("Documents", [each.documents for each in found], Kind.NUMBER),
                Column("Example", examples, stretch=True, cell_tip=examples.__getitem__),
            ]
        )
        self.remove.setText(f"{self._verb} {counted(sum(self._ticked), 'word')}")
        self.remove.setEnabled(any(self._ticked))
