"""The labels that a measurement gave, kept so that its documents can be listed as they were counted."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from baca_gui.evaluation.metrics import rightly_labelled


@dataclass(frozen=True, eq=False)
class PackedPredictions:
    rows: NDArray[np.intp]
    """A document may be judged more than once."""
    right: NDArray[np.bool_]
    classes: tuple[str, ...]
    packed: NDArray[np.uint8]
    """Documents by classes, a bit each: a search keeps dozens of these."""

    @classmethod
    def of(
        cls,
        rows: NDArray[np.intp],
        classes: tuple[str, ...],
        truth: NDArray[np.bool_],
        chosen: NDArray[np.bool_],
    ) -> "PackedPredictions":
        return cls(rows, rightly_labelled(truth, chosen), classes, np.packbits(chosen, axis=1))

    def among(self, rows: NDArray[np.intp]) -> "PackedPredictions":
        """For a measurement on these rows of a corpus: with the corpus's own row numbers."""
        return replace(self, rows=rows[self.rows])

    @property
    def wrong_rows(self) -> NDArray[np.intp]:
        return np.unique(self.rows[~self.right])

    def answers(self, rows: NDArray[np.intp]) -> tuple[list[tuple[str, ...]], NDArray[np.bool_]]:
        """The labels given to these documents, and whether they were right. Of several, a wrong answer."""
        order = np.lexsort((self.right, self.rows))
        places = order[np.searchsorted(self.rows[order], rows)]
        given = [bits.tobytes() for bits in self.packed[places]]
        names = {bits: self._names(bits) for bits in set(given)}
        return [names[bits] for bits in given], self.right[places]

    def _names(self, bits: bytes) -> tuple[str, ...]:
        return tuple(
            self.classes[label] for label in np.flatnonzero(np.unpackbits(np.frombuffer(bits, np.uint8)))
        )
