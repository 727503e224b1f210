"""Saving, opening and exchanging rules: python -m tests.benchmarks.storage CORPORA_DIR [DOCUMENTS] [KILLS]

"Stall" is the longest that another thread had to wait, as the window's would.
"""

import gc
import os
import random
import re
import sys
import tempfile
import threading
import time
from pathlib import Path

from baca_gui import read_corpus
from baca_gui.corpus.writing import write_table
from baca_gui.project import jobs, storage
from baca_gui.project.editing import rule_commands
from baca_gui.project.recovery.autosaving import Autosave
from baca_gui.project.rule_import.importing import apply_import, plan_import
from baca_gui.project.saved_model import load_model_file
from baca_gui.serving.rule_table import write_rules
from baca_gui.settings import Settings
from tests.benchmarks.measuring import print_header, print_row, recombined
from tests.project.storage.kills import kill_while_saving


def row(name, job):
    """Runs the job on a worker, and prints its line of the table."""
    results, stall = [], 0.0
    worker = threading.Thread(target=lambda: results.append(job()))
    start = last = time.perf_counter()
    worker.start()
    while worker.is_alive():
        worker.join(0.002)
        now = time.perf_counter()
        stall, last = max(stall, now - last), now
    print_row(name, f"{last - start:.3f}", f"{1000 * stall:.0f}")
    return results[0]


def trained(corpus, settings):
    return jobs.finish(jobs.train(jobs.start(corpus, settings), settings).state).state


def time_project(state, folder):
    path, model, autosave = folder / "p.baca", folder / "m.baca", Autosave()
    megabytes = sum(map(len, state.corpus.texts)) / 1e6
    print(
        f"| **{len(state.corpus):,} documents, {megabytes:.0f} MB, {len(state.model.rules):,} rules** | | |"
    )
    row("Save", lambda: storage.save_project(state, path))
    row(f"Open ({path.stat().st_size / 1e6:.1f} MB)", lambda: storage.load_project(path))
    row("Read the project's model", lambda: load_model_file(path))
    row("Save the model", lambda: storage.save_model(state, model))
    autosave.save(state)
    edited = rule_commands.set_note(state, state.model.rules.ids[:1], "checked").state
    row("Autosave after an edit", lambda: autosave.save(edited))
    autosave.discard()


def time_rules(state, folder):
    for suffix in (".csv", ".xlsx"):
        path = folder / f"rules{suffix}"
        row(f"Export rules, {suffix}", lambda path=path: write_rules(state.model, path))
        plan = row(f"Import rules, {suffix}", lambda path=path: plan_import(state, path))
        assert not (plan.changes or plan.conflicts or plan.missing or plan.errors), plan


def time_new_phrases(state, folder):
    """With the refit."""
    pairs = (pair for text in state.corpus.texts for pair in re.findall(r"\b[a-z]{4,} [a-z]{4,}\b", text))
    phrases = list(dict.fromkeys(pairs))[::7]
    for count in (100, 1000):
        path, classes = folder / "phrases.csv", (state.classes * count)[:count]
        write_table(path, {"rule": [f'"{each}"' for each in phrases[:count]], "class": classes})

        def job(path=path):
            plan = plan_import(state, path)
            return jobs.refit(apply_import(state, plan, plan.changes).state)

        row(f"Import {count:,} phrases with no weights, {state.settings.method}", job)


def survivals(state, folder, kills):
    path, chance, whole = folder / "killed.baca", random.Random(0), 0
    storage.save_project(state, path)
    for _ in range(kills):
        kill_while_saving(path, chance.uniform(0, 0.3))
        whole += storage.load_project(path).corpus == state.corpus
    return whole


def main(corpora, documents=100_000, kills=50):
    bbc = read_corpus(Path(corpora, "bbc.train.jsonl.gz"))
    small = trained(bbc, Settings())
    many_rules = trained(read_corpus(Path(corpora, "r8.train.jsonl.gz")), Settings(method="paper"))
    # As in the window, no collection runs on a worker.
    gc.disable()
    print_header("Job", "Seconds", "Stall, ms")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["BACA_RECOVERY_FOLDER"] = str(folder / "recovery")
        for state in (small, many_rules):
            time_project(state, folder)
            time_rules(state, folder)
        for state in (small, trained(bbc, Settings(method="tfp"))):
            time_new_phrases(state, folder)
        time_project(trained(recombined(bbc, int(documents), sentences=8), Settings()), folder)
        whole = survivals(small, folder, int(kills))
        print(f"\nAfter {kills} kills during saves, the project opened {whole} times.")


if __name__ == "__main__":
    main(*sys.argv[1:])
