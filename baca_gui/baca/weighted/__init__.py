"""The default method: mined rules, pruned to a small set with fitted weights."""

from baca_gui.baca.weighted.candidates import Candidates, mine
from baca_gui.baca.weighted.pruning import fit, ladder
from baca_gui.baca.weighted.reweighing import first_weight, reweigh, weights_on_top

__all__ = ["Candidates", "first_weight", "fit", "ladder", "mine", "reweigh", "weights_on_top"]
