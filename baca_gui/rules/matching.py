"""The one matcher: which rules hold in which documents, and with what count."""

from collections.abc import Callable, Sequence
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
from baca_gui.kernels import kernel, steps, unsigned
from baca_gui.progress import SILENT, Progress
from baca_gui.rules.conditions import Batch
from baca_gui.rules.phrases import match_phrases
from baca_gui.rules.rule_set import Flag, RuleSet
from baca_gui.rules.trie import Trie
from baca_gui.rules.word_sets import WordSets, bit_rows, match_longer_sets, match_single_words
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


def _joined(parts: list[Matches]) -> Matches:
    return parts[0] if len(parts) == 1 else Matches(*map(np.concatenate, zip(*parts, strict=True)))


@steps
def room_for_matches(size: int) -> Matches:
    return Matches(np.empty(size, np.int32), np.empty(size, np.int32), np.empty(size, np.uint16))


@steps
def first_matches(out: Matches, found: int) -> Matches:
    return Matches(out.document[:found], out.rule[:found], out.counts[:found])


@kernel
def _doubled(out: Matches, found: int) -> Matches:
    larger = room_for_matches(2 * len(out.rule) + 64)
    for at in range(unsigned(found)):
        larger.document[at], larger.rule[at], larger.counts[at] = (
            out.document[at],
            out.rule[at],
            out.counts[at],
        )
    return larger


@steps
def add_word_sets(
    sets: WordSets, table: Any, word_of: Any, counting: bool, out: Matches, found: int
) -> tuple[Matches, int]:
    """Adds to the `found` matches in `out`, or in a larger copy. `table` has documents' terms and counts."""
    done, documents = 0, len(table[0]) - 1
    while sets.max_sharing and done < documents:
        done, found = match_single_words(sets, table, word_of, done, found, out)
        if done < documents:
            out = _doubled(out, found)
    if len(sets.longer):
        done, rows = 0, bit_rows(sets, table, word_of, counting)
        while done < len(sets.longer):
            done, found = match_longer_sets(sets, rows, counting, done, found, out)
            if done < len(sets.longer):
                out = _doubled(out, found)
    return out, found


@steps
def add_phrases(
    trie: Trie, places: Any, text: Any, word_of: Any, out: Matches, found: int
) -> tuple[Matches, int]:
    """As `add_word_sets`. A match names the rule at its phrase's place in `places`."""
    done, documents, first, nowhere = 0, len(text[0]) - 1, found, np.empty(0, np.int64)
    while len(places) and done < documents:
        done, found = match_phrases(trie, text, word_of, done, found, out, nowhere)
        if done < documents:
            out = _doubled(out, found)
    _renumber(out.rule[first:found], places)
    return out, found


@kernel
def _renumber(rules: Any, places: Any) -> None:
    for at in range(len(rules)):
        rules[at] = places[np.uint32(rules[at])]


def _text(index: TextIndex, start: int, stop: int) -> tuple[Any, ...]:
    return index.token_starts[start : stop + 1], index.tokens, index.kinds, index.tags, index.form_terms


def _table(index: TextIndex, start: int, stop: int) -> tuple[Any, ...]:
    return index.starts[start : stop + 1], index.term_ids, index.counts


def phrase_matches(
    trie: Trie, index: TextIndex, word_of: NDArray[np.int32], start: int, stop: int
) -> tuple[Matches, NDArray[np.int64]]:
    """The matches in these documents, numbered from `start`, and the token at which each first starts."""
    parts: list[Matches] = []
    firsts = []
    done, room = 0, _FIRST_ROOM // 2 * (stop - start) + len(trie.next_rule)
    while done < stop - start or not parts:
        out, at = room_for_matches(room), np.empty(room, np.int64)
        done, found = match_phrases(trie, _text(index, start, stop), word_of, done, 0, out, at)
        parts.append(first_matches(out, found))
        firsts.append(at[:found])
        room *= 2
    return _joined(parts), np.concatenate(firsts)


