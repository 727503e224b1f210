"""The one matcher: which rules hold in which documents, and with what count."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import numpy as np
from bitarray import bitarray
from numpy.typing import NDArray

from baca_gui.corpus.bit_table import as_bits
from baca_gui.corpus.examples import Examples
from baca_gui.corpus.index import TextIndex
from baca_gui.kernels import kernel, lowest_bit, popcount
from baca_gui.progress import SILENT, Progress
from baca_gui.rules.positions import WordPositions
from baca_gui.rules.rule_set import Flag, RuleSet
from baca_gui.threads import map_threads

Result = TypeVar("Result")

# Few enough that a batch's bit rows stay in the cache and its matches in little memory.
BATCH = 2048
MOST_COUNT = np.iinfo(np.uint16).max


class Matches(NamedTuple):
    document: NDArray[np.int32]
    rule: NDArray[np.int32]
    counts: NDArray[np.uint16]


def _joined(parts: list[Matches]) -> Matches:
    return parts[0] if len(parts) == 1 else Matches(*map(np.concatenate, zip(*parts, strict=True)))


@kernel
def _match_word_sets(
    starts: Any, term_ids: Any, counts: Any, word_of: Any, word_count: int, words: Any, counting: bool
) -> Any:
    one = np.uint64(1)
    documents = len(starts) - 1
    blocks = (documents + 63) // 64
    bits = np.zeros((word_count, blocks), np.uint64)
    for document in range(documents):
        bit = one << np.uint64(document & 63)
        for entry in range(starts[document], starts[document + 1]):
            word = word_of[term_ids[entry]]
            if word >= 0:
                bits[word, document >> 6] |= bit

    # A word's counts lie in the order of its bits, so a bit's rank finds its count.
    rank = np.empty((word_count, blocks), np.int64)
    cursor = np.empty(word_count, np.int64)
    total = 0
    for word in range(word_count):
        cursor[word] = total
        for block in range(blocks):
            rank[word, block] = total
            total += popcount(bits[word, block])
    ranked_counts = np.empty(total, np.uint16)
    for entry in range(starts[0], starts[documents]):
        word = word_of[term_ids[entry]]
        if word >= 0:
            ranked_counts[cursor[word]] = counts[entry]
            cursor[word] += 1

    shared = np.empty(blocks, np.uint64)
    found = 0
    out_document, out_rule, out_count = np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0, np.uint16)
    for filling in range(2):
        if filling:
            out_document, out_rule = np.empty(found, np.int32), np.empty(found, np.int32)
            out_count = np.empty(found, np.uint16)
            found = 0
        for rule in range(len(words)):
            length = 0
            while length < words.shape[1] and words[rule, length] >= 0:
                row = bits[words[rule, length]]
                if length:
                    for block in range(blocks):
                        shared[block] &= row[block]
                else:
                    for block in range(blocks):
                        shared[block] = row[block]
                length += 1
            if not length:
                continue
            if not filling:
                for block in range(blocks):
                    found += popcount(shared[block])
                continue
            for block in range(blocks):
                left = shared[block]
                while left:
                    below = (left - one) & ~left
                    least: Any = MOST_COUNT if counting else 1
                    for place in range(length * counting):
                        word = words[rule, place]
                        least = min(
                            least, ranked_counts[rank[word, block] + popcount(bits[word, block] & below)]
                        )
                    out_document[found] = block * 64 + lowest_bit(left)
                    out_rule[found] = rule
                    out_count[found] = least
                    found += 1
                    left &= left - one
    return out_document, out_rule, out_count


class Matcher:
    """Matches every rule but OTHERWISE, whatever its flags: the vote count decides which ones matter."""

    def __init__(
        self, rules: RuleSet, index: TextIndex, rows: NDArray[np.intp] | None = None, counting: bool = True
    ) -> None:
        """With `rows`, only those are matched, and a match names a place in `rows`.

        Without `counting`, a word set's count is given as 1, which is quicker.
        """
        self._counting = counting
        rows = np.arange(len(rules)) if rows is None else rows
        self._index, self._words, self._word_count = index, rules.words.take(rows, 0), len(rules.terms)
        term_ids = index.term_ids_of(rules.terms)
        # The spare last place takes the terms that the index lacks.
        self._word_of = np.full(len(index.terms) + 1, -1, np.int32)
        self._word_of[term_ids] = np.arange(len(term_ids))
        places = np.flatnonzero((self._words[:, 0] < 0) & ~rules.has(Flag.OTHERWISE)[rows])
        self._trees = dict(zip(places.tolist(), rules.expressions[rows[places]], strict=True))

    def batch(self, start: int, stop: int) -> Matches:
        """Documents are numbered from `start`."""
        index = self._index
        table = index.starts[start : stop + 1], index.term_ids, index.counts
        parts = [
            Matches(*_match_word_sets(*table, self._word_of, self._word_count, self._words, self._counting))
        ]
        if self._trees:
            positions = WordPositions(self._trees.values(), index, start, stop)
            for row, tree in self._trees.items():
                holds, counts = positions.evaluate(tree)
                documents = np.flatnonzero(holds).astype(np.int32)
                clipped = counts[documents].clip(1, MOST_COUNT).astype(np.uint16)
                parts.append(Matches(documents, np.full_like(documents, row), clipped))
        return _joined(parts)

    def map_batches(
        self, function: Callable[[int, int, Matches], Result], progress: Progress = SILENT
    ) -> list[Result]:
        """`function(start, stop, matches)` of each batch of documents, side by side; there is always one."""

        def run(bounds: tuple[int, int]) -> Result:
            progress.check()
            return function(*bounds, self.batch(*bounds))

        batches = max(1, -(-len(self._index) // BATCH))
        cuts = [len(self._index) * number // batches for number in range(batches + 1)]
        return map_threads(run, [(cuts[number], cuts[number + 1]) for number in range(batches)])


def match(rules: RuleSet, index: TextIndex, progress: Progress = SILENT) -> Matches:
    """All matches. Those of one rule come in the order of their documents."""

    def renumbered(start: int, _stop: int, matches: Matches) -> Matches:
        return matches._replace(document=matches.document + np.int32(start))

    return _joined(Matcher(rules, index).map_batches(renumbered, progress))


def documents_matching(rules: RuleSet, index: TextIndex) -> bitarray:
    """The documents that any of these rules matches."""
    holds = np.zeros(len(index), bool)
    holds[match(rules.compacted(), index).document] = True
    return as_bits(holds)


def with_counts(rules: RuleSet, examples: Examples, repetition: int = 1) -> RuleSet:
    """With each rule's counts among the labelled examples; its support needs a count of `repetition`."""

    def count(start: int, _stop: int, matches: Matches) -> NDArray[np.intp]:
        documents = matches.document + start
        fires = examples.labelled[documents]
        supports = fires & (matches.counts >= repetition)
        right = supports & examples.truth[documents, rules.labels[matches.rule]]
        return np.stack(
            [np.bincount(matches.rule[m], minlength=len(rules)) for m in (fires, supports, right)]
        )

    if not len(rules):
        return rules
    fires_on, support, right = np.sum(Matcher(rules, examples.index).map_batches(count), axis=0)
    return rules.changed(support=support, fires_on=fires_on, confidence=right / np.maximum(support, 1))
