"""What accepting the first ten suggested rules does to accuracy, from a model of 20 rules a class."""

import argparse
from pathlib import Path
from statistics import mean

import numpy as np

from baca_gui.project import jobs
from baca_gui.project.editing.suggestions import add_suggested, suggest_rules
from baca_gui.settings import Settings
from tests.benchmarks.measuring import corpus_pair, print_header, print_row, single_labels

NINE = ("bbc", "r8", "isna", "cfpb", "banking77", "20ng", "sst2", "clinc", "issues")


def accuracy(state, texts, labels):
    """As the estimator does, it gives the commonest class where no rule matches."""
    given = state.model.classify_texts(texts, reasons=False).label
    given = np.where(given < 0, state.dataset.training.class_sizes.argmax(), given)
    return 100 * np.mean(np.array(state.classes)[given] == labels)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("names", nargs="*", default=NINE)
    parser.add_argument("--rules-per-class", type=int, default=20)
    parser.add_argument("--tuning", action="store_true", help="score on the training file's held-back fifth")
    options, gains = parser.parse_args(), []
    print_header("Corpus", "Suggested", "Before", "After", "Change", "The first")
    for name in options.names:
        train, test = corpus_pair(options.corpora, name)
        state = jobs.train(jobs.start(train), Settings(rules_per_class=options.rules_per_class)).state
        scored = test.texts, single_labels(test)
        if options.tuning:
            scored = [
                [each[row] for row in state.checked.rows] for each in (train.texts, single_labels(train))
            ]
        before, rules = accuracy(state, *scored), suggest_rules(state)
        for rule in rules:
            state = jobs.refit(add_suggested(state, *rule[:3]).state)
        gains.append((after := accuracy(state, *scored)) - before)
        first = f"`{rules[0].text}` → {rules[0].label}" if rules else ""
        print_row(name, len(rules), f"{before:.1f}", f"{after:.1f}", f"{gains[-1]:+.2f}", first)
    print_row("Mean", "", "", "", f"{mean(gains):+.2f}", "")


if __name__ == "__main__":
    main()
