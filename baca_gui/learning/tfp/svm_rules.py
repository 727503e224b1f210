"""Linear SVMs as one-word rules, so that the common vote count gives their decision values."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baca_gui.learning.svm import Floats, LinearModel, Projection
from baca_gui.learning.tfp.paragraphs import Numbers
from baca_gui.rules.rule_set import RuleSet
from baca_gui.rules.vote_table import POINTS

# No value of a vector exceeds 1, so a smaller coefficient could never earn a point.
_NEGLIGIBLE = 0.5 / POINTS


def class_coefficients(svms: Sequence[LinearModel], classes: int) -> tuple[Floats, Floats]:
    """Classes by words, and each class's baseline. Where one SVM parts two classes, a word that speaks
    against the first is a rule of the second."""
    coefficients = np.array([svm.coefficients for svm in svms])
    baselines = np.array([svm.intercept for svm in svms])
    if len(svms) < classes:
        coefficients, baselines = np.r_[coefficients, -coefficients].clip(min=0), np.r_[baselines, 0]
    return np.where(np.abs(coefficients) < _NEGLIGIBLE, 0, coefficients), baselines


def one_word_rules(
    projection: Projection, classes: Sequence[str], chosen: NDArray[np.bool_], **values: Any
) -> RuleSet:
    """A rule for each true cell of a table of classes by words, row by row."""
    labels, columns = np.nonzero(chosen)
    return RuleSet.from_word_sets(
        projection.index, classes, labels, projection.terms[columns, None], **values
    )


def weighted_rules(
    projection: Projection, classes: Sequence[str], coefficients: Floats, inside: Numbers, support: Numbers
) -> RuleSet:
    """`inside` counts each class's documents that hold each word, and `support` those of any class."""
    chosen = coefficients != 0
    support = np.broadcast_to(support, chosen.shape)[chosen]
    return one_word_rules(
        projection,
        classes,
        chosen,
        weight=(coefficients * projection.idf)[chosen],
        support=support,
        fires_on=support,
        confidence=inside[chosen] / support,
    )
