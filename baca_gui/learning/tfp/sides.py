"""The documents of a search for one class: known positives, judged negatives and the unlabelled pool."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.examples import Examples
from baca_gui.errors import BacaError
from baca_gui.learning.svm import BinaryProblem
from baca_gui.learning.tfp.paragraphs import Numbers, in_hash_order
from baca_gui.wording import counted

MIN_POSITIVES = 5
FEW_POSITIVES = 20


@dataclass(frozen=True, eq=False)
class Sides:
    """The rows of a search for one class, each list in hash order."""

    positives: Numbers
    judged: Numbers
    """Labelled as something else: always negatives."""
    pool: Numbers
    typical: NDArray[np.bool_]
    """By place in `positives`: those that can stand for the hidden ones.

    Positives that a search or a ranking brought up are the easy ones. As spies they would push the cut up,
    and every round of review would lose recall.
    """

    @classmethod
    def of(cls, examples: Examples) -> "Sides":
        masks = examples.truth[:, 0], examples.truth[:, 1], ~examples.labelled
        positives, judged, pool = (in_hash_order(examples.index, mask) for mask in masks)
        name = examples.classes[0]
        if not len(positives):
            raise BacaError(
                f'No document is labelled "{name}": label some that are, or choose another class to find.'
            )
        if not len(pool) and not len(judged):
            raise BacaError(
                f'Every document is labelled "{name}", so there is no pool to search: '
                "add unlabelled documents."
            )
        if len(pool) and len(positives) < MIN_POSITIVES:
            raise BacaError(
                f'{counted(len(positives), "document")} labelled "{name}" cannot show what to look '
                f"for: label at least {MIN_POSITIVES}, and better {FEW_POSITIVES} or more."
            )
        typical = examples.scorable[positives]
        if typical.sum() < MIN_POSITIVES:
            typical[:] = True
        return cls(positives, judged, pool, typical)

    def problem(self, presumed: Numbers, cost: float) -> BinaryProblem:
        """The positives against the judged negatives, and those of the pool that are presumed negative."""
        return BinaryProblem.of(self.positives, np.concatenate([self.judged, presumed]), cost)
