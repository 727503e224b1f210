"""The one matcher: which rules hold in which documents, and with what count."""

from collections.abc import Callable
from functools import cached_property
from itertools import repeat
from typing import Any, NamedTuple, TypeVar

import numpy as np
from bitarray import bitarray
from numpy.typing import NDArray

from baca_gui.corpus.bit_table import as_bits
from baca_gui.corpus.examples import Examples
from baca_gui.corpus.index import TextIndex
from baca_gui.corpus.indexing import MAX_COUNT
from baca_gui.kernels import kernel, lowest_bit, popcount, unsigned
from baca_gui.progress import SILENT, Progress
from baca_gui.rules.conditions import Batch
from baca_gui.rules.phrases import match_phrases
from baca_gui.rules.rule_set import Flag, RuleSet
from baca_gui.rules.trie import Trie
from baca_gui.threads import map_threads

Result = TypeVar("Result")

# Few enough that a batch's bit rows stay in the cache and its matches in little memory.
BATCH = 2048
# The first buffer has room for this many matches in each document, and doubles when it is full.
_FIRST_ROOM = 128


class Matches(NamedTuple):
    """An item for each document and rule that holds in it."""

    document: NDArray[np.int32]
    rule: NDArray[np.int32]
    counts: NDArray[np.uint16]


_NO_MATCHES = Matches(np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0, np.uint16))


def _joined(parts: list[Matches]) -> Matches:
    return parts[0] if len(parts) == 1 else Matches(*map(np.concatenate, zip(*parts, strict=True)))


