"""The part that each Unicode character plays in a word."""

from functools import cache
from typing import Any

import numpy as np
import regex
from numba.extending import register_jitable
from numpy.typing import NDArray

Codes = NDArray[np.uint32]

# Any other character, of kind 0, only separates words.
LINE_BREAK = 1
SENTENCE_END = 2
APOSTROPHE = 3  # Part of a word only between two letters. The underscore counts as one.
INVISIBLE = 4  # ZWNJ, soft hyphens and the like: they neither start nor end a word.
MARK = 5  # Accents and vowel signs, which belong to the letter before them.
ENDING = 6  # The + and # of C++ and C#.
LETTER = 7
UNSPACED = 8  # Scripts in which it takes a dictionary to tell where a word ends.
SIGN = 9  # A word by itself.

APOSTROPHES = "'’‘ʼ´`＇"
# In Chinese and Japanese these mark a title, a quote, a question and so on, and tell as much as a word.
SIGNS = "《『：？！%％"
LAST_PLANES = 0x40000  # No letters lie beyond this code point.

# Emoji, without the signs of ordinary typography that Unicode counts among them: ©, ™, arrows and bullets.
_EMOJI = r"[[\p{Extended_Pictographic}\p{Regional_Indicator}]--[\x00-\u21ffⓂ▪▫▶◀◻-◾〰〽]]"
FIRST_EMOJI = 0x231A

# A later line overrides an earlier one.
_PATTERNS = (
    (LETTER, r"[\p{L}\p{Nd}\p{Nl}]"),
    (UNSPACED, r"[[\p{Han}\p{Hiragana}\p{Katakana}ーｰ\p{Line_Break=SA}]&&[\p{L}\p{Nl}]]"),
    (LINE_BREAK, r"[\n\r\v\f\x85\u2028\u2029]"),
    (SENTENCE_END, r"[\p{Sentence_Terminal}…|—]"),
    (MARK, r"[\p{M}\u0640\u037a\uff9e\uff9f\ufc5e-\ufc63\ufcf2-\ufcf4\ufe70-\ufe7f]"),
    (INVISIBLE, r"[\p{Default_Ignorable_Code_Point}--\u200b]"),
    (APOSTROPHE, f"[_{APOSTROPHES}]"),
)


def encode(text: str) -> Codes:
    """The code points. Beyond Latin-1, NumPy widens them four times faster than the UTF-32 codec."""
    return np.frombuffer(np.array(text), np.uint32, len(text))


def decode(codes: Codes) -> str:
    return str(codes.data, "utf-32-le", "surrogatepass")


def _characters(end: int) -> str:
    codes = np.arange(end, dtype=np.uint32)
    codes[0xD800:0xE000] = 0
    return decode(codes)


@cache
def character_kinds() -> NDArray[np.uint8]:
    kinds, characters = np.zeros(0x110000, np.uint8), _characters(LAST_PLANES)
    for kind, pattern in _PATTERNS:
        for run in regex.finditer(pattern + "+", characters, regex.V1):
            kinds[run.start() : run.end()] = kind
    kinds[0xE0100:0xE01F0] = INVISIBLE  # Variation selectors of Han characters.
    return kinds


@cache
def scanning_kinds(with_signs: bool, with_symbols: bool) -> NDArray[np.uint8]:
    """`with_symbols` makes words of emoji, C++, C# and .NET."""
    kinds = character_kinds().copy()
    if with_signs:
        kinds[encode(SIGNS)] = SIGN
    if with_symbols:
        kinds[encode("+#")] = ENDING
        for run in regex.finditer(_EMOJI + "+", _characters(0x1FB00), regex.V1):
            kinds[run.start() : run.end()] = SIGN
    return kinds


@register_jitable
def in_han_blocks(codes: Any) -> Any:
    """Of one code point or of an array."""
    return (
        ((codes >= 0x3400) & (codes < 0xA000)) | ((codes >= 0xF900) & (codes < 0xFB00)) | (codes >= 0x20000)
    )


def is_han(codes: Codes) -> NDArray[np.bool_]:
    return np.asarray(in_han_blocks(codes) & (character_kinds().take(codes) == UNSPACED))
