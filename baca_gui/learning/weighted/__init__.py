"""The default method: mined rules, pruned to a small set with fitted weights.

This package's constants were chosen on splits of the training files of `tests/benchmarks/accuracy.py`, one
recipe for all corpora. Those that only bound time or memory are judgements.
"""

from baca_gui.learning.weighted.method import fit, fit_sizes, mine
from baca_gui.learning.weighted.reweighing import first_weight, reweigh, weights_on_top

__all__ = ["first_weight", "fit", "fit_sizes", "mine", "reweigh", "weights_on_top"]
