"""Telling what each word is part of: a shape, a name, boilerplate, a negated clause."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.kernels import steps
from baca_gui.text.batches import Starts
from baca_gui.text.boilerplate import MAX_SHORT_LINE, digest_table, mark_boilerplate
from baca_gui.text.characters import scanning_kinds
from baca_gui.text.cues import Spellings, character_traits, word_cues
from baca_gui.text.emoji import mark_names_among_emoji
from baca_gui.text.kinds import Kinds
from baca_gui.text.scanner import Hashes, Scan
from baca_gui.text.shapes import mark_shapes
from baca_gui.text.tags import Tags, currency_signs, word_tags


class Marking(NamedTuple):
    """An analyzer's settings and tables, as compiled code takes them."""

    traits: NDArray[np.int32]
    characters: NDArray[np.uint8]
    currencies: NDArray[np.bool_]
    strip_private: bool
    ignored_lines: Hashes
    max_short: int

    @classmethod
    def of(cls, strip_private: bool, ignored_lines: frozenset[str], version: int) -> "Marking":
        tables = character_traits(), scanning_kinds(False, True), currency_signs()
        max_short = MAX_SHORT_LINE if version > 1 else 0
        return cls(*tables, bool(strip_private), digest_table(ignored_lines), max_short)


@steps
def kinds_and_tags(marking: Marking, words: Scan, ends: Starts, spellings: Spellings) -> tuple[Kinds, Tags]:
    """`ends` has the number of words up to the end of each document."""
    kinds, cues = np.zeros(len(words.starts), np.uint8), word_cues(words, spellings, marking.traits)
    mark_shapes(cues, kinds)
    tags = word_tags(words, cues, kinds, marking.currencies)
    if marking.strip_private:
        mark_names_among_emoji(words, cues, ends, marking.characters, kinds)
    else:
        kinds = np.zeros(len(kinds), np.uint8)
    if len(marking.ignored_lines):
        mark_boilerplate(
            words.codes,
            words.starts,
            marking.characters,
            ends,
            spellings.numbers,
            spellings.form_hashes,
            cues,
            marking.ignored_lines,
            marking.max_short,
            kinds,
        )
    return kinds, tags
