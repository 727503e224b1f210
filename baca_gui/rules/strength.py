"""How much a match is worth: more for a repeated word, less in a long document."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.index import TextIndex
from baca_gui.kernels import kernel

# By count. A table, because counts are 16 bits wide and logarithms are slow.
STRENGTH = 1 + np.log(np.arange(2**16).clip(min=1))


@kernel
def _squared_lengths(starts: Any, term_ids: Any, counts: Any, strength: Any, importance: Any) -> Any:
    lengths = np.empty(len(starts) - 1)
    for document in range(len(lengths)):
        total = 0.0
        for entry in range(starts[document], starts[document + 1]):
            value = strength[counts[entry]]
            if len(importance):
                value *= importance[term_ids[entry]]
            total += value * value
        lengths[document] = total
    return lengths


@dataclass(frozen=True)
class LengthFactor:
    """`scale / sqrt(floor + sum((importance * strength)²))` over a document's words."""

    scale: float = 5.0
    floor: float = 1.0
    importance: tuple[tuple[str, float], ...] | None = None
    """By term, and 0 for a term that is not listed. None means 1 for every word."""
    spellings: tuple[str, ...] = ()
    """Of those terms, so that their stems can be derived again."""

    def of(self, index: TextIndex) -> NDArray[np.float64]:
        importance = np.zeros(0 if self.importance is None else len(index.terms) + 1)
        for term, value in self.importance or ():
            importance[index.term_id(term)] = value
        squares = self.floor + _squared_lengths(
            index.starts, index.term_ids, index.counts, STRENGTH, importance
        )
        return self.scale / np.sqrt(np.where(squares > 0, squares, 1))
