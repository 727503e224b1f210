"""A batch's real precision, from a random sample of its labels that a person has checked."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.labels import Labels
from baca_gui.evaluation.metrics import interval
from baca_gui.wording import counted

SAMPLE_SIZE = 100
Verdicts = Mapping[tuple[int, Labels], bool]
"""By row and the labels that it was given: whether they are right."""


class Precision(NamedTuple):
    right: int
    checked: int
    whole: bool = False
    """Whether every label of the batch was checked."""

    @property
    def share(self) -> float:
        return self.right / max(1, self.checked)

    @property
    def interval(self) -> tuple[float, float]:
        low, high = (self.share, self.share) if self.whole else interval(self.right, self.checked)
        return float(low), float(high)

    @property
    def sentence(self) -> str:
        low, high = self.interval
        reach = "" if self.whole else f" (95% interval: {low:.1%} to {high:.1%})"
        labels = counted(self.checked, "checked label")
        return f"Precision {self.share:.1%}{reach}: {self.right:,} right of {labels}."


def checking_order(labels: Sequence[Labels]) -> NDArray[np.intp]:
    """The labelled rows, shuffled.

    Other labels give another order: a model that has learnt from the mistakes found would pass the same
    sample with none.
    """
    seed = crc32("\n".join(map("\t".join, labels)).encode("utf-8", "surrogatepass"))
    return np.random.default_rng(seed).permutation(np.flatnonzero(list(map(bool, labels))))