@kernel
def _bit_rows(starts: Any, term_ids: Any, counts: Any, word_of: Any, word_count: int, counting: bool) -> Any:
    """A row of bits for each word. Counts lie in the order of the bits, so a bit's rank finds its count."""
    documents = len(starts) - 1
    # The spare last row takes the words that no rule has, which is quicker than a branch.
    bits = np.zeros((word_count + 1, (documents + 63) // 64), np.uint64)
    for document in range(documents):
        bit, block = np.uint64(1) << np.uint64(document & 63), unsigned(document >> 6)
        for entry in range(unsigned(starts[document]), unsigned(starts[document + 1])):
            bits[unsigned(word_of[unsigned(term_ids[entry])]), block] |= bit

    rank = np.empty(bits.shape, np.int64)
    cursor = np.empty(word_count + 1, np.int64)
    total = 0
    for word in range(word_count if counting else 0):
        cursor[word] = total
        for block in range(bits.shape[1]):
            rank[word, block] = total
            total += popcount(bits[word, block])
    cursor[word_count] = total
    ranked_counts = np.empty(total + 1, np.uint16)
    for entry in range(unsigned(starts[0]), unsigned(starts[documents] if counting else 0)):
        word = word_of[unsigned(term_ids[entry])]
        ranked_counts[unsigned(cursor[unsigned(word)])] = counts[entry]
        cursor[unsigned(word)] += word < word_count
    return bits, rank, ranked_counts


@kernel
def _match_word_sets(table: Any, words: Any, counting: bool, first_rule: int, out: Any) -> Any:
    """Stops when `out` may have no room for another rule. Gives the next rule and the number of matches."""
    bits, rank, ranked_counts = table
    blocks, one = unsigned(bits.shape[1]), np.uint64(1)
    shared, busy = np.empty(blocks, np.uint64), np.empty(bits.shape[1] + 1, np.uint64)
    found = 0
    for rule in range(first_rule, len(words)):
        if found + 64 * bits.shape[1] > len(out.rule):
            return rule, found
        if words[rule, 0] < 0:
            continue
        word = unsigned(words[rule, 0])
        # A few texts lack nearly every rule's first word.
        if blocks == one and not bits[word, 0]:
            continue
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
                out.rule[found] = rule
                out.counts[found] = least
                found += 1
                left &= left - one
    return len(words), found


def phrase_matches(
    trie: Trie, index: TextIndex, word_of: NDArray[np.int32], start: int, stop: int
) -> tuple[Matches, NDArray[np.int64]]:
    """The matches in these documents, numbered from `start`, and the token at which each first starts."""
    text = index.token_starts[start : stop + 1], index.tokens, index.kinds, index.tags, index.form_terms
    parts: list[Matches] = []
    firsts = []
    done, room = 0, _FIRST_ROOM // 2 * (stop - start) + len(trie.next_rule)
    while done < stop - start or not parts:
        out = Matches(np.empty(room, np.int32), np.empty(room, np.int32), np.empty(room, np.uint16))
        at = np.empty(room, np.int64)
        done, found = match_phrases(trie, text, word_of, done, out, at)
        parts.append(Matches._make(column[:found] for column in out))
        firsts.append(at[:found])
        room *= 2
    return _joined(parts), np.concatenate(firsts)


class _Terms:
    """The terms that some rules number."""

    def __init__(self, terms: tuple[str, ...]) -> None:
        self._terms, self.count = terms, len(terms)

    def places(self, index: TextIndex) -> NDArray[np.int32]:
        """The place here of each of the index's terms, or `count`. A spare last one takes those it lacks."""
        # Whichever has fewer terms is looked up in the other.
        if len(index.terms) < self.count:
            return np.array([*map(self._place.get, index.terms, repeat(self.count)), self.count], np.int32)
        places = np.full(len(index.terms) + 1, self.count, np.int32)
        places[index.term_ids_of(self._terms)] = np.arange(self.count)
        return places

    @cached_property
    def _place(self) -> dict[str, int]:
        return dict(zip(self._terms, range(self.count), strict=True))


class CompiledRules:
    """What matching needs of the rules, whatever the documents. A model keeps it for every new text."""

    def __init__(self, rules: RuleSet, rows: NDArray[np.intp] | None = None) -> None:
        """With `rows`, only those are matched, and a match names a place in `rows`."""
        rows = np.arange(len(rules)) if rows is None else rows
        self.words = rules.words.take(rows, 0)
        self.terms, self.phrase_terms = _Terms(rules.terms), _Terms(rules.phrases.terms)
        symbols, is_written = rules.phrases.symbols.take(rows, 0), rules.has(Flag.WRITTEN)[rows]
        is_phrase = (symbols[:, 0] > 0) & ~is_written
        self.phrase_places = np.flatnonzero(is_phrase).astype(np.int32)
        self.trie = Trie.of(symbols[is_phrase], self.phrase_terms.count) if is_phrase.any() else None
        # The spare last place takes the rules that the finder does not have.
        self.finder, numbers = rules.finder
        self.found_places = np.full(numbers.max(initial=-1) + 2, -1, np.int32)
        self.found_places[numbers[rows]] = np.arange(len(rows))
        is_tree = (self.words[:, 0] < 0) & ~is_phrase & (numbers[rows] < 0)
        places = np.flatnonzero(is_tree & ~rules.has(Flag.OTHERWISE)[rows])
        self.trees = dict(zip(places.tolist(), rules.expressions[rows[places]], strict=True))
        is_word_set = self.words[:, 0] >= 0
        self.has_word_sets = bool(is_word_set.any())
        written = (is_written & is_word_set)[:, None]
        self.written_words = np.where(written, self.words, -1) if written.any() else None
        self.mined_words = np.where(written, -1, self.words) if written.any() else self.words


class Matcher:
    """Matches every rule but OTHERWISE, whatever its flags: the vote count decides which ones matter."""

    def __init__(self, rules: RuleSet | CompiledRules, index: TextIndex, counting: bool = True) -> None:
        """Without `counting`, a word set's count is given as 1, which is quicker."""
        self._rules = compiled = CompiledRules(rules) if isinstance(rules, RuleSet) else rules
        self._index, self._counting = index, counting
        self._word_of, self._symbol_of = compiled.terms.places(index), compiled.phrase_terms.places(index)
        # Written word sets also see the words that nothing is learnt from.
        self._passes = [(index, compiled.words)] if compiled.has_word_sets else []
        if compiled.written_words is not None and index.as_written is not index:
            self._passes = [(index.as_written, compiled.written_words), (index, compiled.mined_words)]

    def batch(self, start: int, stop: int) -> Matches:
        """Documents are numbered from `start`."""
        rules = self._rules
        parts = [_NO_MATCHES] if not self._passes else []
        for index, words in self._passes:
            table = index.starts[start : stop + 1], index.term_ids, index.counts
            bit_rows = _bit_rows(*table, self._word_of, rules.terms.count, self._counting)
            done, room = 0, _FIRST_ROOM * (stop - start + 1)
            while done < len(words) or not parts:
                out = Matches(np.empty(room, np.int32), np.empty(room, np.int32), np.empty(room, np.uint16))
                done, found = _match_word_sets(bit_rows, words, self._counting, done, out)
                parts.append(Matches._make(column[:found] for column in out))
                room *= 2
        if rules.trie is not None:
            matches, _ = phrase_matches(rules.trie, self._index, self._symbol_of, start, stop)
            parts.append(matches._replace(rule=rules.phrase_places.take(matches.rule)))
        if len(rules.finder):
            numbers, found_in, times = rules.finder.find(self._index, start, stop, each_place=False)
            clipped = np.minimum(times, MAX_COUNT).astype(np.uint16)
            matches = Matches(found_in.astype(np.int32), rules.found_places.take(numbers), clipped)
            wanted = matches.rule >= 0
            parts.append(matches if wanted.all() else Matches._make(column[wanted] for column in matches))
        if rules.trees:
            batch = Batch(rules.trees.values(), self._index, start, stop)
            for row, tree in rules.trees.items():
                holds, counts = tree.evaluate(batch)
                documents = np.flatnonzero(holds).astype(np.int32)
                clipped = counts[documents].clip(1, MAX_COUNT).astype(np.uint16)
                parts.append(Matches(documents, np.full_like(documents, row), clipped))
        return _joined(parts)

    def map_batches(
        self, function: Callable[[int, int, Matches], Result], progress: Progress = SILENT
    ) -> list[Result]:
        """`function(start, stop, matches)` of each batch of documents, side by side; there is always one."""

        return map_batches(
            lambda start, stop: function(start, stop, self.batch(start, stop)), len(self._index), progress
        )


def map_batches(function: Callable[[int, int], Result], documents: int, progress: Progress) -> list[Result]:
    """`function(start, stop)` of each batch of documents, side by side; there is always one."""

    def run(bounds: tuple[int, int]) -> Result:
        progress.check()
        return function(*bounds)

    batches = max(1, -(-documents // BATCH))
    cuts = [documents * number // batches for number in range(batches + 1)]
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
