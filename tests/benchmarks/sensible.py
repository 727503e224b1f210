"""Random rules for a reader to judge: python -m tests.benchmarks.sensible CORPORA_DIR [SEED]"""

import sys
from pathlib import Path

import numpy as np

from baca_gui import BacaClassifier, read_corpus
from tests.benchmarks.measuring import print_header, print_row

CORPORA = ("bbc", "isna", "cfpb", "tickets")
RULES = 30
QUESTION = """Each rule says that a text with these words (in any inflection; quotes mean a phrase) is
more likely ("for") or less likely ("against") to belong to the class, among those listed. Call it sensible if
someone who knows the subject would accept it as a reason, and not if it looks like chance or noise."""


def print_rules(folder, name, seed):
    (path,) = folder.glob(f"{name}.train.*")
    corpus = read_corpus(path)
    rules = BacaClassifier().fit(corpus.texts, corpus.labels).model_.rules
    rules = rules.take(rules.voting)
    print(f"\n## {name}\n\n{RULES} of {len(rules):,} rules. Classes: {', '.join(rules.classes)}.")
    print_header("No.", "Rule", "Class", "Vote")
    for number, row in enumerate(np.random.default_rng(seed).permutation(len(rules))[:RULES], 1):
        print_row(
            number, f"`{rules.text(row)}`", rules.label(row), "for" if rules.weight[row] > 0 else "against"
        )


if __name__ == "__main__":
    print(QUESTION)
    for corpus in CORPORA:
        print_rules(Path(sys.argv[1]), corpus, int(sys.argv[2]) if sys.argv[2:] else 2024)
