"""Marked words, and the one place where Python's code points become Qt's text positions."""

import re
import unicodedata
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from PySide6.QtGui import QTextCharFormat

from baca_gui.text.kinds import DESCRIPTIONS, WordKind
from baca_gui.ui.widgets import theme

if TYPE_CHECKING:
    from baca_gui.text.analyzer import Analyzer

# Greying is worked out between two events, so of a longer text only the opening is.
MAX_GREYED_CHARACTERS = 200_000
_VISIBLE = re.compile(r"[^\s\x00-\x1f\u200b-\u200f\ufeff]")


class Highlight(NamedTuple):
    """A span of the original text, in code points: the engine's `Mark`, and how to show it."""

    start: int
    end: int
    label: str | None = None
    """The class whose colour it takes; None is a neutral highlight."""
    key: Any = None
    """Anything that tells its owner what was clicked, such as a rule's row. None is not clickable."""
    tip: str = ""
    strong: bool = False
    """Stands out from the other marks, as the words of a selected rule do."""
    faint: bool = False
    """Greys the word instead: it did not count."""
    against: bool = False
    """Only underlines the word, in a wave: it voted against its class."""


Marks = Sequence[tuple[Any, ...]]
"""`Highlight`s, or the engine's `Mark`s as they come."""


def highlights(marks: Marks) -> list[Highlight]:
    return [Highlight(*mark) for mark in marks]


def ignored_marks(text: str, analyzer: "Analyzer") -> list[Highlight]:
    from baca_gui.text.ignored import ignored_spans  # Here, so that the window shows before numba loads.

    marks = []
    for start, end, kind in ignored_spans(text[:MAX_GREYED_CHARACTERS], analyzer):
        verb = "Ignored" if kind >= WordKind.BOILERPLATE else "Only rules that you write see this"
        marks.append(Highlight(start, end, tip=f"{verb}: {DESCRIPTIONS[kind]}", faint=True))
    return marks


def mark_format(mark: Highlight) -> QTextCharFormat:
    colour = theme.class_colour(mark.label) if mark.label else theme.colours().accent
    look = QTextCharFormat()
    if mark.faint:
        look.setForeground(theme.colours().faint)
        return look
    if mark.against:
        look.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
        look.setUnderlineColor(colour)
        return look
    look.setBackground(theme.tint(colour, 0.55 if mark.strong else 0.27))
    if mark.strong:
        look.setUnderlineStyle(QTextCharFormat.UnderlineStyle.SingleUnderline)
    return look


class Offsets:
    """Converts code points to Qt's positions: there an emoji is two, and in a text document CRLF is one."""

    def __init__(self, text: str, start: int = 0) -> None:
        """The view leaves out what comes before `start`."""
        codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
        widths = np.ones(len(codes) + 1, np.int8)
        widths[1:] += codes > 0xFFFF
        widths[2:] -= (codes[:-1] == ord("\r")) & (codes[1:] == ord("\n"))
        widths[: start + 1] = 0
        self._positions = np.cumsum(widths, dtype=np.int32)

    def add_break(self, code_point: int) -> None:
        """The view has put a line break of its own before this code point."""
        self._positions[code_point + 1 :] += 1

    def position(self, code_point: int) -> int:
        return int(self._positions[min(code_point, len(self._positions) - 1)])

    def code_point(self, position: int) -> int:
        return int(self._positions.searchsorted(np.int32(position), "right")) - 1


def first_visible(text: str) -> int:
    """Where the blank space at its start ends."""
    return found.start() if (found := _VISIBLE.search(text)) else len(text)


def displayable(text: str) -> str:
    """Of the same length, without the characters that Qt drops on the way in."""
    return text.replace("\ufeff", "\u2060").replace("\ufffe", "\ufffd").replace("\0", " ")


def is_right_to_left(text: str) -> bool:
    """By most of its opening letters, so that a Persian story may begin with a Latin name."""
    opening = text[(start := first_visible(text)) : start + 300]
    if opening.isascii():
        return False
    kinds = [unicodedata.bidirectional(character) for character in opening]
    return kinds.count("R") + kinds.count("AL") > kinds.count("L")
