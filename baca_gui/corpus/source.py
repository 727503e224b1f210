"""The original text of an index's documents."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

_MAX_REMEMBERED = 64  # Tests, of a byte a document each.


class DocumentSource(NamedTuple):
    """Some `rows` of a list that is shared, so that taking a part copies no text."""

    texts: Sequence[str]
    rows: NDArray[np.intp]
    results: dict[Hashable, NDArray[np.int8]]

    def take(self, rows: NDArray[Any] | slice) -> "DocumentSource":
        return self._replace(rows=self.rows[rows])

    def copied(self) -> list[str]:
        return list(map(self.texts.__getitem__, self.rows.tolist()))

    def passing(self, name: Hashable, test: Callable[[list[str]], Sequence[bool]]) -> NDArray[np.bool_]:
        """Remembered by `name`, since a preview and every refit ask again about the same documents."""
        if len(self.results) > _MAX_REMEMBERED:
            self.results.clear()
        results = self.results.setdefault(name, np.full(len(self.texts), -1, np.int8))
        untested = self.take(results[self.rows] < 0)
        results[untested.rows] = test(untested.copied())
        return results[self.rows] > 0
