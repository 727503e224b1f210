"""Suggested thresholds and target precisions on test files: python -m tests.benchmarks.thresholds CORPORA_DIR

Everything is chosen inside the training file, as the Evaluate page does. The final model then meets the test
file, as in `baca evaluate`.
"""

import argparse
import re
from functools import partial
from pathlib import Path

from baca_gui import read_corpus
from baca_gui.project import jobs
from baca_gui.project.editing import commands
from baca_gui.project.editing.rule_commands import write_rule
from baca_gui.project.editing.suggestions import suggest_rules
from baca_gui.project.history import History
from baca_gui.project.measuring import experiments
from baca_gui.project.measuring.scoring import score_corpus
from baca_gui.project.measuring.untouched import evidence, untouched
from baca_gui.project.state import Change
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
    print(f"\nA target precision of {TARGET:.0%}.\n")
    print("| Corpus | Margin | Cross-validated: decided | precision | Test: decided | precision |")
    print("|---|---|---|---|---|---|")
    for name in names:
        state, test = project(folder, name, "weighted")
        change = jobs.finish(commands.set_target_precision(state, TARGET).state)
        margin, scores = change.state.model.min_margin, scores_on(test, change)
        cut = evidence(change.state).tradeoffs[0].at(margin)
        print(
            f"| {name} | {margin:g} | {cut.share:.1%} | {cut.precision:.1%} "
            f"| {1 - scores.no_label_share:.1%} | {scores.decided_accuracy:.1%} |",
            flush=True,
        )


def words_of_mistakes(state, always=False):
    evaluation = state.evaluation
    for row in evaluation.rows[~evaluation.right].tolist():
        words = dict.fromkeys(re.findall(r"[a-z]{6,}", state.corpus.texts[row].lower()))
        yield from ((word, state.corpus.labels[row][0], always) for word in list(words)[:12])


def suggestions(state):
    return [(rule.text, rule.label, False) for rule in suggest_rules(state) if len(rule.effect.fixes)]


def greedy_edits(folder, name, count=9):
    print(f"\nUp to {count} rules on {name}, each kept because it helped on the held-back documents.\n")
    print("| Rules | Held back | Untouched | Test | At the target: decided | precision |")
    print("|---|---|---|---|---|---|")
    for title, source in {
        "None": None,
        "Suggested": suggestions,
        "Words of mistakes": words_of_mistakes,
        "The same, as always rules": partial(words_of_mistakes, always=True),
    }.items():
        state, test = project(folder, name, "weighted")
        history = History(Change("Open", state))
        for rule in source(state) if source else ():
            after = jobs.refit(write_rule(history.state, *rule).state)
            if after.evaluation.scores.right > history.state.evaluation.scores.right:
                history.push(Change("Add a rule", after))
            if history.position == count:
                break
        state = history.state
        real = score_corpus(state.model, "", test)[0].scores
        aimed = scores_on(test, commands.set_target_precision(state, TARGET))
        shares = state.evaluation.scores.accuracy, untouched(state).accuracy, real.accuracy
        shares += 1 - aimed.no_label_share, aimed.decided_accuracy
        print(
            f"| {title} ({history.position}) |", " | ".join(f"{each:.1%}" for each in shares), "|", flush=True
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    folder = parser.parse_args().corpora
    target_precision(folder, ["banking77", "20ng", "cfpb", "clinc"])
    greedy_edits(folder, "cfpb")
    for method in ("paper", "weighted"):
        suggested_thresholds(folder, ["isna", "bbc", "r8"], method)


if __name__ == "__main__":
    main()
