"""Suggested thresholds and target precisions on test files: python -m tests.benchmarks.thresholds CORPORA_DIR

Everything is chosen inside the training file, as the Evaluate page does. The final model then meets the test
file, as in `baca evaluate`.
"""

import argparse
from pathlib import Path

from baca_gui import read_corpus
from baca_gui.project import commands, experiments, jobs
from baca_gui.project.scoring import score_corpus
from baca_gui.settings import Settings

TARGET = 0.95


def project(folder, name, method):
    start = jobs.start(read_corpus(folder / f"{name}.train.jsonl.gz"))
    return jobs.train(start, Settings(method=method)).state, read_corpus(folder / f"{name}.test.jsonl.gz")


def scores_on(test, change):
    return score_corpus(jobs.finish(change.state).state.model, "", test)[0].scores


def suggested_thresholds(folder, names, method):
    print(f"\nTest accuracy and macro F1 of `{method}`.\n")
    print("| Corpus | Default | Best single range in training | Best on the test file | Suggested |")
    print("|---|---|---|---|---|")
    for name in names:
        state, test = project(folder, name, method)
        search = experiments.suggest_thresholds(state).search
        scores = {
            trial.thresholds: scores_on(test, commands.set_thresholds(state, trial.thresholds))
            for trial in (search.present, search.best, *search.single)
        }
        luckiest = max(search.single, key=lambda trial, scores=scores: scores[trial.thresholds].accuracy)
        cells = []
        for trial in (search.present, search.best_single, luckiest, search.best):
            found, thresholds = scores[trial.thresholds], trial.thresholds
            others = f", {len(thresholds.by_class)} differ" if thresholds.by_class else ""
            cells.append(f"{found.accuracy:.1%}, {found.macro.f1:.3f} ({thresholds.default}{others})")
        print("|", " | ".join([name, *cells]), "|", flush=True)


def target_precision(folder, names):
    print(f"\nA target precision of {TARGET:.0%}, chosen on held-back documents.\n")
    print("| Corpus | Margin | Held back: decided | precision | to expect | Test: decided | precision |")
    print("|---|---|---|---|---|---|---|")
    for name in names:
        state, test = project(folder, name, "weighted")
        tradeoff = experiments.sureness(state).tradeoff
        cut = tradeoff.reaching(TARGET)
        if cut is None:
            print(f"| {name} | not reached | | | | | |")
            continue
        scores = scores_on(test, commands.set_min_margin(state, cut.margin))
        low, high = tradeoff.to_expect(cut.margin)
        print(
            f"| {name} | {cut.margin:g} | {cut.share:.1%} | {cut.precision:.1%} | {low:.1%} to {high:.1%} "
            f"| {1 - scores.no_label_share:.1%} | {scores.decided_accuracy:.1%} |",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    folder = parser.parse_args().corpora
    target_precision(folder, ["banking77", "20ng", "cfpb", "r8"])
    for method in ("paper", "weighted"):
        suggested_thresholds(folder, ["isna", "bbc", "r8"], method)


if __name__ == "__main__":
    main()
