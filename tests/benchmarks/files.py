"""Reading and writing each format: python -m tests.benchmarks.files CORPORA_DIR [SHORT_ROWS]

Times are CPU seconds. "Stall" is the longest that another thread had to wait, as the window's would.
"""

import gc
import sys
import tempfile
import threading
import time
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from baca_gui.corpus.reading import open_batches, preview, read_corpus
from baca_gui.corpus.writing import WRITABLE_SUFFIXES, write_table
from baca_gui.ui.shell import launch


def measure(job):
    """CPU seconds, and the longest stall in milliseconds."""
    spent = []

    def timed():
        start = time.thread_time()
        result = job()
        spent.append((time.thread_time() - start, result))

    worker = threading.Thread(target=timed)
    stall, last = 0.0, time.process_time()
    worker.start()
    while worker.is_alive():
        time.sleep(0.002)
        # CPU time, so that waiting for other programs does not count.
        now = time.process_time()
        stall, last = max(stall, now - last), now
    return spent[0][0], 1000 * stall


def stream(path):
    with open_batches(path) as batches:
        return sum(len(batch.rows) for batch in batches)


def columns_of(corpus, rows):
    documents = list(islice(cycle(zip(corpus.texts, corpus.labels, strict=True)), rows))
    return {
        "id": list(range(rows)),
        "text": [f"{text} {row}" for row, (text, _) in enumerate(documents)],
        "label": [labels[0] for _, labels in documents],
    }


def main(corpora, short_rows=200_000):
    # As in the window.
    sys.setswitchinterval(launch._SWITCH_SECONDS)
    gc.disable()
    short = read_corpus(Path(corpora, "banking77.train.jsonl.gz"))
    long = read_corpus(Path(corpora, "20ng.train.jsonl.gz"))
    inputs = [("short", short, 100), ("short", short, int(short_rows)), ("long", long, len(long))]
    print(
        "| Texts | Format | MB | Write, s | Preview, s | Read, s | Stream, s | Stall writing / reading, ms |"
    )
    print("|---|---|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for kind, corpus, rows in inputs:
            columns = columns_of(corpus, rows)
            for suffix in (each for each in WRITABLE_SUFFIXES if each != ".ris"):
                path = Path(folder, "table" + suffix)
                jobs = [partial(write_table, path, columns)]
                jobs += [partial(read, path) for read in (preview, read_corpus, stream)]
                seconds, stalls = zip(*map(measure, jobs), strict=True)
                times = " | ".join(f"{spent:.3f}" for spent in seconds)
                size = path.stat().st_size / 1e6
                stall = f"{stalls[0]:.0f} / {max(stalls[1:]):.0f}"
                print(f"| {rows:,} {kind} | {suffix} | {size:.1f} | {times} | {stall} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
