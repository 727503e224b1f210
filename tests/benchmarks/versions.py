"""What fifty versions add to a project file: python -m tests.benchmarks.versions CORPORA_DIR [CORPUS]

Between two versions come three edits and a refit. Each version is then unpacked from the saved file, and
must give every test document the label and scores that it gave.
"""

import random
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from baca_gui.corpus.index import TextIndex
from baca_gui.project import jobs, storage
from baca_gui.project.editing import commands, rule_commands
from baca_gui.project.versions.naming import named
from baca_gui.project.versions.packing import unpack
from baca_gui.settings import Settings
from tests.benchmarks.measuring import corpus_pair, print_header, print_row

VERSIONS = 50
# By title: after how many versions it is trained again, and after how many it is finished.
PLANS = {
    "Edits only": (VERSIONS, 0),
    "Train every 5th, Finish every 10th": (5, 10),
    "All finished; Train and Finish every 5th": (5, 1),
}


def edited(state, chance):
    """As an expert would: among the rules that matter most."""
    rules = state.model.rules
    rules = rules.take(np.flatnonzero(rules.voting & (rules.lengths == 1) & (rules.flags == 0)))
    row, other = chance.sample(np.argsort(-rules.influence)[:500].tolist(), 2)
    document = chance.randrange(len(state.corpus))
    edits = [
        lambda: rule_commands.write_rule(
            state, f"{rules.text(row)} OR {rules.text(other)}", rules.label(row)
        ),
        lambda: rule_commands.delete_rules(state, rules.ids[[row]]),
        lambda: rule_commands.set_weight(state, rules.ids[[row]], 1.5),
        lambda: commands.ban_words(state, [rules.spellings[rules.words[row, 0]]]),
        lambda: commands.relabel(state, {document: [rules.label(row)]}),
    ]
    return chance.choice(edits)().state


def answers(model, index):
    predictions = model.classify(index, reasons=False)
    return hash((predictions.label.tobytes(), predictions.points.tobytes()))


def measure(title, state, test, path):
    train_every, finish_every = PLANS[title]
    chance, index, gave = random.Random(0), TextIndex.build(test.texts, state.analyzer), []
    for number in range(VERSIONS):
        for _ in range(3):
            state = edited(state, chance)
        if number and number % train_every == 0:
            state = jobs.train(state, state.settings).state
        if finish_every and (number + 1) % finish_every == 0:
            state = jobs.finish(state).state
        state = jobs.refit(state)
        state = replace(state, versions=named(state, f"Version {number}", "Three edits."))
        gave.append(answers(state.model, index))
    storage.save_project(replace(state, versions=()), path)
    without = path.stat().st_size
    storage.save_project(state, path)
    added, versions = path.stat().st_size - without, storage.load_project(path).versions
    same = sum(answers(unpack(each).model, index) == then for each, then in zip(versions, gave, strict=True))
    sizes = [each.rules for each in versions]
    print_row(
        title,
        f"{min(sizes):,} to {max(sizes):,}",
        f"{without / 1e6:.2f}",
        f"{added / 1e6:.2f}",
        f"{added / without:.1%}",
        f"{np.median([len(each.packed.data) for each in versions]) / 1e3:.0f}",
        f"{same} of {VERSIONS}",
    )


if __name__ == "__main__":
    train, test = corpus_pair(Path(sys.argv[1]), sys.argv[2] if len(sys.argv) > 2 else "20ng")
    print_header("Between versions", "Rules", "File, MB", "Added, MB", "Added", "Median, kB", "Same answers")
    trained = jobs.train(jobs.start(train), Settings()).state
    with tempfile.TemporaryDirectory() as folder:
        for title in PLANS:
            measure(title, trained, test, Path(folder) / "project.baca")
