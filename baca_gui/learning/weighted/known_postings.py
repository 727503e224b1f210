"""The postings of a model's rules, kept between refits, since an edit changes few of the rules."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.index import TextIndex
from baca_gui.learning.weighted.postings import Floats, Postings
from baca_gui.progress import Progress
from baca_gui.rules.model import Model
from baca_gui.rules.rule_set import Flag, RuleSet
from baca_gui.rules.strength import LengthFactor

# Once this share of the rules is new, all are matched and kept afresh.
MAX_NEW_SHARE = 0.1


class _Known(NamedTuple):
    length_factor: LengthFactor | None
    factor: Floats
    keys: NDArray[np.uint64]
    """Of each column, ascending."""
    postings: Postings

    def columns_of(self, keys: NDArray[np.uint64]) -> NDArray[np.intp]:
        """-1 for a key that has none."""
        low, high = (self.keys.searchsorted(keys, side) for side in ("left", "right"))
        return np.where(high > low, low, -1)


def postings_of(
    rules: RuleSet, model: Model, index: TextIndex, progress: Progress
) -> tuple[Postings, NDArray[np.intp]]:
    """With each rule's column. Some columns may belong to no rule."""
    # A written rule sees words that the same rule, mined, does not.
    keys, rows, places = np.unique(rules.keys + rules.has(Flag.WRITTEN), True, True)
    # Other conditions are matched every time: a word list keeps its key when its words change.
    lasting = ((rules.words[:, 0] >= 0) | (rules.phrases.symbols[:, 0] > 0))[rows]
    known: _Known | None = index.derived.get(_Known)
    if (
        known is None
        or known.length_factor != model.length_factor
        or np.count_nonzero(known.columns_of(keys[lasting]) < 0) > MAX_NEW_SHARE * len(keys)
    ):
        factor = model.length_factors(index)
        postings = Postings.of_rules(rules.take(rows[lasting]), index, factor, progress)
        known = index.derived[_Known] = _Known(model.length_factor, factor, keys[lasting], postings)
    postings, columns = known.postings, known.columns_of(keys)
    if len(new := np.flatnonzero(columns < 0)):
        columns[new] = len(known.keys) + np.arange(len(new))
        added = rules.take(rows[new]).compacted()
        postings = postings.joined(Postings.of_rules(added, index, known.factor, progress))
    return postings, columns[places]
