"""English sentences that quote rules and classes in right-to-left scripts."""

import re

from baca_gui.ui.widgets.plain import isolated

_QUOTED = re.compile(r'(?<=“)[^“”]+(?=”)|(?<=\s")[^"“”]+(?=")')
_OPERATOR = re.compile(r"\b(?:AND|OR|NOT|NEAR)\b")


def on_screen(sentence: str) -> str:
    """Keeps the quoted words from reordering the sentence."""
    return sentence if sentence.isascii() else _QUOTED.sub(lambda found: _apart(found[0]), sentence)


def _apart(words: str) -> str:
    if words.isascii():
        return words
    # A rule runs from left to right, as in the table: mirrored, "a AND NOT b" would read "b AND NOT a".
    return f"\u2066{words}\u2069" if _OPERATOR.search(words) else isolated(words)
