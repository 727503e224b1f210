"""Importing and applying a dictionary of 10,000 entries: python -m tests.benchmarks.dictionary CORPUS"""

import random
import sys
import tempfile
import time
from pathlib import Path

from baca_gui import read_corpus
from baca_gui.project import jobs
from baca_gui.project.rule_import.importing import apply_import, plan_import

ENTRIES = 10_000


def cpu_seconds(job):
    """The better of two runs, so that compiling does not count."""
    times = []
    for _ in range(2):
        start = time.process_time()
        result = job()
        times.append(time.process_time() - start)
    return min(times), result


def write_dictionary(state, path):
    """Of the corpus's own words, in its classes at random: a third with a wildcard, and a tenth phrases."""
    rng, index = random.Random(0), state.dataset.index
    common = (-index.document_frequency).argsort()[200 : 200 + 2 * ENTRIES]
    words = [word for term in common.tolist() if (word := index.spelling(term).lower()).isalpha()][:ENTRIES]
    lines = ["%", *(f"{number}\t{name}" for number, name in enumerate(state.classes)), "%"]
    for word in words:
        entry = rng.choices([word, f"{word}*", f"{word} {rng.choice(words)}"], [57, 33, 10])[0]
        lines.append(f"{entry}\t{rng.randrange(len(state.classes))}")
    path.write_text("\n".join(lines), "utf-8")


def main(corpus_path):
    fresh = jobs.start(read_corpus(corpus_path))
    trained = jobs.train(fresh, fresh.settings).state
    texts = fresh.corpus.texts
    usual, _ = cpu_seconds(lambda: trained.model.classify_texts(texts))
    with tempfile.TemporaryDirectory() as folder:
        write_dictionary(fresh, path := Path(folder) / "words.dic")
        for name, state in (("untrained", fresh), ("trained", trained)):
            reading, plan = cpu_seconds(lambda state=state: plan_import(state, path))
            adding, change = cpu_seconds(
                lambda state=state, plan=plan: apply_import(state, plan, plan.changes)
            )
            refitting, after = cpu_seconds(lambda change=change: jobs.refit(change.state))
            classifying, _ = cpu_seconds(lambda after=after: after.model.classify_texts(texts))
            print(
                f"{len(plan.changes):,} entries, {name} project: read {reading:.2f}, added {adding:.2f}, "
                f"refitted {refitting:.2f} CPU s; classifies at {usual / classifying:.0%} of the usual speed"
            )


if __name__ == "__main__":
    main(sys.argv[1])
