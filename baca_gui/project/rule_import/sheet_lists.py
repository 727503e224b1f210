"""The named lists that a rule table carries."""

import json

from baca_gui.errors import BacaError
from baca_gui.project.rule_import.rule_rows import SheetRow
from baca_gui.project.state import State
from baca_gui.rules.conditions import Condition, WordList
from baca_gui.rules.syntax import parse_entries
from baca_gui.serving.rule_table import LISTS
from baca_gui.wording import listed


def lists_in(rows: list[SheetRow], state: State) -> tuple[tuple[WordList, ...], list[str]]:
    """The lists that the project lacks, and notices. Its own stay as they are."""
    entries: dict[str, list[str]] = {}
    for row in rows:
        for name, texts in _cell(row).items():
            entries.setdefault(name, []).extend(texts)
    known, new, notices = {each.key(): each for each in state.edits.lists}, [], []
    for name, texts in entries.items():
        parsed = parse_entries(texts, state.analyzer)
        theirs = WordList(name, tuple(each for each in parsed if isinstance(each, Condition)))
        if (ours := known.get(theirs.key())) is None:
            new.append(theirs)
            notices.append(f"The table brings the list {listed([name])}.")
            notices += [
                f"Left out of it: “{text}”. {each}"
                for text, each in zip(texts, parsed, strict=True)
                if not isinstance(each, Condition)
            ]
        elif set(texts) != {each.written() for each in ours.parts}:
            notices.append(f"The list {listed([name])} has other entries in the table: the project's stay.")
    return tuple(new), notices


def _cell(row: SheetRow) -> dict[str, list[str]]:
    """A column of this name in a table that was typed from scratch is somebody's own."""
    if not (row.record and (cell := row.cells.get(LISTS, "").strip())):
        return {}
    try:
        return {name: [entry.strip() for entry in texts[:]] for name, texts in json.loads(cell).items()}
    except (ValueError, AttributeError, TypeError):
        raise BacaError(
            f'The cell under "{LISTS}" in row {row.place} cannot be read: empty it, or export again. A very '
            "long list needs CSV."
        ) from None
