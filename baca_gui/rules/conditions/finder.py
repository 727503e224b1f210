"""Finding the words, wildcards, phrases and lists of many conditions in one compiled pass."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from baca_gui.arrays import distinct
from baca_gui.corpus.index import TextIndex
from baca_gui.corpus.vocabulary import Vocabulary
from baca_gui.kernels import kernel, unsigned
from baca_gui.rules.trie import FIRST_WORD, Trie, edge_slot
from baca_gui.text.numbering import Ids
from baca_gui.text.wildcards import Patterns

if TYPE_CHECKING:
    from baca_gui.rules.conditions.base import Condition, Word

# Longer phrases are joined word by word, so that one quotation does not widen every row of the trie.
MAX_ENTRY_WORDS = 12


class Lookup(NamedTuple):
    """The forms that pass a test of one word: any of these."""

    terms: Sequence[str] = ()
    patterns: Sequence[str] = ()
    """With * and ?. They also see the word behind an elided article or a clitic."""
    forms: Sequence[str] = ()


class Finder:
    """A condition is found wherever one of its `entries` is; of those that start together, the longest."""

    def __init__(self, conditions: Sequence["Condition"]) -> None:
        tests: dict[tuple[str, str], int] = {}
        words: list[Word] = []
        symbols, lengths, owners = [], [], []
        for owner, condition in enumerate(conditions):
            for entry in condition.entries():
                for word in entry:
                    symbols.append(tests.setdefault((word.tag, word.text), len(tests)))
                    if symbols[-1] == len(words):
                        words.append(word)
                lengths.append(len(entry))
                owners.append(owner)
        table = np.zeros((len(lengths), max(lengths, default=1)), np.int32)
        table[np.arange(table.shape[1]) < np.array(lengths, int)[:, None]] = np.add(symbols, FIRST_WORD)
        self._trie, self._owners = Trie.of(table, len(words)), np.array(owners, np.int32)
        self._conditions = conditions
        lookups = [word.lookup() for word in words]
        terms, patterns, forms = (
            [(text, test) for test, lookup in enumerate(lookups, FIRST_WORD) for text in lookup[field]]
            for field in range(3)
        )
        self._terms, self._term_tests = (
            tuple(text for text, _ in terms),
            np.array([t for _, t in terms], np.int32),
        )
        self._patterns = Patterns([text for text, _ in patterns + forms])
        self._pattern_tests = np.array([test for _, test in patterns + forms], np.int32)
        self._first_form = len(patterns)
        self._tables: WeakKeyDictionary[Vocabulary, tuple[Ids, Ids]] = WeakKeyDictionary()

    def __reduce__(self) -> tuple[Any, ...]:
        # A pickled model takes no document's words along.
        return Finder, (self._conditions,)

    def __len__(self) -> int:
        return len(self._owners)

    def tests_by_form(self, index: TextIndex) -> tuple[Ids, Ids]:
        """A CSR table of the tests that each form passes."""
        vocabulary = index.vocabulary
        if vocabulary not in self._tables:
            terms = index.term_ids_of(self._terms).astype(np.int32)
            forms, places = vocabulary.forms_of_terms(terms)
            tests = self._term_tests[places]
            if len(self._pattern_tests):
                more, patterns = vocabulary.forms_matching(self._patterns, self._first_form)
                forms, tests = np.r_[forms, more], np.r_[tests, self._pattern_tests[patterns]]
            pairs = distinct(forms.astype(np.int64) << 32 | tests)
            starts = np.r_[0, np.bincount(pairs >> 32, minlength=len(index.form_terms)).cumsum()]
            self._tables[vocabulary] = starts.astype(np.int32), pairs.astype(np.int32)
        return self._tables[vocabulary]

    def find(self, index: TextIndex, start: int, stop: int, each_place: bool) -> NDArray[np.int64]:
        """Three rows, in the text's order. For `each_place`: the condition, its first and its last token.
        Otherwise: the condition, the document counted from `start`, and the number of places in it."""
        bounds = index.token_starts[start : stop + 1]
        room = int(bounds[-1] - bounds[0]) + 1024 if len(self) else 0
        while len(self):
            out = np.empty((3, room), np.int64)
            text = bounds, index.tokens, *self.tests_by_form(index)
            found = _find(self._trie, self._owners, len(self._conditions), text, each_place, out)
            if found <= room:
                return out[:, :found]
            room *= 4
        return np.empty((3, 0), np.int64)


@kernel
def _find(trie: Any, owners: Any, size: int, text: Any, each_place: bool, out: Any) -> int:
    """Gives the number of columns filled, or more than `out` has if they are too few."""
    bounds, tokens, test_starts, tests = text
    keys, followers, first_entry, next_entry = trie
    one, roots = unsigned(1), unsigned(len(first_entry) - len(keys))
    # By condition: the token at which it last started, and the column of `out` that has that place.
    latest = np.full((size, 2), -1, np.int64)
    waiting = np.empty((len(keys) + 1, 2), np.uint64)
    found = 0
    for document in range(len(bounds) - 1):
        opening, end = bounds[document], unsigned(bounds[document + 1])
        for first in range(unsigned(opening), end):
            form = np.uint32(tokens[first])
            for test in range(unsigned(test_starts[form]), unsigned(test_starts[form + one])):
                node, last, depth = unsigned(tests[test]), first, 0
                while True:
                    entry = first_entry[node]
                    while entry >= 0:
                        owner = np.uint32(owners[np.uint32(entry)])
                        previous, column = latest[owner, 0], unsigned(latest[owner, 1])
                        latest[owner, 0] = first
                        if previous == np.int64(first):
                            if each_place:
                                out[2, column] = max(out[2, column], np.int64(last))
                        elif previous >= opening and not each_place:
                            out[2, column] += 1
                        elif found == out.shape[1]:
                            return found + 1
                        else:
                            out[0, found], latest[owner, 1] = owner, found
                            out[1, found] = np.int64(first) if each_place else document
                            out[2, found] = np.int64(last) if each_place else 1
                            found += 1
                        entry = next_entry[np.uint32(entry)]
                    if followers[node] and last + one < end:
                        following = np.uint32(tokens[last + one])
                        for step in range(test_starts[following], test_starts[following + one]):
                            symbol = unsigned(tests[step])
                            if followers[node] >> (symbol & unsigned(63)) & one:
                                slot = edge_slot(keys, node << unsigned(32) | symbol)
                                if keys[slot]:
                                    waiting[depth, 0], waiting[depth, 1] = roots + slot, last + one
                                    depth += 1
                    if not depth:
                        break
                    depth -= 1
                    node, last = waiting[depth, 0], waiting[depth, 1]
    return found