class _Terms:
    """The terms that some rules number."""

    def __init__(self, terms: tuple[str, ...]) -> None:
        self.strings, self.count = terms, len(terms)

    def places(self, index: TextIndex) -> NDArray[np.int32]:
        """The place here of each of the index's terms, or `count`. A spare last one takes those it lacks."""
        # Whichever has fewer terms is looked up in the other.
        size = len(index.vocabulary.lexicon.terms)
        if size < self.count:
            return self.places_of(index.terms)
        places = np.full(size + 1, self.count, np.int32)
        places[index.term_ids_of(self.strings)] = np.arange(self.count)
        return places

    def places_of(self, terms: Sequence[str]) -> NDArray[np.int32]:
        return np.array([*map(self._place.get, terms, repeat(self.count)), self.count], np.int32)

    @cached_property
    def _place(self) -> dict[str, int]:
        return dict(zip(self.strings, range(self.count), strict=True))


class CompiledRules:
    """What matching needs of the rules, whatever the documents. A model keeps it for every new text."""

    def __init__(self, rules: RuleSet, rows: NDArray[np.intp] | None = None) -> None:
        """With `rows`, only those are matched, and a match names a place in `rows`."""
        rows = np.arange(len(rules)) if rows is None else rows
        words = rules.words.take(rows, 0)
        self.terms, self.phrase_terms = _Terms(rules.terms), _Terms(rules.phrases.terms)
        symbols, is_written = rules.phrases.symbols.take(rows, 0), rules.has(Flag.WRITTEN)[rows]
        is_phrase = (symbols[:, 0] > 0) & ~is_written
        self.phrase_places = np.flatnonzero(is_phrase).astype(np.int32)
        self.trie = Trie.of(symbols[is_phrase], self.phrase_terms.count)
        # The spare last place takes the rules that the finder does not have.
        self.finder, numbers = rules.finder
        self.found_places = np.full(numbers.max(initial=-1) + 2, -1, np.int32)
        self.found_places[numbers[rows]] = np.arange(len(rows))
        is_tree = (words[:, 0] < 0) & ~is_phrase & (numbers[rows] < 0)
        places = np.flatnonzero(is_tree & ~rules.has(Flag.OTHERWISE)[rows])
        self.trees = dict(zip(places.tolist(), rules.expressions[rows[places]], strict=True))
        # Written word sets also see the words that nothing is learnt from.
        self.has_written_sets = bool((is_written & (words[:, 0] >= 0)).any())
        mined = np.where(is_written[:, None], -1, words) if self.has_written_sets else words
        written = np.where(is_written[:, None], words, -1) if self.has_written_sets else words[:0]
        self.mined_sets = WordSets.of(mined, self.terms.count)
        self.written_sets = WordSets.of(written, self.terms.count)


class Matcher:
    """Matches every rule but OTHERWISE, whatever its flags: the vote count decides which ones matter."""

    def __init__(self, rules: RuleSet | CompiledRules, index: TextIndex, counting: bool = True) -> None:
        """Without `counting`, a word set's count may be given as 1, which is quicker."""
        self._rules = compiled = CompiledRules(rules) if isinstance(rules, RuleSet) else rules
        self._index, self._counting = index, counting
        self._word_of, self._symbol_of = compiled.terms.places(index), compiled.phrase_terms.places(index)
        self._passes = [(compiled.mined_sets, index)]
        if compiled.has_written_sets:
            self._passes.append((compiled.written_sets, index.as_written))

    def batch(self, start: int, stop: int) -> Matches:
        """Documents are numbered from `start`."""
        rules = self._rules
        out, found = room_for_matches(_FIRST_ROOM * (stop - start + 1) + len(rules.phrase_places)), 0
        for sets, index in self._passes:
            out, found = add_word_sets(
                sets, _table(index, start, stop), self._word_of, self._counting, out, found
            )
        text = _text(self._index, start, stop)
        parts = [
            first_matches(*add_phrases(rules.trie, rules.phrase_places, text, self._symbol_of, out, found))
        ]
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
