"""Filtering a list of classes, words or lines by what a person types. Documents are searched by rules."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from baca_gui.progress import SILENT, Progress
from baca_gui.text.languages import PERSIAN_PREFIXES, PERSIAN_SUFFIXES, look_alikes
from baca_gui.text.normalising import ZWNJ

_PIECES = re.compile(r'"([^"]+)"|([^\s"]+)')
_DIGITS = map("".join, zip("0123456789", "۰۱۲۳۴۵۶۷۸۹", "٠١٢٣٤٥٦٧٨٩", strict=True))
_ALIKE = {letter: f"[{group}]" for group in (*map(look_alikes, "یک"), "'’", *_DIGITS) for letter in group}
_GAP = f"[\\s{ZWNJ}]"
_ARABIC_LETTER = "[\u0621-\u064a\u067e-\u06d3]"
# Between a Persian word and its plural ending or verb prefix, whatever was typed there.
_JOINTS = re.compile(
    "|".join(
        [
            rf"(?<={_ARABIC_LETTER}) ?(?=(?:{PERSIAN_SUFFIXES.replace(' ', '|')})\b)",
            *(rf"(?<=\b{prefix}) ?(?={_ARABIC_LETTER})" for prefix in PERSIAN_PREFIXES.split()),
        ]
    ).replace("ی", _ALIKE["ی"])
)


class Query:
    """Every word, or "quoted phrase", must occur: in any order, letter case or keyboard layout."""

    def __init__(self, typed: str) -> None:
        typed = _JOINTS.sub(ZWNJ, unicodedata.normalize("NFC", typed))
        pieces = (phrase.strip() or word for phrase, word in _PIECES.findall(typed))
        self._patterns = [re.compile("".join(map(_pattern, each)), re.IGNORECASE) for each in pieces if each]

    def __bool__(self) -> bool:
        return bool(self._patterns)

    def matches(self, text: str) -> bool:
        return all(pattern.search(text) for pattern in self._patterns)

    def found_in(self, columns: Sequence[Sequence[str]], progress: Progress = SILENT) -> NDArray[np.bool_]:
        """By row. Each piece may stand in any of the columns."""
        found = np.ones(len(columns[0]), bool)
        for pattern in self._patterns:
            missing = np.flatnonzero(found).tolist()
            for cells in columns:
                missing = [
                    row for row in missing if not (progress.cancel_flag[0] or pattern.search(cells[row]))
                ]
                progress.check()
            found[missing] = False
        return found


def _pattern(character: str) -> str:
    if character == ZWNJ:
        return _GAP + "?"
    if character.isspace():
        return _GAP + "+"
    decomposed = unicodedata.normalize("NFD", character)
    if decomposed != character:
        return f"(?:{re.escape(character)}|{re.escape(decomposed)})"
    pattern = _ALIKE.get(character) or re.escape(character)
    return f"{pattern}{ZWNJ}?" if re.match(_ARABIC_LETTER, character) else pattern
