"""The slow part, for the worker: one side's tree and patterns."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from baca_gui.learning.tfp.paragraphs import paragraphs
from baca_gui.learning.tfp.patterns import Pattern, strongest_patterns
from baca_gui.learning.tfp.tree import ROOT, Tree
from baca_gui.progress import Progress
from baca_gui.project.state import State
from baca_gui.settings.tfp import MAX_PARAGRAPH_LENGTH
from baca_gui.ui.pages.tree.layout import Layout, below
from baca_gui.ui.pages.tree.overview import overview
from baca_gui.ui.pages.tree.sides import Mode, Side

STAGE = "Growing the tree"


class ParagraphChoice(NamedTuple):
    """Which paragraph, counted from 0. A support of 0 stands for each side's usual one."""

    paragraph: int
    length: int
    support: int
    telling: bool


@dataclass(frozen=True, eq=False)
class BuiltTree:
    side: Side
    mode: Mode
    paragraph: int
    paragraphs: int
    telling: bool | None
    """Whether only telling words were taken; None if there are too few documents to tell."""
    tree: Tree
    words: list[str]
    """The header table's spellings."""
    patterns: list[Pattern]
    shares: list[float]
    """By pattern: how much of the paragraph holds it."""
    opposite_shares: list[float]
    """The same in the other side's paragraph."""

    @property
    def unit(self) -> str:
        """What its nodes count."""
        return "occurrence" if self.mode == Mode.PARAGRAPHS else "document"

    @property
    def place(self) -> str:
        return "this paragraph" if self.mode == Mode.PARAGRAPHS else "these documents"

    @property
    def way_out(self) -> str:
        return "lower the support" + (
            ", or make the paragraph longer." if self.mode == Mode.PARAGRAPHS else "."
        )

    def draws_like(self, other: "BuiltTree") -> bool:
        ours, theirs = self.tree, other.tree
        return (self.mode, self.words) == (other.mode, other.words) and all(
            np.array_equal(getattr(ours, name), getattr(theirs, name))
            for name in ("rows", "parent", "term", "count", "given")
        )


def build_tree(
    state: State,
    side: Side,
    mode: Mode,
    choice: ParagraphChoice,
    given: tuple[int, ...],
    progress: Progress,
) -> BuiltTree:
    """`given` are the terms of a conditional tree, in the order in which they were chosen."""
    progress.report(STAGE)
    index, length = state.dataset.index, choice.length
    if mode != Mode.PARAGRAPHS:
        # Each document counts once. Of a very large class, the first paragraph is a random sample.
        index, length = (
            replace(index, counts=np.broadcast_to(np.uint16(1), index.counts.shape)),
            MAX_PARAGRAPH_LENGTH,
        )
    ours, theirs = (paragraphs(index, each, length) or [each] for each in (side.rows, side.opposite))
    number = min(choice.paragraph, len(ours) - 1)
    rows, opposite_rows = ours[number], theirs[min(choice.paragraph, len(theirs) - 1)]
    words = side.telling if choice.telling and side.telling is not None else side.allowed
    tree = Tree.build(index, rows, choice.support or side.usual_support, words)
    for term in given:
        tree = tree.conditional(term)
    patterns = strongest_patterns(tree, progress=progress)
    used = np.zeros(len(side.allowed), bool)
    used[[term for pattern in patterns for term in pattern.terms]] = True
    opposite = Tree.build(index, opposite_rows, 1, used)
    holders = [len(opposite.pattern_rows(pattern.terms)) for pattern in patterns]
    _prepare(tree)
    return BuiltTree(
        side,
        mode,
        number,
        len(ours),
        None if side.telling is None else choice.telling,
        tree,
        list(map(index.spelling, tree.header_terms.tolist())),
        patterns,
        [pattern.documents / len(rows) for pattern in patterns],
        [each / len(opposite_rows) if len(opposite_rows) else np.nan for each in holders],
    )


def _prepare(tree: Tree) -> None:
    """Sorts the children and compiles the drawing's kernels here, so that the window need not."""
    tree.children(ROOT)
    layout = Layout.of(tree, ~below(tree, ROOT), lambda words, _: np.ones(len(words)))
    overview(layout, layout.x, layout.x, layout.width, 1.0, np.zeros(len(layout), np.uint8), (1, 1))
