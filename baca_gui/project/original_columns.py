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
    """All but the labels. Texts that did not come from these columns, as a second file's may not, follow."""
    columns = {name: [cells[row] for row in rows] for name, cells in corpus.cells.items()}
    parts = [columns[name] for name in corpus.text_columns if name in columns]
    rest = ["" if any(part[place] for part in parts) else corpus.texts[row] for place, row in enumerate(rows)]
    return [*columns.items(), ("text", rest)] if any(rest) else list(columns.items())


def id_column(corpus: Corpus) -> str | None:
    """The column by which the user's own system knows a row: named as an id, and different in each."""
    for name, cells in corpus.columns.items():
        some = cells[:_SAMPLE]
        if _ID.search(name) and len(set(filter(None, some))) > 0.9 * len(some):
            return name
    return None
