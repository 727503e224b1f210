"""When screening may stop: the hypergeometric test of Callaghan and Müller-Hansen (2020).

The last documents read are treated as a random sample of what was then unread. They were the likeliest, so
they hold more relevant ones than a random sample would, and the test errs towards reading on.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import hypergeom

# The paper's own target and confidence.
RECALL = 0.95
CONFIDENCE = 0.95


def confidence(relevant: ArrayLike, unread: int, recall: float = RECALL, earlier: int = 0) -> float:
    """One less the p-value of "less than this share of the relevant documents has been found".

    `relevant` says of each document read, in order, whether it was. `earlier` were found before those.
    """
    backwards = np.asarray(relevant, bool)[::-1]
    found = earlier + int(backwards.sum())
    # The fewest unfound documents with which the recall would fall short.
    missing = int(found / recall + 1e-9) + 1 - found
    if missing > unread:
        return 1.0
    # Of the samples that hold as many relevant documents, the longest is the strongest evidence.
    sizes = np.append(np.flatnonzero(backwards), len(backwards))
    held = np.arange(len(sizes))
    chances = hypergeom.cdf(held, unread + sizes, held + missing, sizes)
    return float(np.clip(1 - chances.min(), 0, 1))


def still_to_read(
    relevant: ArrayLike, unread: int, recall: float = RECALL, earlier: int = 0, level: float = CONFIDENCE
) -> int:
    """How many more must be read before the confidence reaches `level`, if none of them is relevant."""
    low, high = 0, unread
    while low < high:
        more = (low + high) // 2
        read = np.r_[np.asarray(relevant, bool), np.zeros(more, bool)]
        if confidence(read, unread - more, recall, earlier) >= level:
            high = more
        else:
            low = more + 1
    return low
