"""The original text and the other columns of an index's documents."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Columns = Mapping[str, Sequence[str]]


class Source(NamedTuple):
    """Some `rows` of lists that are shared, so that taking a part copies no text."""

    texts: Sequence[str]
    columns: Columns
    rows: NDArray[np.intp]

    def take(self, rows: NDArray[Any] | slice) -> "Source":
        return self._replace(rows=self.rows[rows])

    def copied(self) -> tuple[list[str], Columns]:
        rows = self.rows.tolist()
        columns = {name: [cells[row] for row in rows] for name, cells in self.columns.items()}
        return [self.texts[row] for row in rows], columns
