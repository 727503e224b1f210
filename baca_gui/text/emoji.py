"""Looking for names as if the emoji were punctuation, so that one beside a name does not hide it."""

from typing import Any

import numpy as np

from baca_gui.kernels import kernel, steps, unsigned
from baca_gui.text.batches import Starts
from baca_gui.text.characters import FIRST_EMOJI, SIGN, Codes
from baca_gui.text.cues import AFTER_BLANK_LINE, AFTER_DASH, AFTER_SIGNATURE_MARK, GAP, LINE, OTHER, Cues
from baca_gui.text.kinds import Kinds
from baca_gui.text.names import mark_names
from baca_gui.text.scanner import Scan

_BEFORE_LINE = AFTER_DASH | AFTER_BLANK_LINE | AFTER_SIGNATURE_MARK


@steps
def mark_names_among_emoji(words: Scan, cues: Cues, ends: Starts, characters: Any, kinds: Kinds) -> None:
    if not _may_hold_emoji(words.codes):
        mark_names(cues, ends, kinds)
        return
    kept, their_cues = np.empty(len(cues), np.int64), np.empty(len(cues), np.int64)
    their_ends, theirs = ends.copy(), np.empty(len(cues), np.uint8)
    count = _without_emoji(
        words.codes, words.starts, characters, cues, kinds, kept, their_cues, their_ends, theirs
    )
    mark_names(their_cues[:count], their_ends, theirs[:count])
    _put_back(theirs, kept[:count], kinds)


@kernel
def _may_hold_emoji(codes: Codes) -> bool:
    highest = np.uint32(0)
    for at in range(unsigned(len(codes))):
        highest = max(highest, codes[at])
    return bool(highest >= FIRST_EMOJI)


@kernel
def _put_back(theirs: Kinds, kept: Any, kinds: Kinds) -> None:
    for at in range(len(kept)):
        kinds[unsigned(kept[at])] = theirs[at]


@kernel
def _without_emoji(
    codes: Any,
    starts: Any,
    characters: Any,
    cues: Cues,
    kinds: Kinds,
    kept: Any,
    new_cues: Cues,
    document_ends: Starts,
    new_kinds: Kinds,
) -> int:
    """What follows an emoji goes to the word before it, and what precedes its line to the word after it."""
    count = opening = 0
    for document in range(len(document_ends)):
        pending = 0
        for word in range(unsigned(opening), unsigned(document_ends[document])):
            if characters[codes[starts[word]]] == SIGN:
                if count and not new_cues[count - 1] & LINE:
                    new_cues[count - 1] |= OTHER | cues[word] & GAP
                pending |= cues[word] & _BEFORE_LINE
            else:
                at = unsigned(count)
                kept[at], new_cues[at], new_kinds[at] = word, cues[word] | pending, kinds[word]
                count, pending = count + 1, 0
        opening, document_ends[document] = document_ends[document], count
    return count
