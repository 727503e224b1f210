"""Looking for names as if the emoji were punctuation, so that one beside a name does not hide it."""

from typing import Any

import numpy as np

from baca_gui.kernels import kernel, unsigned
from baca_gui.text.batches import Starts
from baca_gui.text.characters import FIRST_EMOJI, SIGN, scanning_kinds
from baca_gui.text.cues import AFTER_BLANK_LINE, AFTER_DASH, AFTER_SIGNATURE_MARK, GAP, LINE, OTHER, Cues
from baca_gui.text.kinds import Kinds
from baca_gui.text.names import mark_names
from baca_gui.text.scanner import Scan

_BEFORE_LINE = AFTER_DASH | AFTER_BLANK_LINE | AFTER_SIGNATURE_MARK


def mark_names_among_emoji(words: Scan, cues: Cues, ends: Starts, kinds: Kinds) -> None:
    if words.codes.max(initial=0) < FIRST_EMOJI:
        mark_names(cues, ends, kinds)
        return
    kept, their_cues, theirs = np.empty(len(cues), np.int64), np.empty_like(cues), np.empty_like(kinds)
    characters = scanning_kinds(False, True)
    count = _without_emoji(words.codes, words.starts, characters, cues, kinds, kept, their_cues, theirs)
    mark_names(their_cues[:count], kept[:count].searchsorted(ends), theirs[:count])
    kinds[kept[:count]] = theirs[:count]


@kernel
def _without_emoji(
    codes: Any,
    starts: Any,
    characters: Any,
    cues: Cues,
    kinds: Kinds,
    kept: Any,
    new_cues: Cues,
    new_kinds: Kinds,
) -> int:
    """What follows an emoji goes to the word before it, and what precedes its line to the word after it."""
    count = pending = 0
    for word in range(unsigned(len(cues))):
        if characters[codes[starts[word]]] == SIGN:
            if count and not new_cues[count - 1] & LINE:
                new_cues[count - 1] |= OTHER | cues[word] & GAP
            pending |= cues[word] & _BEFORE_LINE
        else:
            at = unsigned(count)
            kept[at], new_cues[at], new_kinds[at] = word, cues[word] | pending, kinds[word]
            count, pending = count + 1, 0
    return count
