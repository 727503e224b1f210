"""Records of one study: those with the same text, or the same DOI."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from baca_gui.corpus.corpus import Corpus
from baca_gui.project.screening.references import dois, title

# By judgement. All the abstracts of a conference can have one DOI, and reading only one would lose studies.
MIN_SHARED_TITLE = 0.8
_WORD = re.compile(r"[^\W_]+")


def originals_in(corpus: Corpus) -> NDArray[np.intp]:
    """For each row, the first of its copies with the most text. Near-duplicates may be different studies."""
    first: dict[str, int] = {}
    keys = (" ".join(text.casefold().split()) for text in corpus.texts)
    same_text = (first.setdefault(key, row) if key else row for row, key in enumerate(keys))
    originals = np.fromiter(same_text, np.intp, len(corpus))
    if not (pairs := list(_with_same_doi(corpus))):
        return originals
    rows, lengths = np.arange(len(corpus)), np.zeros(len(corpus), np.intp)
    lengths[list(first.values())] = list(map(len, first))
    links = np.r_[np.c_[rows, originals], pairs]
    graph = coo_array((np.ones(len(links), bool), tuple(links.T)), (len(rows), len(rows)))
    group = connected_components(graph, directed=False)[1]
    order = np.lexsort((-lengths, group))
    return np.asarray(order[np.unique(group[order], return_index=True)[1]][group], np.intp)


def _with_same_doi(corpus: Corpus) -> Iterator[tuple[int, int]]:
    holders: dict[str, list[int]] = {}
    for row, doi in enumerate(dois(corpus)):
        if doi:
            holders.setdefault(doi, []).append(row)
    for rows in holders.values():
        if len(rows) > 1:
            yield from _with_like_titles(corpus.texts, rows)


def _with_like_titles(texts: Sequence[str], rows: list[int]) -> Iterator[tuple[int, int]]:
    """A database may leave out a subtitle, so the shorter title is the measure."""
    studies: dict[int, set[str]] = {}
    for row in rows:
        words = set(_WORD.findall(title(texts[row]).casefold()))
        for other, known in studies.items():
            if len(words & known) >= MIN_SHARED_TITLE * max(1, min(len(words), len(known))):
                yield row, other
                break
        else:
            studies[row] = words
