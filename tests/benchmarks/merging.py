"""Merging two copies of a large project: python -m tests.benchmarks.merging CORPORA_DIR

In processor seconds. Each side has edited 1,000 rules and changed 1,000 labels, and half of these overlap.
"""

import sys
import tempfile
import time
from pathlib import Path

from baca_gui import read_corpus
from baca_gui.corpus.origins import Origin
from baca_gui.project import jobs, storage
from baca_gui.project.editing import commands, rule_commands
from baca_gui.project.merging.applying import Choices, merged
from baca_gui.project.merging.plan import plan_merge, read_copy
from baca_gui.settings import Settings
from tests.benchmarks.measuring import print_header, print_row

EDITS = 1000


def timed(name, job):
    start = time.process_time()
    result = job()
    print_row(name, f"{time.process_time() - start:.2f}")
    return result


def worked_on(state, first):
    places, classes = range(first, first + EDITS), state.classes
    state = rule_commands.set_note(state, state.model.rules.ids[places], f"Checked from {first}").state
    labels = {row: [classes[(row + first * (row % 2) // 7) % len(classes)]] for row in places}
    return jobs.refit(commands.relabel(state, labels, Origin.PICKED).state)


def main(corpora, folder):
    settings = Settings(rules_per_class=1250)
    start = jobs.train(jobs.start(read_corpus(corpora / "20ng.train.jsonl.gz")), settings).state
    path = folder / "theirs.baca"
    storage.save_project(start, path)
    other = storage.load_project(path)
    storage.save_project(worked_on(other, EDITS // 2), path)
    ours = worked_on(start, 0)
    print_header(f"20ng, {len(ours.model.rules):,} rules", "Processor seconds")
    copy = timed("Read their copy", lambda: read_copy(path))
    plan = timed("Compare", lambda: plan_merge(ours, copy))
    timed("Merge and refit", lambda: merged(plan, Choices.without_conflicts(plan)))
    storage.save_project(rule_commands.set_pinned(other, other.model.rules.ids, True).state, path)
    copy = read_copy(path)
    plan = timed("Compare, where they have pinned every rule", lambda: plan_merge(ours, copy))
    timed("Merge that and refit", lambda: merged(plan, Choices.without_conflicts(plan)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
