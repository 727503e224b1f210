"""The documents of the two trees, and the words that each may use."""

from dataclasses import dataclass, field, replace
from enum import Enum

import numpy as np

from baca_gui.corpus.index import TextIndex
from baca_gui.errors import BacaError
from baca_gui.learning.method import TrainingInput
from baca_gui.learning.tfp.method import TfpCandidates
from baca_gui.learning.tfp.negatives import find_negatives
from baca_gui.learning.tfp.paragraphs import Numbers, in_hash_order
from baca_gui.learning.tfp.pattern_words import supports
from baca_gui.learning.weighted.usable import Usable
from baca_gui.progress import Progress
from baca_gui.project.state import State
from baca_gui.settings.tfp import MAX_PARAGRAPH_LENGTH
from baca_gui.text.languages import number_words
from baca_gui.ui.pages.tree.layout import Mask
from baca_gui.ui.pages.tree.results import Outcomes

POSITIVE, NEGATIVE = 0, 1
INFORMATIVE_RATIO, DISTINCTIVE_RATIO = 2, 5
# With fewer distinctive words than this, the merely informative ones are drawn too.
_MIN_DISTINCTIVE = 15
# Documents a side: fewer cannot show that a word is commoner there, and more only cost time.
_MIN_TO_TELL, _MAX_TO_TELL = 10, 20_000
_DOCUMENTS_PER_SUPPORT = 100


class Mode(Enum):
    """The values are what the buttons say."""

    CLASS = "Whole class"
    MISTAKES = "Mistakes"
    PARAGRAPHS = "Paragraphs"


@dataclass(frozen=True, eq=False)
class Side:
    """The positive or the negative documents, and the words that their tree may use."""

    title: str
    label: str | None
    """The class that a rule from this side is for. The other classes together have none."""
    rows: Numbers
    """Training documents, as rows of the corpus."""
    allowed: Mask
    usual_support: int
    trouble: str
    """What to say if there are no rows."""
    opposite: Numbers = field(default_factory=lambda: np.empty(0, np.int64))
    """The documents that it is compared with."""
    telling: Mask | None = None
    """By term id: the allowed words that are clearly commoner here than there; None for few documents."""


def inputs_of(state: State) -> tuple[object, ...]:
    """All that `find_sides` reads, so that other edits leave the trees alone."""
    edits, settings = state.edits, state.settings
    words = edits.bans, edits.stop_words_added, edits.stop_words_removed
    negatives = settings.negatives, settings.positive_word_rate, settings.seed
    return state.dataset, words, negatives, settings.positive_support, settings.negative_support


def find_sides(
    state: State, name: str, against: str | None, mode: Mode, results: Outcomes | None, progress: Progress
) -> tuple[Side, Side]:
    """Only the mistakes need `results`."""
    inputs = TrainingInput.of(state.dataset.examples, state.settings, state.edits)
    positive, negative = _whole_sides(state, inputs, name, against, progress)
    positive, negative = replace(positive, opposite=negative.rows), replace(negative, opposite=positive.rows)
    can_tell = min(len(positive.rows), len(negative.rows)) >= _MIN_TO_TELL
    if results:
        given = results.chosen[:, state.classes.index(name)]
        missed = positive.rows[(results.judged & ~given)[positive.rows]]
        taken = negative.rows[given[negative.rows]]
        trouble = "Rules that were learnt without a document never made this mistake on it."
        positive = replace(positive, title=f"{name}, missed", rows=missed, trouble=trouble)
        negative = replace(negative, title=f"Wrongly given {name}", rows=taken, trouble=trouble)
    topical = None if mode == Mode.PARAGRAPHS else _topical_words(inputs)

    def finished(side: Side) -> Side:
        if topical is not None:
            support = max(
                2 if len(side.rows) > 1 else 1,
                min(len(side.rows), MAX_PARAGRAPH_LENGTH) // _DOCUMENTS_PER_SUPPORT,
            )
            side = replace(side, allowed=side.allowed & topical, usual_support=support)
        return replace(side, telling=_telling(state.dataset.index, side, mode)) if can_tell else side

    return finished(positive), finished(negative)


def _whole_sides(
    state: State, inputs: TrainingInput, name: str, against: str | None, progress: Progress
) -> tuple[Side, Side]:
    dataset = state.dataset
    if not name:
        whole, support = np.arange(len(state.corpus)), supports(dataset.index, state.settings)[0]
        every = Side("All documents", None, whole, inputs.allowed, support, "")
        return every, replace(
            every, title="No other side", rows=whole[:0], trouble="No document has a label yet."
        )
    positive_support, negative_support = supports(dataset.training.index, state.settings)
    truth, rows = dataset.training.truth, dataset.training_rows

    def side(title: str, label: str | None, chosen: Mask | Numbers, support: int, trouble: str = "") -> Side:
        allowed = inputs.allowed.copy()
        allowed[[term for term, number in inputs.class_bans if state.classes[number] == label]] = False
        whose = f'"{label}"' if label else "as another class"
        trouble = trouble or f"No training document is labelled {whose}: label some, or choose another class."
        return Side(title, label, rows[chosen], allowed, support, trouble)

    inside = truth[:, state.classes.index(name)]
    if dataset.positive:
        try:
            negatives, trouble = _negative_rows(state, inputs.allowed, progress), ""
        except BacaError as error:
            negatives, trouble = rows[:0], str(error)
        title = "Reliable negatives (RN)" if dataset.has_pool else "Negatives"
        other = side(title, state.classes[1], negatives, negative_support, trouble)
        return side(f"{name} (P)", name, inside, positive_support), other
    others = truth[:, state.classes.index(against)] if against else dataset.training.labelled & ~inside
    other = side(against or "The other classes", against, others, positive_support)
    return side(name, name, inside, positive_support), other


def _negative_rows(state: State, allowed: Mask, progress: Progress) -> Numbers:
    examples, mined = state.dataset.training, state.mined
    if mined and mined.serves(examples, state.settings, state.edits):
        candidates = mined.candidates
        if isinstance(candidates, TfpCandidates) and candidates.negatives:
            return candidates.negatives.rows
    return find_negatives(examples, state.settings, allowed, progress).rows


def _topical_words(inputs: TrainingInput) -> Mask:
    """By term id: those that are neither function words nor numbers, in digits or in letters."""
    index, topical = inputs.examples.index, Usable.of(inputs).alone
    numbers = index.analyzer.typed_words("\n".join(number_words(index.analyzer.language)))
    topical[[term for word in numbers if (term := index.term_id(word.term)) >= 0]] = False
    return topical & ~np.array([term[:1].isdigit() for term in index.terms], bool)


def _telling(index: TextIndex, side: Side, mode: Mode) -> Mask:
    own, others = (in_hash_order(index, rows)[:_MAX_TO_TELL] for rows in (side.rows, side.opposite))
    holders = index.take(own).document_frequency
    ours, theirs = holders / max(1, len(own)), index.take(others).document_frequency / len(others)
    distinctive = side.allowed & (ours >= DISTINCTIVE_RATIO * theirs)
    if mode != Mode.PARAGRAPHS and (holders[distinctive] >= side.usual_support).sum() >= _MIN_DISTINCTIVE:
        return np.asarray(distinctive)
    return np.asarray(side.allowed & (ours >= INFORMATIVE_RATIO * theirs))
