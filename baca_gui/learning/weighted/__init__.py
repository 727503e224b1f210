"""The default method: mined rules, pruned to a small set with fitted weights."""

from baca_gui.learning.weighted.candidates import Candidates, mine
from baca_gui.learning.weighted.pruning import fit, ladder
from baca_gui.learning.weighted.reweighing import first_weight, reweigh, weights_on_top

__all__ = ["Candidates", "first_weight", "fit", "ladder", "mine", "reweigh", "weights_on_top"]
