"""Rows of symbols in one trie, so that a document is read once however many phrases there are."""

from typing import Any, NamedTuple

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from baca_gui.kernels import kernel, unsigned
from baca_gui.text.scanner import MULTIPLIER
from baca_gui.text.tags import SHAPE

# A phrase is a row of symbols: a shape's number, the sign of negation, or a word's number plus FIRST_WORD.
PADDING, NEGATION, FIRST_WORD = 0, SHAPE + 1, SHAPE + 2


class Trie(NamedTuple):
    """A node below `len(first_rule) - len(keys)` is the symbol that starts a phrase; any other is a slot."""

    keys: NDArray[np.uint64]
    """A hash table of edges: the node, then the symbol, in 32 bits each."""
    followers: NDArray[np.uint64]
    """By node: a bit for each symbol that can come next, modulo 64. It spares most look-ups."""
    first_rule: NDArray[np.int32]
    next_rule: NDArray[np.int32]
    """By rule: another with the same symbols, or -1."""

    @classmethod
    def of(cls, symbols: NDArray[np.int32], words: int) -> "Trie":
        slots = 2 << (2 * int(np.count_nonzero(symbols[:, 1:]))).bit_length()
        nodes = FIRST_WORD + words + 1 + slots
        trie = cls(
            np.zeros(slots, np.uint64),
            np.zeros(nodes, np.uint64),
            np.full(nodes, -1, np.int32),
            np.empty(len(symbols), np.int32),
        )
        _insert(trie, symbols)
        return trie


@register_jitable(inline="always")
def home_slot(keys: Any, key: Any) -> Any:
    return ((key * MULTIPLIER) >> unsigned(32)) & unsigned(len(keys) - 1)


@register_jitable(inline="always")
def edge_slot(keys: Any, key: Any) -> Any:
    mask, slot = unsigned(len(keys) - 1), home_slot(keys, key)
    while keys[slot] and keys[slot] != key:
        slot = (slot + unsigned(1)) & mask
    return slot


@kernel
def child_of(keys: Any, roots: Any, node: Any, symbol: Any) -> Any:
    """0 if there is none."""
    if not (node and symbol):
        return symbol
    slot = edge_slot(keys, node << unsigned(32) | symbol)
    return roots + slot if keys[slot] else unsigned(0)


@kernel
def _insert(trie: Any, symbols: Any) -> None:
    roots = unsigned(len(trie.first_rule) - len(trie.keys))
    for rule in range(len(symbols)):
        node = unsigned(symbols[rule, 0])
        if not node:
            continue
        for place in range(1, symbols.shape[1]):
            symbol = unsigned(symbols[rule, place])
            if symbol:
                trie.followers[node] |= unsigned(1) << (symbol & unsigned(63))
                key = node << unsigned(32) | symbol
                slot = edge_slot(trie.keys, key)
                trie.keys[slot], node = key, roots + slot
        trie.next_rule[rule], trie.first_rule[node] = trie.first_rule[node], rule
