"""The slow part, for the worker: each side's documents, and one paragraph's tree and patterns."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from baca_gui.corpus.index import TextIndex
from baca_gui.errors import BacaError
from baca_gui.learning.method import TrainingInput
from baca_gui.learning.tfp.method import TfpCandidates
from baca_gui.learning.tfp.negatives import find_negatives
from baca_gui.learning.tfp.paragraphs import Numbers, in_hash_order, paragraphs
from baca_gui.learning.tfp.pattern_words import supports
from baca_gui.learning.tfp.patterns import Pattern, strongest_patterns
from baca_gui.learning.tfp.tree import ROOT, Tree
from baca_gui.progress import Progress
from baca_gui.project.state import State
from baca_gui.ui.pages.tree.layout import Layout, Mask, below
from baca_gui.ui.pages.tree.overview import overview

POSITIVE, NEGATIVE = 0, 1
STAGE = "Growing the tree"
INFORMATIVE_RATIO = 2
# Documents a side: fewer cannot show that a word is commoner there, and more only cost time.
_MIN_TO_TELL, _MAX_TO_TELL = 10, 20_000


@dataclass(frozen=True, eq=False)
class Side:
    """The positive or the negative documents, and the words that their tree may use."""

    title: str
    label: str | None
    """The class that a rule from this side is for. The other classes together have none."""
    rows: Numbers
    """Training documents, as rows of the corpus."""
    allowed: Mask
    telling: Mask
    """By term id: the allowed words that are clearly commoner here than on the other side."""
    usual_support: int
    trouble: str
    """What to say if there are no rows."""


class ParagraphChoice(NamedTuple):
    """Which paragraph, counted from 0. A support of 0 stands for each side's usual one."""

    paragraph: int
    length: int
    support: int
    telling: bool


@dataclass(frozen=True, eq=False)
class BuiltTree:
    side: Side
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

    def draws_like(self, other: "BuiltTree") -> bool:
        ours, theirs = self.tree, other.tree
        return self.words == other.words and all(
            np.array_equal(getattr(ours, name), getattr(theirs, name))
            for name in ("rows", "parent", "term", "count", "given")
        )


def inputs_of(state: State) -> tuple[object, ...]:
    """All that `find_sides` reads, so that other edits leave the trees alone."""
    edits, settings = state.edits, state.settings
    words = edits.bans, edits.stop_words_added, edits.stop_words_removed
    negatives = settings.negatives, settings.positive_word_rate, settings.seed
    return state.dataset, words, negatives, settings.positive_support, settings.negative_support


def find_sides(state: State, name: str, against: str | None, progress: Progress) -> tuple[Side, Side]:
    dataset = state.dataset
    inputs = TrainingInput.of(dataset.examples, state.settings, state.edits)
    positive_support, negative_support = supports(dataset.training.index, state.settings)
    truth, rows = dataset.training.truth, dataset.training_rows

    def side(title: str, label: str | None, chosen: Mask | Numbers, support: int, trouble: str = "") -> Side:
        allowed = inputs.allowed.copy()
        allowed[[term for term, number in inputs.class_bans if state.classes[number] == label]] = False
        whose = f'"{label}"' if label else "as another class"
        trouble = trouble or f"No training document is labelled {whose}: label some, or choose another class."
        return Side(title, label, rows[chosen], allowed, allowed, support, trouble)

    inside = truth[:, state.classes.index(name)]
    if dataset.positive:
        try:
            negatives, trouble = _negative_rows(state, inputs.allowed, progress), ""
        except BacaError as error:
            negatives, trouble = rows[:0], str(error)
        title = "Reliable negatives (RN)" if dataset.has_pool else "Negatives"
        other = side(title, state.classes[1], negatives, negative_support, trouble)
        return _contrasted(dataset.index, side(f"{name} (P)", name, inside, positive_support), other)
    others = truth[:, state.classes.index(against)] if against else dataset.training.labelled & ~inside
    other = side(against or "The other classes", against, others, positive_support)
    return _contrasted(dataset.index, side(name, name, inside, positive_support), other)


def _can_tell(sides: tuple[Side, Side]) -> bool:
    """Among a handful of documents, that a word is commoner on one side means nothing."""
    return min(len(each.rows) for each in sides) >= _MIN_TO_TELL


def _contrasted(index: TextIndex, *sides: Side) -> tuple[Side, Side]:
    samples = (in_hash_order(index, each.rows)[:_MAX_TO_TELL] for each in sides)
    ours, theirs = (index.take(rows).document_frequency / max(1, len(rows)) for rows in samples)
    return (
        replace(sides[0], telling=sides[0].allowed & (ours >= INFORMATIVE_RATIO * theirs)),
        replace(sides[1], telling=sides[1].allowed & (theirs >= INFORMATIVE_RATIO * ours)),
    )


def _negative_rows(state: State, allowed: Mask, progress: Progress) -> Numbers:
    examples, mined = state.dataset.training, state.mined
    if mined and mined.serves(examples, state.settings, state.edits):
        candidates = mined.candidates
        if isinstance(candidates, TfpCandidates) and candidates.negatives:
            return candidates.negatives.rows
    return find_negatives(examples, state.settings, allowed, progress).rows


def build_tree(
    state: State,
    sides: tuple[Side, Side],
    which: int,
    choice: ParagraphChoice,
    given: tuple[int, ...],
    progress: Progress,
) -> BuiltTree:
    """`given` are the terms of a conditional tree, in the order in which they were chosen."""
    progress.report(STAGE)
    index, side = state.dataset.index, sides[which]
    ours, theirs = (
        paragraphs(index, each.rows, choice.length) or [each.rows] for each in (side, sides[1 - which])
    )
    number = min(choice.paragraph, len(ours) - 1)
    rows, opposite_rows = ours[number], theirs[min(choice.paragraph, len(theirs) - 1)]
    telling = choice.telling and _can_tell(sides)
    tree = Tree.build(
        index, rows, choice.support or side.usual_support, side.telling if telling else side.allowed
    )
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
        number,
        len(ours),
        telling if _can_tell(sides) else None,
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
