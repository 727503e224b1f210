"""An entry of a dictionary or a word list, which is plain text, as a condition."""

import re

from baca_gui.errors import BacaError
from baca_gui.rules.conditions import Condition
from baca_gui.rules.syntax import parse
from baca_gui.text.analyzer import Analyzer

_RULE = re.compile(r'.* (AND|OR|NOT|NEAR/\d+) .*|[A-Z]+\(.+\)|<[A-Z]+>|/.+/|["“].+["”]')
_BETWEEN_WORDS = " -‐–'’.,/&*?\u200c"


def parse_entry(entry: str, analyzer: Analyzer, exact: bool = False) -> Condition:
    """Several words are a phrase, unless they are written as a rule. With `exact`, no word is inflected."""
    if _RULE.fullmatch(entry := entry.strip()):
        return parse(entry, analyzer)
    text = " ".join(entry.replace("_", " ").split())
    if not text.removesuffix("*").isalnum():
        inside = {at for word in analyzer.typed_words(text) for at in range(word.start, word.end)}
        # Dropping the sign would quietly make another entry of it, as 100 of $100.
        if signs := [sign for at, sign in enumerate(text) if at not in inside and sign not in _BETWEEN_WORDS]:
            raise BacaError(f"“{signs[0]}” is no part of a word: remove it, or write a /regular expression/.")
    return parse(f'"{text}"', analyzer)
