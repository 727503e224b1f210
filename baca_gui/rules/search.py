"""Finding documents with a rule's condition."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.index import TextIndex
from baca_gui.errors import BacaError
from baca_gui.progress import SILENT, Progress
from baca_gui.rules.conditions import Batch, Condition, Otherwise
from baca_gui.rules.marks import Passage
from baca_gui.rules.matching import match
from baca_gui.rules.rule_set import Flag, RuleSet
from baca_gui.text.batches import chunk_bounds, joined_offsets


class Search:
    """It finds what the condition would match as a written rule."""

    def __init__(self, condition: Condition, index: TextIndex) -> None:
        if isinstance(condition, Otherwise):
            raise BacaError('OTHERWISE depends on the other rules: to search for the word, type "otherwise".')
        self.condition, self._index = condition, index

    def rows(self, progress: Progress = SILENT) -> NDArray[np.intp]:
        """Ascending."""
        rule = RuleSet.from_expressions([""], 0, [self.condition], flags=Flag.WRITTEN)
        return np.sort(match(rule, self._index, progress).document).astype(np.intp)

    def starts(self, rows: NDArray[np.intp]) -> Iterator[int]:
        """For each of these matching documents, the code point at which a match first shows, or 0."""
        for start, end in chunk_bounds(np.r_[0, np.diff(self._index.token_starts)[rows].cumsum()]):
            index = self._index.take(rows[start:end])
            batch, texts = Batch([self.condition], index, 0, len(index)), index.source.copied()
            tokens = np.sort(self.condition.evidence(batch).first)
            shown, first = np.unique(batch.documents(tokens), return_index=True)
            words = index.analyzer.indexed(texts).words
            places = words.starts[words.wholes()[tokens[first]]] - joined_offsets(texts)[shown]
            by_word = dict(zip(shown.tolist(), places.tolist(), strict=True))
            for row in range(len(index)):
                if row in by_word:
                    yield by_word[row]
                else:
                    spans = self.condition.spans(Batch([self.condition], index, row, row + 1))
                    yield min(spans, default=(0, 0))[0]

    def spans(self, row: int, max_characters: int | None = None) -> list[tuple[int, int]]:
        """What made a document match, in code points of its text. In order; they may overlap."""
        index = self._index
        text = index.source.take(np.array([row])).copied()[0][:max_characters]
        passage = Passage(text, index.analyzer, index.columns.take([row]))
        return Batch([self.condition], passage.index, 0, 1).spans_of(self.condition)
