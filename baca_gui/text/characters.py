"""The part that each Unicode character plays in a word."""

from functools import cache

import numpy as np
import regex
from numpy.typing import NDArray

Codes = NDArray[np.uint32]

SEPARATOR = 0
APOSTROPHE = 1  # Part of a word only between two letters. The underscore counts as one.
INVISIBLE = 2  # ZWNJ, soft hyphens and the like: they neither start nor end a word.
MARK = 3  # Accents and vowel signs, which belong to the letter before them.
LETTER = 4
HAN = 5
UNSPACED = 6  # Scripts in which it takes a dictionary to tell where a word ends.

APOSTROPHES = "'’‘ʼ´`＇"
INVISIBLES = r"[\p{Default_Ignorable_Code_Point}--\u200b]"
LAST_PLANES = 0x40000  # No letters lie beyond this code point.

# A later line overrides an earlier one.
_PATTERNS = (
    (LETTER, r"[\p{L}\p{Nd}\p{Nl}]"),
    (HAN, r"[\p{Han}&&\w]"),
    (UNSPACED, r"[[\p{Hiragana}\p{Katakana}ーｰ\p{Line_Break=SA}]&&\p{L}]"),
    (MARK, r"[\p{M}\u0640\u037a\uff9e\uff9f\ufc5e-\ufc63\ufcf2-\ufcf4\ufe70-\ufe7f]"),
    (INVISIBLE, INVISIBLES),
    (APOSTROPHE, f"[_{APOSTROPHES}]"),
)


def encode(text: str) -> Codes:
    """The code points, read-only."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def decode(codes: Codes) -> str:
    return str(codes.data, "utf-32-le", "surrogatepass")


@cache
def character_kinds() -> NDArray[np.uint8]:
    codes = np.arange(LAST_PLANES, dtype=np.uint32)
    codes[0xD800:0xE000] = 0
    characters = decode(codes)
    kinds = np.zeros(0x110000, np.uint8)
    for kind, pattern in _PATTERNS:
        for run in regex.finditer(pattern + "+", characters, regex.V1):
            kinds[run.start() : run.end()] = kind
    kinds[0xE0100:0xE01F0] = INVISIBLE  # Variation selectors of Han characters.
    return kinds
