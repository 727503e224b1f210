"""The compiled path for mined rules that need word order: phrases, shapes and negated words.

All of them stand in one trie, so a document is read once however many there are.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.kernels import kernel, unsigned
from baca_gui.rules.conditions import Condition, Negated, Phrase, Shape, Term
from baca_gui.rules.trie import FIRST_WORD, NEGATION, PADDING, Trie, child_of, home_slot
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
    sure = np.empty(longest + 1, np.uint32)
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
        possible = unsigned(0)
        for place in range(size):
            node = unsigned(words[place])
            may_go_on = followers[node] >> (unsigned(words[place + one]) & unsigned(63)) & one
            special = (tags[start + place] & wanted_tags) | (
                tags[start + min(place + one, size - one)] & SHAPE
            )
            sure[possible] = 1 if (special != 0) | (first_rule[node] >= 0) else 0
            openings[possible] = place
            possible += may_go_on | unsigned(sure[possible])
        # Any word may follow a common one, so the pair itself is the second sieve.
        count = unsigned(0)
        for each in range(possible):
            place = unsigned(openings[each])
            slot = home_slot(keys, unsigned(words[place]) << unsigned(32) | unsigned(words[place + one]))
            openings[count] = place
            count += unsigned(1 if sure[each] | keys[slot] else 0)
        for each in range(count):
            place = unsigned(openings[each])
            # Node 0 stands before every phrase. Words are followed first, and the other ways wait: a token
            # can also be negated, or the start of a shape.
            node, token = unsigned(0), place
            waiting[0, 0], waiting[0, 1] = NEGATION, place
            depth = unsigned(1 if tags[start + place] & wanted_tags & NEGATED else 0)
            if not tags[start + place] & SHAPE:
                node, token = unsigned(words[place]), place + unsigned(1 if words[place] else 0)
            while True:
                rule = first_rule[node]
                while rule >= 0:
                    own = np.uint32(rule)
                    if last_match[own] < opening:
                        last_match[own], new = found, unsigned(found)
                        documents[new], rules[new], counts[new] = document, rule, 1
                        if len(at):
                            at[new] = start + place
                        found += 1
                    elif counts[last_match[own]] < 65_535:
                        counts[last_match[own]] += 1
                    rule = next_rule[own]
                child = unsigned(0)
                if token < size and (followers[node] or not node):
                    shape = tags[start + token] & SHAPE
                    if shape and kinds[start + token] < WordKind.NAME.value:
                        after = token + one
                        while after < size and tags[start + after] & INSIDE:
                            after += one
                        waiting[depth, 0], waiting[depth, 1] = (
                            child_of(keys, roots, node, unsigned(shape)),
                            after,
                        )
                        depth += unsigned(1 if waiting[depth, 0] else 0)
                    child = child_of(keys, roots, node, unsigned(words[token]))
                if child:
                    node, token = child, token + one
                elif depth:
                    depth -= one
                    node, token = waiting[depth, 0], waiting[depth, 1]
                else:
                    break
    return len(bounds) - 1, found
