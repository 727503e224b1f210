"""RIS, for reference managers and screening tools. The results go into each record as notes."""

import re
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from baca_gui.corpus import ris
from baca_gui.corpus.cells import cell_text

_RECORD = re.compile(r"[A-Z][A-Z0-9]  - .*(\n[A-Z][A-Z0-9]  - .*)*")
_TAG = re.compile(r"[A-Z][A-Z0-9]")
_RESULT = re.compile(
    r"(rank|score|predicted|judged|margin|reason|confidence|excluded because|duplicate of)( \(\d+\))?"
)
_JUDGEMENTS = ("judged", "excluded because")
_TAGS = {name: tags[0] for name, tags in ris.FIELDS.items()} | {"author": "AU"}


class RisSink:
    def __init__(self, path: Path, columns: list[str], closing: ExitStack) -> None:
        self._file = closing.enter_context(path.open("w", encoding="utf-8", errors="replace", newline="\r\n"))
        self._columns = columns
        # Of an earlier run's result and this one's, the later column.
        self._results = {found[1]: name for name in columns if (found := _RESULT.fullmatch(name))}

    def write(self, rows: list[list[Any]]) -> None:
        for row in rows:
            cells = {name: _text(value) for name, value in zip(self._columns, row, strict=True)}
            record = cells.pop(ris.RECORD_COLUMN, "").replace("\r", "")
            results = {kind: cells.pop(name) for kind, name in self._results.items()}
            lines = (record if _RECORD.fullmatch(record) else ris.record_text(_fields(cells))).split("\n")
            # A person's earlier judgement stays unless there is a new one.
            stale = tuple(
                f"N1  - {ris.NOTE}{kind}: "
                for kind in results
                if kind not in _JUDGEMENTS or results.get("judged")
            )
            notes = [("N1", f"{ris.NOTE}{kind}: {value}") for kind, value in results.items() if value]
            kept = [line for line in lines if not line.startswith(stale)]
            self._file.write("\n".join(filter(None, [*kept, ris.record_text(notes), "ER  - \n\n"])))

    def finish(self) -> list[str]:
        return []


def _text(value: Any) -> str:
    return "; ".join(map(cell_text, value)) if isinstance(value, list) else cell_text(value)


def _fields(cells: dict[str, str]) -> list[tuple[str, str]]:
    """A record for a row that did not come from one."""
    cells = {name: value for name, value in cells.items() if value.strip()}
    fields = [("TY", cells.pop("TY", "JOUR"))]
    named = {name.lower() for name in cells}
    for name, value in cells.items():
        tag = _TAGS.get(name.lower(), name if _TAG.fullmatch(name) and name != "ER" else "")
        if name == "text" and "abstract" not in named:
            # The reader joins a title to its text with a blank line.
            title, _, body = ("", "", value) if "title" in named else value.partition("\n\n")
            fields += [("TI", title), ("AB", body)]
        elif tag in ("AU", "KW"):
            fields += [(tag, each) for each in value.split(";")]
        else:
            fields.append((tag, value) if tag else ("N1", f"{name}: {value}"))
    return [(tag, value) for tag, value in fields if value.strip()]
