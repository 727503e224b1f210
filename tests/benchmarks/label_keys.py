"""From a key to the next document: xvfb-run python -m tests.benchmarks.label_keys CORPORA_DIR"""

import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from baca_gui import read_corpus
from tests.benchmarks.desktop import scratch_window
from tests.benchmarks.measuring import print_header, print_row
from tests.ui import driving

KEYS, SECONDS_BETWEEN = 60, 0.25


def press_keys(title, table, key):
    """Until the window is painted, while it learns again in the background."""
    times = []
    for _ in range(KEYS):
        start, working = time.perf_counter(), time.thread_time()
        QTest.keyClicks(table, key())
        QApplication.processEvents()
        times.append((time.perf_counter() - start, time.thread_time() - working))
        driving.wait_until(lambda start=start: time.perf_counter() > start + SECONDS_BETWEEN)
    print_row(
        title, *(f"{wall:.0f} ({own:.0f})" for wall, own in 1000 * np.percentile(times, [50, 95], axis=0))
    )


def screen(window, title, corpus, name):
    truth = [name in labels for labels in corpus.labels]
    first = truth.index(True)
    driving.open_corpus(
        window, replace(corpus, labels=[(name,) * (row == first) for row in range(len(truth))])
    )
    driving.train(window)
    mode = driving.go_to(window, "Label").screening
    press_keys(title, mode.table, lambda: "r" if truth[mode.document] else "n")


def main():
    folder = Path(sys.argv[1])
    print_header("Milliseconds (of them on the window's thread)", "Median", "95th percentile")
    with scratch_window() as (window, _):
        review = read_corpus(folder / "screening/nudging.csv.gz", text_columns=("title", "abstract"))
        screen(window, "Screening a review", review, "1")
        news = read_corpus(folder / "20ng.train.jsonl.gz")
        screen(window, "Screening 20ng", news, "sci.space")
        driving.open_corpus(window, folder / "tickets.train.csv.gz")
        driving.train(window)
        page = driving.go_to(window, "Label")
        page.tabs.setCurrentWidget(page.suspects)
        driving.wait_until_idle(window)
        press_keys("Correcting suspect labels in 10,003 tickets", page.suspects.table, lambda: "c")


if __name__ == "__main__":
    main()
