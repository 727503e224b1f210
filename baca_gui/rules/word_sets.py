"""The compiled path for rules that are only words joined by AND.

A rule of one word is looked up from each of a document's terms. Longer ones intersect rows of bits.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.indexing import MAX_COUNT
from baca_gui.kernels import kernel, lowest_bit, popcount, unsigned


class WordSets(NamedTuple):
    """Tables by word have a spare last item, for the words that no rule has."""

    first_rule: NDArray[np.int32]
    """By word: a rule of that word alone, or -1."""
    next_rule: NDArray[np.int32]
    """By rule: another of the same word, or -1. The spare last item is -1."""
    max_sharing: int
    """The most rules of one word."""
    row_of: NDArray[np.int32]
    """By word: its row of bits, or `rows` if no longer rule has it."""
    rows: int
    longer: NDArray[np.int32]
    """The rules of several words."""
    their_rows: NDArray[np.int32]
    """For each of those, padded with -1."""

    @classmethod
    def of(cls, words: NDArray[np.int32], count: int) -> "WordSets":
        """A row of `words` for each rule, padded with -1. They are numbered below `count`."""
        is_longer = words[:, 1] >= 0 if words.shape[1] > 1 else np.zeros(len(words), bool)
        first_rule, next_rule = np.full(count + 1, -1, np.int32), np.full(len(words) + 1, -1, np.int32)
        own = np.where(is_longer, np.int32(-1), words[:, 0])
        _link(own, first_rule, next_rule)
        longer = np.flatnonzero(is_longer).astype(np.int32)
        theirs, used = words.take(longer, 0), np.zeros(count + 1, bool)
        used[theirs] = True
        used[-1] = False
        rows = int(used.sum())
        row_of = np.where(used, used.cumsum() - 1, rows).astype(np.int32)
        their_rows = np.where(theirs < 0, theirs, row_of.take(theirs))
        sharing = int(np.bincount(own + 1)[1:].max(initial=0))
        return cls(first_rule, next_rule, sharing, row_of, rows, longer, their_rows)


@kernel
def _link(words: Any, first_rule: Any, next_rule: Any) -> None:
    for rule in range(len(words)):
        if words[rule] >= 0:
            next_rule[rule], first_rule[words[rule]] = first_rule[words[rule]], rule


@kernel
def match_single_words(sets: WordSets, table: Any, word_of: Any, done: int, found: int, out: Any) -> Any:
    """From document `done` until `out` may have no room. Gives the next document and the number of matches.

    The last item of `word_of` stands for all further terms."""
    starts, term_ids, counts = table
    documents, rules, their_counts = out
    first_rule, next_rule, last_term = sets.first_rule, sets.next_rule, np.uint32(len(word_of) - 1)
    for document in range(done, len(starts) - 1):
        if found + (starts[document + 1] - starts[document]) * sets.max_sharing >= len(rules):
            return document, found
        for entry in range(unsigned(starts[document]), unsigned(starts[document + 1])):
            rule = first_rule[np.uint32(word_of[min(np.uint32(term_ids[entry]), last_term)])]
            while True:
                # Always written but kept only if there is a rule: a branch would often be mispredicted.
                at = unsigned(found)
                documents[at], rules[at], their_counts[at] = document, rule, counts[entry]
                found += rule >= 0
                rule = next_rule[rule] if sets.max_sharing > 1 else np.int32(-1)
                if rule < 0:
                    break
    return len(starts) - 1, found


@kernel
def bit_rows(sets: WordSets, table: Any, word_of: Any, counting: bool) -> Any:
    """A row of bits for each word. Counts lie in the order of the bits, so a bit's rank finds its count."""
    starts, term_ids, counts = table
    documents, rows, last_term = len(starts) - 1, sets.rows, np.uint32(len(word_of) - 1)
    bits = np.zeros((rows, (documents + 63) // 64), np.uint64)
    # Each entry that has a row: that row, its document and its count.
    entries, total = np.empty((starts[documents] - starts[0] + 1, 3), np.uint32), unsigned(0)
    for document in range(documents):
        for entry in range(unsigned(starts[document]), unsigned(starts[document + 1])):
            row = sets.row_of[np.uint32(word_of[min(np.uint32(term_ids[entry]), last_term)])]
            entries[total, 0], entries[total, 1], entries[total, 2] = row, document, counts[entry]
            total += unsigned(row < rows)
    for entry in range(total):
        document = entries[entry, 1]
        bits[entries[entry, 0], document >> 6] |= np.uint64(1) << np.uint64(document & 63)

    rank, cursor, ranked = np.empty(bits.shape, np.int64), np.empty(rows, np.int64), 0
    for row in range(rows if counting else 0):
        cursor[row] = ranked
        for block in range(bits.shape[1]):
            rank[row, block] = ranked
            ranked += popcount(bits[row, block])
    ranked_counts = np.empty(ranked, np.uint16)
    for entry in range(unsigned(ranked)):
        ranked_counts[unsigned(cursor[entries[entry, 0]])] = entries[entry, 2]
        cursor[entries[entry, 0]] += 1
    return bits, rank, ranked_counts


@kernel
def match_longer_sets(sets: WordSets, table: Any, counting: bool, done: int, found: int, out: Any) -> Any:
    """From rule `done` of the longer ones until `out` may have no room. Gives the next and the matches."""
    bits, rank, ranked_counts = table
    words, blocks, one = sets.their_rows, unsigned(bits.shape[1]), np.uint64(1)
    shared, busy = np.empty(blocks, np.uint64), np.empty(bits.shape[1] + 1, np.uint64)
    for rule in range(done, len(words)):
        word = unsigned(words[rule, 0])
        # A few texts lack nearly every rule's first two words.
        if blocks == one and not bits[word, 0] & bits[unsigned(words[rule, 1]), 0]:
            continue
        if found + 64 * bits.shape[1] > len(out.rule):
            return rule, found
        for block in range(blocks):
            shared[block] = bits[word, block]
        length = 1
        while length < words.shape[1] and words[rule, length] >= 0:
            word = unsigned(words[rule, length])
            for block in range(blocks):
                shared[block] &= bits[word, block]
            length += 1
        filled = unsigned(0)
        for block in range(blocks):
            busy[filled] = block
            filled += unsigned(shared[block] != 0)
        for each in range(filled):
            block = busy[each]
            left = shared[block]
            while left:
                below = (left - one) & ~left
                least: Any = MAX_COUNT if counting else 1
                for place in range(length if counting else 0):
                    word = unsigned(words[rule, place])
                    least = min(least, ranked_counts[rank[word, block] + popcount(bits[word, block] & below)])
                out.document[found] = np.int64(block) * 64 + lowest_bit(left)
                out.rule[found] = sets.longer[rule]
                out.counts[found] = least
                found += 1
                left &= left - one
    return len(words), found
