"""What rules can ask of a word beyond its spelling: its shape, and whether it is negated."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baca_gui.kernels import kernel, steps, unsigned
from baca_gui.text.cues import (
    COLON,
    COMMA,
    CURRENCY,
    DIGIT,
    DIGITS_SHIFT,
    DOT,
    GAP,
    LINE,
    MONTH,
    NEGATION,
    NUMERIC,
    QUESTION,
    SLASH,
    SPACE,
    STOP,
    WWW,
    Cues,
)
from baca_gui.text.kinds import Kinds, WordKind
from baca_gui.text.scanner import Scan

Tags = NDArray[np.uint8]

# A shape's number is its place here plus one. The first five have the numbers of their `WordKind`.
SHAPES = ("EMAIL", "PHONE", "NUMBER", "ID", "DATE", "URL", "MONEY")
_EMAIL, _NUMBER, _DATE, _URL, _MONEY = WordKind.EMAIL.value, WordKind.NUMBER.value, WordKind.DATE.value, 6, 7

# The bits of a tag. A shape's first word has its number, and each further word has `INSIDE`.
SHAPE, INSIDE, NEGATED = 7, 8, 16
NEGATION_REACH = 3  # By judgement. Words, unless punctuation ends the clause sooner.


def shape_number(name: str) -> int:
    return SHAPES.index(name) + 1


@steps
def word_tags(words: Scan, cues: Cues, shapes: Kinds, signs: NDArray[np.bool_]) -> Tags:
    """`shapes` is what `mark_shapes` found."""
    tags = np.empty(len(cues), np.uint8)
    _mark_negated(cues, tags)
    _mark_shapes(words.codes, words.starts, words.ends, cues, shapes, signs, tags)
    return tags


@cache
def currency_signs() -> NDArray[np.bool_]:
    signs = np.zeros(0x10000, bool)
    signs[[*map(ord, "$¢£¥֏؋৳฿﷼＄￡￥"), *range(0x20A0, 0x20C1)]] = True
    return signs


@kernel
def _mark_negated(cues: Cues, tags: Tags) -> None:
    reach = 0
    for word in range(unsigned(len(cues))):
        cue = cues[word]
        ends = (cue & (LINE | COMMA | COLON | STOP | QUESTION) != 0) | (cue & (DOT | SPACE) == DOT | SPACE)
        tags[word] = NEGATED if reach > 0 else 0
        reach = 0 if ends else NEGATION_REACH if cue & NEGATION else reach - 1


@kernel
def _mark_shapes(
    codes: Any, starts: Any, ends: Any, cues: Cues, found: Kinds, signs: Any, tags: Tags
) -> None:
    """The last word's gap holds a line break, so a look at the word after an open gap is always safe."""
    free = 0
    for word in range(len(cues)):
        cue = cues[unsigned(word)]
        if not (cue & (DIGIT | WWW | MONTH) or cue & COLON or found[unsigned(word)]) or word < free:
            continue
        last, shape = word, int(found[word])
        scheme = cue & GAP == COLON | SLASH and codes[ends[word]] == 58 and codes[ends[word] + 2] == 47
        if scheme or (cue & WWW and cue & GAP == DOT):
            shape = _URL
            while not cues[last] & (SPACE | LINE) and last + 1 < len(cues):
                last += 1
        elif shape:
            breaks = LINE | COMMA | (SPACE if shape == _EMAIL else 0)
            while not cues[last] & breaks and last + 1 < len(cues) and found[last + 1] == shape:
                last += 1
        elif cue & DIGIT:
            shape = _NUMBER if cue & NUMERIC else 0
            while cues[last] & GAP in (DOT, COMMA) and cues[last + 1] & DIGIT:
                last += 1
        joined = cues[last] & GAP == SPACE
        is_day = shape == _NUMBER and last == word and cue >> DIGITS_SHIFT <= 2
        if (is_day and joined and cues[word + 1] & MONTH) or (cue & MONTH and joined):
            # "3 March", "March 3, 2026" and "March 2026", but not "March" alone.
            last += is_day
            for _ in range(2 - is_day):
                if cues[last] & GAP & ~COMMA != SPACE or not cues[last + 1] & NUMERIC:
                    break
                digits = cues[last + 1] >> DIGITS_SHIFT
                if digits != 4 and (digits > 2 or last > word):
                    break
                last += 1
            shape = _DATE if last > word else 0
        elif cue & DIGIT and shape != _URL and shape != _EMAIL:
            before, after = np.int64(starts[word]) - 1, np.int64(ends[last])
            before -= before > 0 and codes[before] == 32
            after += codes[after] == 32
            # A sign between two numbers belongs to the second.
            follows = signs[min(codes[after], 0xFFFF)] and not 48 <= codes[after + 1] <= 57
            if follows or (before >= 0 and signs[min(codes[before], 0xFFFF)]):
                shape = _MONEY
            elif shape == _NUMBER and joined and cues[last + 1] & CURRENCY:
                shape, last = _MONEY, last + 1
            elif shape == _NUMBER and word > free and cues[word - 1] & (CURRENCY | GAP) == CURRENCY | SPACE:
                shape, word = _MONEY, word - 1
        if shape:
            tags[word] |= shape
            for inner in range(word + 1, last + 1):
                tags[inner] |= INSIDE
            free = last + 1
