"""The default method: mined rules, pruned to a small set with fitted weights."""

from baca_gui.learning.weighted.method import fit, fit_sizes, mine
from baca_gui.learning.weighted.reweighing import first_weight, reweigh, weights_on_top

__all__ = ["first_weight", "fit", "fit_sizes", "mine", "reweigh", "weights_on_top"]
