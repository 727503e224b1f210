"""Documents as references: looking up one that is known, and citing one."""

import re
import unicodedata
from collections.abc import Sequence
from urllib.parse import unquote

import numpy as np

from baca_gui.corpus import ris
from baca_gui.corpus.corpus import Corpus
from baca_gui.progress import SILENT, Progress
from baca_gui.project.browsing.searching import Query

MAX_FOUND = 50
# About a long title.
_OPENING_CHARACTERS = 300
# Web of Science calls it DI.
_DOI_COLUMNS = ("doi", "di")
_DOI = re.compile(r"\b10\.\d{4,9}/\S*[^\s.,;]")


def are_references(corpus: Corpus) -> bool:
    """Whether the documents came from a RIS or PubMed file."""
    return ris.RECORD_COLUMN in corpus.columns


def look_up(corpus: Corpus, typed: str, progress: Progress = SILENT) -> list[int]:
    """The unlabelled documents with this DOI, or with all these words in their text and columns.

    Punctuation is ignored, since each database prints a title in its own way. Titles that fit come first.
    """
    columns = [corpus.texts, *(cells for name, cells in corpus.columns.items() if name != ris.RECORD_COLUMN)]
    doi = _DOI.search(typed)
    words = doi[0] if doi else "".join(" " if unicodedata.category(c)[0] in "PS" else c for c in typed)
    if not (query := Query(words)):
        return []
    rows = [
        row for row in np.flatnonzero(query.found_in(columns, progress)).tolist() if not corpus.labels[row]
    ]
    if doi:
        # One DOI may be the beginning of another.
        return [row for row in rows if doi[0].lower() in _dois(columns, row)][:MAX_FOUND]

    def misfit(row: int) -> tuple[bool, int]:
        progress.check()
        own = title(corpus.texts[row])
        return not query.matches(own), len(own)

    return sorted(rows, key=misfit)[:MAX_FOUND]


def _dois(columns: Sequence[Sequence[str]], row: int) -> set[str]:
    return {each.lower() for cells in columns for each in _DOI.findall(cells[row])}


def dois(corpus: Corpus) -> list[str]:
    """Each record's own, in lower case, or "". One in its text may be that of a paper which it cites."""
    cells = next(
        (cells for name, cells in corpus.columns.items() if name.strip().lower() in _DOI_COLUMNS), ()
    )
    found = (_DOI.search(unquote(cell)) for cell in cells)
    return [each[0].lower() if each else "" for each in found] or [""] * len(corpus)


def title(text: str) -> str:
    return text.lstrip()[:_OPENING_CHARACTERS].partition("\n")[0]


def citation(corpus: Corpus, row: int) -> list[str]:
    """The first author, year, journal and DOI, as far as the file has them."""
    cells = {name.lower(): cells[row] for name, cells in corpus.columns.items()}
    first, _, others = cells.get("authors", "").partition(";")
    parts = [first + " et al." * bool(others), *(cells.get(name, "") for name in ("year", "journal", "doi"))]
    return [part for part in parts if part]
