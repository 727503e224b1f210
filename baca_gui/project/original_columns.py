"""A corpus's rows as its file had them."""

import re
from collections.abc import Sequence
from typing import Any

from baca_gui.corpus.corpus import Corpus

_ID = re.compile(
    r"(?i)(\b|_|(?-i:(?<=[a-z])(?=I)))(id|uuid|guid|key|no|nr|number|ref|reference|pmid|doi|file)\b"
)
_SAMPLE = 2_000


def original_columns(corpus: Corpus, rows: Sequence[int]) -> list[tuple[str, list[Any]]]:
    """All but the labels."""
    columns = dict(corpus.cells)
    if not columns.keys() >= set(corpus.text_columns):
        columns["text"] = corpus.texts
    return [(name, [cells[row] for row in rows]) for name, cells in columns.items()]


def id_column(corpus: Corpus) -> str | None:
    """The column by which the user's own system knows a row: named as an id, and different in each."""
    for name, cells in corpus.columns.items():
        some = cells[:_SAMPLE]
        if _ID.search(name) and len(set(filter(None, some))) > 0.9 * len(some):
            return name
    return None
