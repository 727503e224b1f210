"""FP-growth, strongest pattern first: one long document can hold more patterns than could ever be listed."""

from heapq import heappop, heappush
from typing import NamedTuple

import numpy as np

from baca_gui.learning.tfp.paragraphs import Numbers
from baca_gui.learning.tfp.tree import Tree
from baca_gui.progress import SILENT, Progress

MAX_PATTERN_WORDS = 4


class Pattern(NamedTuple):
    terms: tuple[int, ...]
    """In tree order."""
    support: int
    """The occurrences of the last word, in the paragraph's documents that hold all the words."""
    documents: int


def strongest_patterns(
    tree: Tree, most: int = 200, max_words: int = MAX_PATTERN_WORDS, progress: Progress = SILENT
) -> list[Pattern]:
    """By support, then shortest first. A conditional tree's patterns end in its given words.

    Putting an earlier word in front of a pattern never raises its support. So the next strongest pattern
    always extends one that is listed already, and the work grows with `most`, not with all that exist.
    """
    paragraph = tree.paragraph
    found: list[Pattern] = []
    # Minus the support, the length, the words, and the last word's entries before the first was added.
    waiting: list[tuple[int, int, tuple[int, ...], Numbers]] = []

    def offer(supports: Numbers, suffix: tuple[int, ...], holders: Numbers, room: int) -> None:
        frequent = np.flatnonzero(supports >= paragraph.min_support)
        for word in frequent[np.argsort(-supports[frequent], kind="stable")[:room]].tolist():
            heappush(waiting, (-int(supports[word]), len(suffix), (word, *suffix), holders))

    if len(tree.given) < max_words:
        offer(paragraph.occurrences, (), np.empty(0, np.int64), len(paragraph.terms))
    while waiting and len(found) < most:
        progress.report("Listing patterns", len(found) / most)
        weakness, extended, words, holders = heappop(waiting)
        holders = paragraph.also_holding(holders, words[0]) if extended else paragraph.entries_of(words[0])
        if extended or tree.given:
            terms = (*paragraph.terms[list(words)].tolist(), *tree.given)
            found.append(Pattern(terms, -weakness, len(holders)))
        if len(words) + len(tree.given) < max_words:
            entries, owners = paragraph.earlier(words[0], holders)
            supports = np.bincount(paragraph.words[entries], paragraph.counts[holders][owners])
            offer(supports.astype(np.int64), words, holders, most - len(found))
    return found
