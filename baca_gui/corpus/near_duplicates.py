"""Groups of documents that say the same: with another ticket number, with "Re:", or quoted in a reply.

1. Texts with the same words, apart from numbers and reply prefixes, count as one text.
2. A shingle (a run of words) that very many texts hold is boilerplate, and counts neither for nor against.
3. Each text files a few of its other shingles as anchors, and is compared with the texts that hold one.
4. Texts that mostly stand in another are linked. The longer the match, the larger the group that it may
   form, so that texts written to one template do not form a chain.

Time and memory are linear, and the order of the rows changes nothing.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus import shingles
from baca_gui.corpus.fingerprints import term_hashes
from baca_gui.corpus.index import TextIndex
from baca_gui.kernels import kernel
from baca_gui.progress import SILENT, Progress
from baca_gui.text.analyzer import Analyzer
from baca_gui.text.characters import encode
from baca_gui.threads import map_threads

Groups = NDArray[np.uint64]

_REPLY_PREFIXES = "re", "fw", "fwd", "aw", "wg", "sv", "rv", "rt"
_TEXTS_AT_ONCE, _WORDS_AT_ONCE = 2_000, 200_000
# Of the table that counts shingles. It is larger only where shingles would otherwise pass for boilerplate.
_MAX_SLOTS = 1 << 23
_known: WeakKeyDictionary[TextIndex, Groups] = WeakKeyDictionary()
_numbered: WeakKeyDictionary[TextIndex, NDArray[np.intp]] = WeakKeyDictionary()


def groups(index: TextIndex) -> Groups:
    """A number for each document, equal for near-duplicates. It depends on words, not on rows."""
    if index not in _known:
        _known[index] = _computed(index)
    return _known[index]


def with_near_duplicates(index: TextIndex, rows: NDArray[np.intp] | NDArray[np.bool_]) -> NDArray[np.bool_]:
    """By document: whether it is one of these rows, or a near-duplicate of one."""
    if index not in _numbered:
        _numbered[index] = np.unique(groups(index), return_inverse=True)[1]
    numbers, wanted = _numbered[index], np.zeros(len(index), bool)
    wanted[numbers[rows]] = True
    return wanted[numbers]


def independent_share(group: Groups) -> float:
    """Kish's effective sample size, as a share: three copies of a text are no more evidence than one."""
    sizes = np.unique(group, return_counts=True)[1]
    return float(len(group) / (sizes**2).sum()) if len(group) else 1.0


def near_duplicates(
    texts: Sequence[str], known: Sequence[str], analyzer: Analyzer, progress: Progress = SILENT
) -> NDArray[np.bool_]:
    """Which of the texts have a near-duplicate among the known ones."""
    found = groups(TextIndex.build([*texts, *known], analyzer, progress))
    return np.isin(found[: len(texts)], found[len(texts) :])


def max_copies(texts: int) -> int:
    """A passage shared by more different texts than this is boilerplate, not a sign of copying."""
    return max(4, min(20, texts // 5), texts // 100)


def _computed(index: TextIndex) -> Groups:
    # In the order that the kernels take them.
    words = *index.plain_tokens(), term_hashes(index)[index.form_terms], _skipped(index)[index.form_terms]
    keys, orders, lengths = shingles.text_keys(words)
    # One document stands for all that have its key. Word order, not the row, decides which.
    order = np.lexsort((orders, keys))
    keys, first, text_of = np.unique(keys[order], return_index=True, return_inverse=True)
    rows = order[first]
    most, sizes = max_copies(len(rows)), lengths[rows]

    total = int(sizes.sum())
    slots = max(min(64 * total // most, 8 * total, _MAX_SLOTS), 8 * total // most)
    counts = np.zeros(_table_size(slots), np.min_scalar_type(most + 1))
    shingles.count(words, rows, most + 1, counts)
    common = np.packbits(counts > most, bitorder="little")
    del counts
    anchors = np.zeros(_table_size(2 * shingles.ANCHORS * len(rows)), np.uint64)
    holders = np.zeros(len(anchors), np.int32)
    own = shingles.file_anchors(words, rows, common, anchors, holders)
    filed = anchors, holders, shingles.sieve_of(anchors)

    def links_among(bounds: tuple[int, int]) -> NDArray[np.int64]:
        return shingles.links(words, rows, common, filed, own, *bounds)

    cuts = {*range(0, len(rows), _TEXTS_AT_ONCE), len(rows)}
    cuts.update(sizes.cumsum().searchsorted(range(0, total, _WORDS_AT_ONCE)).tolist())
    links = np.concatenate(
        [np.empty((0, 3), np.int64), *map_threads(links_among, list(pairwise(sorted(cuts))))]
    )
    roots = np.arange(len(rows))
    _join(links[np.argsort(-links[:, 2], kind="stable")], most, roots, np.ones_like(roots))
    found = np.empty(len(index), np.uint64)
    found[order] = keys[roots][text_of]
    return found


def _skipped(index: TextIndex) -> NDArray[np.bool_]:
    """By term: whether it is a number, has three digits, or is a reply prefix."""
    codes = encode("\n" + index.vocabulary.lexicon.terms.lines)
    breaks = np.flatnonzero(codes == ord("\n"))
    digits = np.diff(np.flatnonzero(np.char.isdecimal(codes.view("U1"))).searchsorted(breaks))
    skipped = np.append(digits >= (np.diff(breaks) - 1).clip(1, 3), False)
    skipped[list(map(index.term_id, _REPLY_PREFIXES))] = True
    return skipped


def _table_size(at_least: int) -> int:
    return 1 << max(10, int(at_least).bit_length())


@kernel
def _join(links: Any, most: int, parent: Any, size: Any) -> None:
    """Union-find: `parent` gets each group's first text. Links are (text, text, words), the longest
    first."""
    for link in range(len(links)):
        one, other, words = links[link, 0], links[link, 1], links[link, 2]
        while parent[one] != one:
            parent[one] = parent[parent[one]]
            one = parent[one]
        while parent[other] != other:
            parent[other] = parent[parent[other]]
            other = parent[other]
        if one != other and size[one] + size[other] <= min(most, words * words // 6):
            parent[max(one, other)] = min(one, other)
            size[min(one, other)] = size[one] + size[other]
    for text in range(len(parent)):
        parent[text] = parent[parent[text]]
