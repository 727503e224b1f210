"""How much a match is worth: more for a repeated word, less in a long document."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.index import TextIndex
from baca_gui.kernels import kernel, unsigned

# By count. A table, because counts are 16 bits wide and logarithms are slow.
STRENGTH = 1 + np.log(np.arange(2**16).clip(min=1))


@kernel
def length_factors(
    starts: Any, term_ids: Any, counts: Any, strength: Any, importance: Any, scale: float, floor: float
) -> Any:
    """`importance` is by term, and its last item stands for all further terms. Empty means 1 for each."""
    factors = np.empty(len(starts) - 1)
    for document in range(len(factors)):
        total = 0.0
        for entry in range(unsigned(starts[document]), unsigned(starts[document + 1])):
            value = strength[counts[entry]]
            if len(importance):
                value *= importance[min(term_ids[entry], len(importance) - 1)]
            total += value * value
        factors[document] = scale / np.sqrt(floor + total if floor + total > 0 else 1.0)
    return factors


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
        importance = np.zeros(0 if self.importance is None else len(index.vocabulary.lexicon.terms) + 1)
        if self.importance:
            terms, values = zip(*self.importance, strict=True)
            importance[index.term_ids_of(terms)] = values
        table = index.starts, index.term_ids, index.counts
        return length_factors(*table, STRENGTH, importance, float(self.scale), float(self.floor))
