"""Bit flags for each word: its letter case and digits, its role in a mail, and the punctuation after it.

Shapes, names and lines are all found from these flags, with no second look at the characters.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
import regex
from numba.extending import register_jitable
from numpy.typing import NDArray

from baca_gui.kernels import kernel, steps, unsigned
from baca_gui.text import mail_words
from baca_gui.text.characters import INVISIBLE, LINE_BREAK, character_kinds, decode, encode
from baca_gui.text.languages import negations
from baca_gui.text.normalising import normalised
from baca_gui.text.numbering import Ids
from baca_gui.text.scanner import Hashes, Scan, scan_lines

Cues = NDArray[np.int64]

# The characters between a word and the next, up to the end of its line.
LINE, SPACE, DOT, DASH, COMMA, COLON, AT, OPEN = (1 << bit for bit in range(8))
CLOSE, STOP, QUESTION, SLASH, JOINER, MASK, OTHER = (1 << bit for bit in range(8, 15))
GAP = (1 << 15) - 1
# What stands before the first word of a line. A signature mark is a line of two dashes.
AFTER_DASH, AFTER_BLANK_LINE, AFTER_SIGNATURE_MARK = (1 << bit for bit in range(15, 18))
# Its first letter; whether it has no small letter; whether it has digits, or nothing else.
CAPITAL, SMALL, CASELESS, ALL_CAPITALS, DIGIT, NUMERIC = (1 << bit for bit in range(18, 24))
# The lists of `mail_words` that it is in.
GREETING, TIME_OF_DAY, TITLE, TITLE_AFTER, PARTICLE, SIGN_OFF = (1 << bit for bit in range(24, 30))
WEAK_SIGN_OFF, FILLER, PERSON_FIELD, OTHER_FIELD, SUBJECT_FIELD = (1 << bit for bit in range(30, 35))
WROTE, NUMBER_WORD = 1 << 35, 1 << 36
CURRENCY, MONTH, WWW, NEGATION = (1 << bit for bit in range(37, 41))
DIGITS_SHIFT = 41  # The bits from here on count its digits.

_LISTS = {
    GREETING: mail_words.GREETINGS,
    TIME_OF_DAY: mail_words.TIMES_OF_DAY,
    TITLE: mail_words.TITLES,
    TITLE_AFTER: mail_words.TITLES_AFTER,
    PARTICLE: mail_words.PARTICLES,
    SIGN_OFF: mail_words.SIGN_OFFS,
    WEAK_SIGN_OFF: mail_words.WEAK_SIGN_OFFS,
    FILLER: mail_words.FILLERS,
    PERSON_FIELD: mail_words.PERSON_FIELDS,
    OTHER_FIELD: mail_words.OTHER_FIELDS,
    SUBJECT_FIELD: mail_words.SUBJECT_FIELDS,
    WROTE: mail_words.WROTE,
    NUMBER_WORD: mail_words.NUMBER_WORDS,
    CURRENCY: mail_words.CURRENCIES,
    MONTH: mail_words.MONTHS,
    WWW: "www",
}
_SIGNS = {
    SPACE: " \t\xa0\u2009\u202f\u3000",
    DOT: ".",
    DASH: "-‐‑‒–—~",
    COMMA: ",;،؛，、|·",
    COLON: ":：",
    AT: "@＠",
    OPEN: "(<[",
    CLOSE: ")>]",
    STOP: "!…。！।",
    QUESTION: "?؟？",
    SLASH: "/",
    JOINER: "+_%='’",
    MASK: "*#•",
}
_UNACCENTED = str.maketrans("äöüéèêáíóúñçşğı", "aoueeeaiouncsgi")
_LAST_CODE = 0xFFFF


class Spellings(NamedTuple):
    """The distinct spellings of a scan."""

    numbers: Ids
    """For each word of the scan, which of them it is."""
    cues: Cues
    form_hashes: Hashes


def spelling_cues(spellings: Scan, form_hashes: Hashes, language: str) -> Cues:
    """The part that does not depend on where a word stands, for as many words as there are forms."""
    cues = np.empty(len(form_hashes), np.int64)
    _describe(
        spellings.codes,
        spellings.starts,
        spellings.ends,
        form_hashes,
        character_traits(),
        *_word_lists(language),
        cues,
    )
    return cues


@steps
def word_cues(words: Scan, spellings: Spellings, traits: NDArray[np.int32]) -> Cues:
    cues = np.empty(len(words.starts), np.int64)
    _add_gaps(words.codes, words.starts, words.ends, spellings.numbers, spellings.cues, traits, cues)
    return cues


def hash_table(hashes: Hashes) -> Hashes:
    """For `slot_of`. It is mostly empty, so that a miss takes one look."""
    table = np.zeros(16 << len(hashes).bit_length(), np.uint64)
    for each in hashes.tolist():
        table[slot_of(table, np.uint64(each))] = each
    return table


@register_jitable
def slot_of(table: Hashes, digest: Any) -> Any:
    """The slot that holds it, or else an empty one."""
    mask = np.uint64(len(table) - 1)
    slot = (digest >> np.uint64(32)) & mask
    while table[slot] and table[slot] != digest:
        slot = (slot + np.uint64(1)) & mask
    return slot


@cache
def _word_lists(language: str) -> tuple[Hashes, Cues]:
    found: dict[int, int] = {}
    for cue, listed in (_LISTS | {NEGATION: " ".join(negations(language))}).items():
        # People leave accents out, but "à" is not "a".
        words = listed.split() + [word.translate(_UNACCENTED) for word in listed.split() if len(word) > 2]
        words += [word.upper() for word in words]
        for digest in scan_lines(normalised("\n".join(words) + "\n", language)).hashes.tolist():
            found[digest] = found.get(digest, 0) | cue
    table = hash_table(np.array(list(found), np.uint64))
    cues = np.zeros(len(table), np.int64)
    cues[table > 0] = [found[digest] for digest in table[table > 0].tolist()]
    return table, cues


@cache
def character_traits() -> NDArray[np.int32]:
    codes = np.arange(_LAST_CODE + 1, dtype=np.uint32)
    codes[0xD800:0xE000] = 0
    characters, kinds = decode(codes), character_kinds()[: _LAST_CODE + 1]
    traits = np.full(len(codes), OTHER, np.int32)
    for trait, pattern in (CAPITAL, r"\p{Lu}+"), (SMALL, r"\p{Ll}+"), (DIGIT, r"\p{Nd}+"):
        for run in regex.finditer(pattern, characters):
            traits[run.start() : run.end()] = trait
    traits[kinds == LINE_BREAK], traits[kinds == INVISIBLE] = LINE, 0
    for trait, signs in _SIGNS.items():
        traits[encode(signs)] = trait
    return traits


@kernel
def _describe(
    codes: Any, starts: Any, ends: Any, forms: Hashes, traits: Any, table: Hashes, listed: Cues, own: Cues
) -> None:
    for word in range(len(own)):
        seen = digits = 0
        for at in range(unsigned(starts[word]), unsigned(ends[word])):
            trait = traits[min(codes[at], np.uint32(_LAST_CODE))]
            seen |= trait
            digits += trait == DIGIT
        first = traits[min(codes[starts[word]], np.uint32(_LAST_CODE))]
        cue = CASELESS if first == OTHER else first & (CAPITAL | SMALL)
        if seen & (CAPITAL | SMALL) == CAPITAL:
            # Some people write everything so, and then a capital tells nothing. An initial keeps its own.
            cue = ALL_CAPITALS | (CASELESS if ends[word] - starts[word] > 1 else CAPITAL)
        cue |= NUMERIC if seen == DIGIT else 0
        own[word] = cue | (seen & DIGIT) | (digits << DIGITS_SHIFT) | listed[slot_of(table, forms[word])]


@kernel
def _add_gaps(codes: Any, starts: Any, ends: Any, numbers: Ids, own: Cues, traits: Any, cues: Cues) -> None:
    one, count, last_code = unsigned(1), unsigned(len(starts)), np.uint32(_LAST_CODE)
    before = 0
    # The first document's first line, as if another document stood before it.
    for at in range(unsigned(starts[0] if count else 0)):
        trait = traits[min(codes[at], np.uint32(_LAST_CODE))]
        before = 0 if trait == LINE else AFTER_DASH if trait == DASH else before
    for word in range(count):
        cue = own[np.uint32(numbers[word])] | before
        before = 0
        at = unsigned(ends[word])
        stop = unsigned(starts[word + one]) if word + one < count else unsigned(len(codes))
        # Nearly every gap has three characters at most. They are read with no branch to mispredict.
        size = np.int64(stop) - np.int64(at)
        middle, last = at + unsigned(size == 3), stop - one if size > 0 else at
        leading = traits[min(codes[at], last_code)] | traits[min(codes[middle], last_code)]
        if not ((size > 3) | ((size > 1) & (leading & LINE != 0))):
            cues[word] = cue | ((leading | traits[min(codes[last], last_code)]) & (GAP if size > 0 else 0))
            continue
        while at < stop and not cue & LINE:
            cue |= traits[min(codes[at], np.uint32(_LAST_CODE))] & GAP
            at += one
        cues[word] = cue
        if at < stop:
            breaks, dashes, others = int(codes[at - one] == 10), 0, 0
            for later in range(at, stop):
                trait = traits[min(codes[later], np.uint32(_LAST_CODE))]
                if trait == LINE:
                    before |= AFTER_SIGNATURE_MARK if dashes == 2 and not others else 0
                    breaks += codes[later] == 10
                    dashes = others = 0
                else:
                    dashes += trait == DASH
                    others |= trait & ~(DASH | SPACE)
            before |= (AFTER_BLANK_LINE if breaks > 1 else 0) | (AFTER_DASH if dashes else 0)
