"""Documents as arrays of word ids."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from baca_gui.arrays import stretches
from baca_gui.corpus.column_table import Cells, ColumnTable
from baca_gui.corpus.indexing import Indexer, all_terms
from baca_gui.corpus.source import DocumentSource
from baca_gui.corpus.vocabulary import Vocabulary
from baca_gui.progress import SILENT, Progress
from baca_gui.text.analyzer import Analyzer
from baca_gui.text.batches import Starts
from baca_gui.text.kinds import Kinds, KindSets
from baca_gui.text.numbering import Ids
from baca_gui.text.tags import Tags
from baca_gui.text.wildcards import Patterns

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

_COUNTING_STEP = 1 << 22


@dataclass(frozen=True, eq=False, repr=False)
class TextIndex:
    """Documents as arrays of word ids. Ids are arbitrary, and some terms may occur in no document."""

    analyzer: Analyzer
    vocabulary: Vocabulary
    tokens: Ids
    """The form id of every word of every document, in order."""
    token_starts: Starts
    starts: Starts
    """With `term_ids` and `counts`, a CSR table of documents by terms. Rows are not sorted.

    It counts only plain words, so what learns from it learns nothing private."""
    term_ids: Ids
    counts: NDArray[np.uint16]
    kinds: Kinds
    """What each of `tokens` is part of."""
    tags: Tags
    """The shapes and negations among `tokens`."""
    ignored: KindSets
    """For each document, the kinds of text that were ignored in it."""
    source: DocumentSource
    columns: ColumnTable

    @classmethod
    def build(
        cls,
        texts: Sequence[str],
        analyzer: Analyzer,
        progress: Progress = SILENT,
        columns: Cells | ColumnTable | None = None,
    ) -> "TextIndex":
        indexer = Indexer(texts, analyzer, progress)
        indexer.run()
        return cls(
            analyzer,
            Vocabulary(indexer.lexicon, np.frombuffer(indexer.occurrences, np.int64)),
            np.frombuffer(indexer.tokens, np.int32),
            indexer.token_starts,
            indexer.starts,
            np.frombuffer(indexer.term_ids, np.int32),
            np.frombuffer(indexer.counts, np.uint16),
            np.frombuffer(indexer.kinds, np.uint8),
            np.frombuffer(indexer.tags, np.uint8),
            indexer.ignored,
            DocumentSource(texts, np.arange(len(texts)), {}),
            columns if isinstance(columns, ColumnTable) else ColumnTable(columns, len(texts)),
        )

    def release(self) -> None:
        """Frees the memory of the index, which is built again when it is next used."""
        if not self.released:
            self.analyzer.memory.expect(len(self))
            for name in vars(self).keys() - {"analyzer", "source", "columns"}:
                del vars(self)[name]

    @property
    def released(self) -> bool:
        return "tokens" not in vars(self)

    def restore(self, progress: Progress = SILENT) -> None:
        if self.released:
            built = TextIndex.build(self.source.copied(), self.analyzer, progress, self.columns)
            vars(self).update(vars(built), source=self.source)

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            if name not in self.__dataclass_fields__ or "source" not in vars(self):
                raise AttributeError(name)
            self.restore()
            return vars(self)[name]

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def terms(self) -> Sequence[str]:
        return self.vocabulary.lexicon.terms.strings

    @property
    def forms(self) -> Sequence[str]:
        return self.vocabulary.lexicon.forms.strings

    @property
    def form_terms(self) -> Ids:
        return self.vocabulary.lexicon.form_terms

    def term_id(self, term: str) -> int:
        """-1 if the term is not known."""
        return self.vocabulary.lexicon.terms.number(term)

    def term_ids_of(self, terms: tuple[str, ...]) -> NDArray[np.intp]:
        """`term_id` of each. The array is shared, so it must not be changed."""
        return self.vocabulary.lexicon.terms.numbers(terms)

    def hashes_of(self, term_ids: NDArray[Any]) -> NDArray[np.uint64]:
        """Hashes of the terms' text, which are the same in every index."""
        return self.vocabulary.lexicon.terms.hashes(term_ids)

    def spelling(self, term_id: int) -> str:
        """The commonest way in which the term is written. Typed in a rule, it gives that term again."""
        return self.vocabulary.spelling(int(term_id))

    def form_spelling(self, form_id: int) -> str:
        """The commonest way in which this one form is written."""
        return self.vocabulary.spelling(int(self.form_terms[form_id]), int(form_id))

    def forms_with_prefix(self, prefix: str) -> Ids:
        """`prefix` is a form, as `Analyzer.typed_words` gives it."""
        return self.vocabulary.forms_matching(Patterns([f"{prefix}*"]), 0)[0]

    @cached_property
    def document_frequency(self) -> Ids:
        frequency = np.zeros(len(self.terms), np.int32)
        # In steps, because `bincount` makes a 64-bit copy of its input.
        for start in range(0, len(self.term_ids), _COUNTING_STEP):
            frequency += np.bincount(self.term_ids[start : start + _COUNTING_STEP], minlength=len(frequency))
        return frequency

    @cached_property
    def derived(self) -> dict[type, Any]:
        """What other code keeps about these documents, by its type. It is released with them."""
        return {}

    def plain_tokens(self) -> tuple[Ids, Starts]:
        """`tokens` and `token_starts` without the ignored words."""
        ignored = np.flatnonzero(self.kinds)
        if not len(ignored):
            return self.tokens, self.token_starts
        return self.tokens[self.kinds == 0], self.token_starts - ignored.searchsorted(self.token_starts)

    @property
    def as_written(self) -> "TextIndex":
        """As a written rule sees the documents: private words and short repeated lines count too."""
        return self._with_ignored_words or self

    @cached_property
    def _with_ignored_words(self) -> "TextIndex | None":
        if not self.kinds.any():
            return None
        starts, term_ids, counts = all_terms(self.tokens, self.token_starts, self.form_terms)
        return replace(self, starts=starts, term_ids=term_ids, counts=counts)

    def matrix(self) -> "csr_matrix":
        """The counts, documents by terms. A copy, because SciPy sorts rows in place."""
        from scipy.sparse import csr_matrix

        shape = len(self), len(self.terms)
        return csr_matrix((self.counts, self.term_ids, self.starts), shape, copy=True)

    def take(self, rows: ArrayLike) -> "TextIndex":
        """These documents, with the same ids and spellings."""
        rows = np.asarray(rows)
        if rows.dtype != bool:
            rows = rows.astype(np.intp)
        token_starts, tokens, kinds, tags = _take_rows(
            self.token_starts, rows, self.tokens, self.kinds, self.tags
        )
        starts, term_ids, counts = _take_rows(self.starts, rows, self.term_ids, self.counts)
        table = starts, term_ids, counts
        by_document = self.ignored[rows], self.source.take(rows), self.columns.take(rows)
        return TextIndex(
            self.analyzer, self.vocabulary, tokens, token_starts, *table, kinds, tags, *by_document
        )


def _take_rows(starts: Starts, rows: NDArray[Any], *columns: NDArray[Any]) -> list[NDArray[Any]]:
    """The new starts, then each column."""
    sources = starts[:-1][rows]
    return stretches(sources, starts[1:][rows] - sources, *columns)
