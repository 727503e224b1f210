"""What rules are learnt from while too few documents are known for the TFP method to find negatives."""

import numpy as np

from baca_gui.corpus.examples import Examples
from baca_gui.learning.screening import Ranker
from baca_gui.learning.tfp.sides import MIN_POSITIVES
from baca_gui.progress import Progress
from baca_gui.wording import counted


def too_few(examples: Examples) -> bool:
    return 0 < examples.class_sizes[0] < MIN_POSITIVES and not examples.labelled.all()


def ranked_examples(examples: Examples, progress: Progress) -> tuple[Examples, tuple[str, ...]]:
    """The top of the ranked pool joins the positives, and its lower half stands for the negatives."""
    known, judged = examples.truth.T
    order = Ranker.of(examples.index, progress=progress).fit(known, judged).order(~examples.labelled)
    likely, unlikely = order[: min(MIN_POSITIVES - known.sum(), len(order) // 4)], order[len(order) // 2 :]
    truth = examples.truth.copy()
    truth[likely, 0] = truth[unlikely, 1] = True
    rows = np.flatnonzero(truth.any(axis=1))
    notice = (
        f"The rules were learnt from only {counted(int(known.sum()), 'known positive')}, "
        f"{counted(len(likely), 'likely one')} from the pool and {len(unlikely):,} unlikely: their support "
        "and confidence count all of these. They will miss much until you have found more."
    )
    return Examples(examples.index.take(rows), examples.classes, truth[rows]), (notice,)
