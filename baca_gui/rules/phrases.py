"""The compiled path for mined rules that need word order: phrases, shapes and negated words.

All of them stand in one trie, so a document is read once however many there are.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.kernels import kernel, unsigned
from baca_gui.rules.conditions import Condition, Negated, Phrase, Shape, Term
from baca_gui.rules.trie import FIRST_WORD, NEGATION, PADDING, Trie, edge_slot
from baca_gui.text.kinds import WordKind
from baca_gui.text.tags import INSIDE, NEGATED, SHAPE, shape_number

# Longer ones are evaluated as trees, so that one long quotation does not widen every row.
MAX_SYMBOLS = 6


class PhraseTable(NamedTuple):
    terms: tuple[str, ...]
    """Those that the symbols number, and perhaps more."""
    symbols: NDArray[np.int32]
    """A row for each rule. A rule that this path does not take has only padding."""

    @classmethod
    def of(cls, trees: Sequence[Condition], rows: Any, size: int) -> "PhraseTable":
        number: dict[str, int] = {}
        symbols, lengths = [], []
        for tree in trees:
            inner = tree.part if isinstance(tree, Negated) else tree
            own = [] if inner is tree else [NEGATION]
            for part in inner.parts if isinstance(inner, Phrase) else (inner,):
                if isinstance(part, Term):
                    own.append(number.setdefault(part.term, FIRST_WORD + len(number)))
                elif isinstance(part, Shape):
                    own.append(shape_number(part.name))
                else:
                    own = []
                    break
            own = own if len(own) <= MAX_SYMBOLS else []
            symbols += own
            lengths.append(len(own))
        table = np.zeros((size, max([1, *lengths])), np.int32)
        places, columns = np.nonzero(np.arange(table.shape[1]) < np.array(lengths, int)[:, None])
        table[rows[places], columns] = symbols
        return cls(tuple(number), table)

    def joined(self, other: "PhraseTable") -> "PhraseTable":
        terms = tuple(dict.fromkeys(self.terms + other.terms))
        number = dict(zip(terms, range(FIRST_WORD, FIRST_WORD + len(terms)), strict=True))
        renumbered = np.array([*range(FIRST_WORD), *map(number.__getitem__, other.terms)], np.int32)
        parts = self.symbols, renumbered[other.symbols]
        width = max(part.shape[1] for part in parts)
        table = np.concatenate([np.pad(part, ((0, 0), (0, width - part.shape[1]))) for part in parts])
        return PhraseTable(terms, table)


@kernel
def match_phrases(trie: Trie, text: Any, word_of: Any, done: int, found: int, out: Any, at: Any) -> Any:
    """From document `done` until `out` may have no room. Gives the next document and the number of matches.

    `word_of` numbers the terms as the symbols do, and its last item stands for all further terms.
    `at`, unless it is empty, gets the token at which each match first starts.
    """
    bounds, tokens, kinds, tags, form_terms = text
    keys, followers, first_rule, next_rule = trie
    documents, rules, counts = out
    one, roots = unsigned(1), unsigned(len(first_rule) - len(keys))
    last_match = np.full(len(next_rule), -1, np.int32)
    waiting = np.empty((2 * MAX_SYMBOLS + 3, 2), np.uint64)
    longest = 0
    for document in range(done, len(bounds) - 1):
        longest = max(longest, bounds[document + 1] - bounds[document])
    words, openings = np.empty(longest + 1, np.uint32), np.empty(longest + 1, np.uint32)
    wanted_tags = SHAPE | (NEGATED if followers[NEGATION] else 0)
    last_term = np.uint32(len(word_of) - 1)
    for document in range(done, len(bounds) - 1):
        start, size, opening = (
            unsigned(bounds[document]),
            unsigned(bounds[document + 1] - bounds[document]),
            found,
        )
        if found + len(next_rule) > len(rules):
            return document, found
        for place in range(size):
            word = (
                word_of[min(np.uint32(form_terms[np.uint32(tokens[start + place])]), last_term)] + FIRST_WORD
            )
            words[place] = PADDING if kinds[start + place] else word
        words[size] = PADDING
        # Most tokens start nothing. They are sieved out without a branch, which would often be mispredicted.
        count = unsigned(0)
        for place in range(size):
            node = unsigned(words[place])
            may_go_on = followers[node] >> (unsigned(words[place + one]) & unsigned(63)) & one
            special = (tags[start + place] & wanted_tags) | (
                tags[start + min(place + one, size - one)] & SHAPE
            )
            openings[count] = place
            count += may_go_on | unsigned((special != 0) | (first_rule[node] >= 0))
        for each in range(count):
            place = unsigned(openings[each])
            negated = tags[start + place] & wanted_tags & NEGATED
            # Node 0 stands before every phrase. A token can be both a word and the start of a shape.
            waiting[0, 0], waiting[0, 1] = 0, place
            waiting[1, 0], waiting[1, 1] = NEGATION, place
            depth = 2 if negated else 1
            while depth:
                depth -= 1
                node, token = waiting[depth, 0], waiting[depth, 1]
                rule = first_rule[node]
                while rule >= 0:
                    if last_match[rule] < opening:
                        last_match[rule] = found
                        documents[found], rules[found], counts[found] = document, rule, 0
                        if len(at):
                            at[found] = start + place
                        found += 1
                    counts[last_match[rule]] += counts[last_match[rule]] < 65_535
                    rule = next_rule[rule]
                if token >= size or (node and not followers[node]):
                    continue
                shape = tags[start + token] & SHAPE
                if shape and kinds[start + token] >= WordKind.NAME.value:
                    shape = 0
                for as_shape in range(1 + (shape > 0)):
                    symbol, after = unsigned(shape) if as_shape else unsigned(words[token]), token + one
                    while as_shape and after < size and tags[start + after] & INSIDE:
                        after += one
                    child = symbol
                    if node and symbol:
                        slot = edge_slot(keys, node << unsigned(32) | symbol)
                        child = roots + slot if keys[slot] else unsigned(0)
                    if child:
                        waiting[depth, 0], waiting[depth, 1] = child, after
                        depth += 1
    return len(bounds) - 1, found
