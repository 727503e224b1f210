"""Marking the repeated lines that an analyzer ignores. The digests are those of `repeats.Passages`."""

from functools import lru_cache
from typing import Any

import numpy as np

from baca_gui.kernels import kernel, unsigned
from baca_gui.text.batches import Starts
from baca_gui.text.characters import LETTER, SENTENCE_END
from baca_gui.text.cues import LINE, Cues, hash_table, slot_of
from baca_gui.text.kinds import Kinds, WordKind
from baca_gui.text.repeats import MAX_PHRASE_LENGTH, as_numbers
from baca_gui.text.scanner import Hashes, mixed

# A line of up to this many words may be a subject such as "Urgent", which written rules must still see.
MAX_SHORT_LINE = 6  # By judgement.


@lru_cache(maxsize=8)
def digest_table(digests: frozenset[str]) -> Hashes:
    """Empty if there are none."""
    return hash_table(as_numbers(digests)) if digests else np.empty(0, np.uint64)


@kernel
def mark_boilerplate(
    codes: Any,
    starts: Any,
    characters: Any,
    document_ends: Starts,
    numbers: Any,
    forms: Hashes,
    cues: Cues,
    table: Hashes,
    max_short: int,
    kinds: Kinds,
) -> None:
    opening = 0
    for document_end in document_ends:
        end, closes = document_end, True
        while end > opening:
            word, digest, size, found, found_size = end, np.uint64(1), 0, end, 0
            while True:
                word -= 1
                if not kinds[unsigned(word)]:
                    digest = mixed(digest, forms[np.uint32(numbers[unsigned(word)])])
                    size += 1
                    if closes and word > opening and table[slot_of(table, digest)]:
                        starts_passage = 1 < size <= MAX_PHRASE_LENGTH
                        for at in range(starts[word - 1], starts[word]):
                            stop = characters[codes[at]] == SENTENCE_END
                            starts_passage |= stop and characters[codes[at + 1]] != LETTER
                        if starts_passage:
                            found, found_size = word, size
                if word == opening or cues[unsigned(word - 1)] & LINE:
                    break
            if size and table[slot_of(table, digest)]:
                found, found_size = word, size
            kind = WordKind.SHORT_BOILERPLATE.value if found_size <= max_short else WordKind.BOILERPLATE.value
            for each in range(found, end):
                kinds[each] = kinds[each] or kind
            end, closes = word, closes and not size
        opening = document_end
