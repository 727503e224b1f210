"""Learning from unlabelled documents. A teacher guesses their labels, and the rules are learnt from those.

No paper gives this package's constants. They were set by judgement or by trial, and none was tuned on a test
file. `tests/benchmarks/few_labels.py` measures what a change to one does.
"""
