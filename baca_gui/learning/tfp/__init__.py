"""The TFP-tree method: reliable negatives, trees, patterns, dictionary and SVM.

Our copy of the paper gives no parameters, so this package's constants are ours, and no record says how their
values were picked. `tests/benchmarks/positive_unlabelled.py` measures what a change to one does.
"""
