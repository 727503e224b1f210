"""From a key to the next document: xvfb-run python -m tests.benchmarks.label_keys CORPORA_DIR"""

import sys
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QObject
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from baca_gui import read_corpus
from tests.benchmarks.desktop import scratch_window
from tests.benchmarks.measuring import print_header, print_row, recombined
from tests.ui import driving
from tests.ui.labelling import keys_of, press

KEYS, SECONDS_BETWEEN = 60, 0.25


def press_keys(title, table, key):
    """Until the window is painted, while it learns again in the background."""
    times = []
    table.window().activateWindow()
    table.setFocus()
    driving.wait_until(table.hasFocus)
    for _ in range(KEYS):
        before = table.selected_keys().tolist()
        start, working = time.perf_counter(), time.thread_time()
        QTest.keyClicks(table, key())
        QApplication.processEvents()
        times.append((time.perf_counter() - start, time.thread_time() - working))
        assert table.selected_keys().tolist() != before
        driving.wait_until(lambda start=start: time.perf_counter() > start + SECONDS_BETWEEN)
    print_times(title, times)


def print_times(title, times):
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


def label(window, title, corpus):
    """From no labels. "Shown" ends when the next document is painted, "recorded" when keys work again."""
    truth, start = [labels[0] for labels in corpus.labels], time.perf_counter()
    driving.open_corpus(window, replace(corpus, labels=[()] * len(corpus)))
    page = window.go_to("Label")
    driving.wait_until(lambda: window.session.idle, 1200)
    print_row(f"{title}: from reading to themes, in seconds", f"{time.perf_counter() - start:.0f}", "")
    for each in page.themes.themes.value:
        press(window, Counter(truth[row] for row in each.theme.rows).most_common(1)[0][0] + "\r")
    driving.click(driving.button(page, "Train and start labelling"))
    mode = page.labelling
    driving.wait_until(lambda: mode.offer, 1200)
    paints, times = Paints(mode.pane.reader.viewport()), []
    for _ in range(KEYS + KEYS // 2):
        driving.wait_until(lambda: mode.offer, 1200)
        name = truth[mode.offer.row]
        if not (key := keys_of(mode).get(name)):
            press(window, f"+{name}")
        end = time.perf_counter() + 2 * SECONDS_BETWEEN
        driving.wait_until(lambda end=end: time.perf_counter() > end)
        start, paints.times = clocks(), []
        press(window, key.lower() if key else "\r")
        QApplication.processEvents()
        times.append(np.array([(paints.times or [clocks()])[0], clocks()]) - start)
    for stage, own in zip(("shown", "recorded"), np.swapaxes(times, 0, 1), strict=True):
        print_times(f"{title}: {stage}", own)


def clocks():
    return time.perf_counter(), time.thread_time()


class Paints(QObject):
    """When each painting of a widget ended."""

    def __init__(self, widget):
        super().__init__(widget)
        self.times = []
        widget.installEventFilter(self)

    def eventFilter(self, widget, event):
        if event.type() != QEvent.Type.Paint:
            return False
        widget.parent().paintEvent(event)
        self.times.append(clocks())
        return True


def main():
    folder = Path(sys.argv[1])
    print_header("Milliseconds (of them on the window's thread)", "Median", "95th percentile")
    with scratch_window() as (window, _):
        review = read_corpus(folder / "screening/nudging.csv.gz", text_columns=("title", "abstract"))
        screen(window, "Screening a review", review, "1")
        news = read_corpus(folder / "20ng.train.jsonl.gz")
        label(window, "Labelling 20ng", news)
        label(window, "Labelling 100,000", recombined(news, 100_000))
        screen(window, "Screening 20ng", news, "sci.space")
        driving.open_corpus(window, folder / "tickets.train.csv.gz")
        driving.train(window)
        page = driving.go_to(window, "Label")
        page.show_mode(page.suspects)
        driving.wait_until_idle(window)
        press_keys("Correcting suspect labels in 10,003 tickets", page.suspects.table, lambda: "c")


if __name__ == "__main__":
    main()
