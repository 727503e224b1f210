"""Working through many texts: in chunks, or on a sample."""

import heapq
from collections.abc import Iterable, Sequence
from itertools import pairwise
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from baca_gui.arrays import distinct

Starts = NDArray[np.int64]

CHUNK_CHARACTERS = 1 << 18  # Small enough for the processor's cache, and for a quick Cancel.


def joined_offsets(texts: Sequence[str]) -> Starts:
    """Where each text would start, and the last end, if each were followed by a line break."""
    if len(texts) == 1:  # In a tenth of the time.
        return np.array((0, len(texts[0]) + 1), np.int64)
    offsets = np.zeros(len(texts) + 1, np.int64)
    (np.fromiter(map(len, texts), np.int64, len(texts)) + 1).cumsum(out=offsets[1:])
    return offsets


def chunk_bounds(offsets: Starts, characters: int | None = None) -> list[tuple[int, int]]:
    """The first and the end row of each chunk. There is always one, and they are about equal."""
    total, rows = int(offsets[-1]), len(offsets) - 1
    chunks = total // (characters or CHUNK_CHARACTERS) + 1
    cuts = set(offsets.searchsorted(np.arange(1, chunks) * total // chunks).tolist())
    return list(pairwise([0, *sorted(cuts - {rows}), rows]))


def sample(texts: Sequence[str], size: int) -> list[str]:
    """Distinct texts, chosen by their content: the order of the rows makes no difference."""
    keys = np.fromiter((crc32(text[-24:].encode("utf-8", "replace"), len(text)) for text in texts), np.uint32)
    ordered = distinct(keys)
    rows: Iterable[int] = range(len(texts))
    if len(ordered) > size:
        rows = np.flatnonzero(keys < ordered[size]).tolist()
    return heapq.nsmallest(size, {texts[row] for row in rows})
