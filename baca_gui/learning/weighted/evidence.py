"""What counts alone say about a rule, and so how freely its weight may grow."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.examples import Examples
from baca_gui.learning.weighted.postings import Floats

MIN_EVIDENCE = 0.4
RIDGE = 2.0
# A Chinese word votes together with each of its characters, so each must be held back more.
RIDGE_BY_LANGUAGE = {"zh": 4.0}
# Evidence beyond this loosens the ridge no further. With many rivals, every rare word seems to have much.
MAX_EVIDENCE, MAX_EVIDENCE_POWER = 5.0, -0.2
# A mined word's weight is drawn towards this share of its evidence.
MINED_SHARE = 0.08
# Evidence from this many documents is half trusted.
FEW_HITS = 3
# Among the many sets of words some always look good by chance, so each further word stiffens the ridge.
RIDGE_PER_WORD, PHRASE_RIDGE = 5.0, 1.7
NEGATED_RIDGE = 4.0
# The expert's word counts for this many documents, and draws the weight towards this share of the evidence.
VOUCHED_DOCUMENTS, VOUCHED_SHARE = 3, 0.5
RARE_SUPPORT = 10


@dataclass(frozen=True, eq=False)
class Classes:
    member_starts: NDArray[np.int64]
    members: NDArray[np.uint32]
    shares: Floats
    """Of the text, not of the documents: a class of long documents holds every word more often."""
    documents: int
    rivals: bool
    """Whether a document has just one class."""
    ridge: float

    @classmethod
    def of(cls, examples: Examples) -> "Classes":
        count = len(examples.classes)
        rows, labels = np.divmod(np.flatnonzero(examples.truth), count)
        members = rows[np.argsort(labels.astype(np.min_scalar_type(count)), kind="stable")]
        starts = np.concatenate(([0], np.cumsum(np.bincount(labels, minlength=count))))
        lengths = np.diff(examples.index.starts)
        shares = np.bincount(labels, lengths[rows], count) / max(1, lengths.sum())
        ridge = RIDGE * RIDGE_BY_LANGUAGE.get(examples.index.analyzer.language, 1)
        return cls(starts, members.astype(np.uint32), shares, len(examples), not examples.multi_label, ridge)

    def __len__(self) -> int:
        return len(self.shares)

    @property
    def sizes(self) -> NDArray[np.int64]:
        return np.diff(self.member_starts)

    @property
    def two_rivals(self) -> bool:
        """Then a vote against one is just a vote for the other."""
        return self.rivals and int(np.count_nonzero(self.sizes)) <= 2

    def inside(self, label: int) -> NDArray[np.bool_]:
        inside = np.zeros(self.documents, bool)
        inside[self.members[self.member_starts[label] : self.member_starts[label + 1]]] = True
        return inside

    def evidence(self, labels: Any, hits: Any, supports: Any) -> Floats:
        """The smoothed log-ratio of a rule's rate inside its class to its rate outside."""
        sizes = self.shares * self.documents
        odds_against = (self.documents - sizes + 2) / (sizes + 2)
        return np.log((hits + 1) / (supports - hits + 1) * odds_against[labels])


def boost(supports: Any) -> Floats:
    """A rule's weight in the model, for each unit of its weight in the fit.

    A rare rule was chosen for its few training documents, and would explain them too well. Counting it
    for less in the fit leaves the common rules something to learn, and new documents depend on those.
    """
    return 1 + RARE_SUPPORT / (supports + RARE_SUPPORT)


def prior(
    classes: Classes, labels: Any, hits: Any, supports: Any, lengths: Any, written: Any
) -> tuple[Floats, Floats, Floats]:
    """Each rule's evidence, the stiffness of its ridge, and the weight towards which the ridge draws it.

    `lengths` counts the words of a word set, and is 0 for a phrase.
    """
    vouched = np.where(written, VOUCHED_DOCUMENTS, 0)
    evidence = classes.evidence(labels, hits + vouched, supports + vouched)
    doubt = np.where(evidence > 0, 1 + FEW_HITS / np.maximum(hits + vouched, 1), 1)
    rivals = max(2, int(np.count_nonzero(classes.sizes))) if classes.rivals else 2
    trusted = np.abs(evidence).clip(max=MAX_EVIDENCE * rivals**MAX_EVIDENCE_POWER)
    by_form = np.where(lengths, RIDGE_PER_WORD ** (lengths - 1.0), PHRASE_RIDGE)
    ridge = classes.ridge * doubt / (0.2 + trusted**2) * np.where(written, 1, by_form)
    share = np.where(written, VOUCHED_SHARE, np.where(lengths == 1, MINED_SHARE, 0))
    return evidence, ridge, share * np.maximum(evidence, 0)
