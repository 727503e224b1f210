"""How quickly the Rules page answers on 20 Newsgroups: `python -m tests.benchmarks.workbench CORPORA_DIR`.

Each median runs from a click or key until the new figures are painted. It needs a display, such as Xvfb.
"""

import sys
import time
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from baca_gui.settings import SupportRange, Thresholds
from baca_gui.ui.core import training
from tests.benchmarks.desktop import scratch_window, time_and_stall
from tests.benchmarks.measuring import print_header, print_row
from tests.ui import driving
from tests.ui.pages.rules.gestures import go_to_table, slider_point

MODELS = {
    "weighted": {"method": "weighted"},
    "paper": {"method": "paper", "max_words": 3, "paper_support": Thresholds(SupportRange(8, 8))},
}
REPEATS = 15
WORDS = ("orbit", "bike", "goalie", "doctor", "church", "engine", "cipher")
LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def milliseconds(window, gesture, *arguments):
    before, started = window.session.state, time.perf_counter()
    gesture(*arguments)
    QApplication.processEvents()
    took = 1000 * (time.perf_counter() - started)
    assert "evaluation" in vars(window.session.state) and window.session.state is not before
    return took


def longest_stall(window, settings):
    """From pressing Train until the new rules are painted."""
    press = partial(training.train, window.session, **settings)
    return 1000 * time_and_stall(press, lambda: window.session.idle)[1]


def edits(window, table):
    """Each is a click that switches off one of the strongest rules."""
    for line in range(REPEATS):
        driving.wait_until_idle(window)
        yield milliseconds(window, driving.click_cell, table, table.shown_rows()[line], "On")


def writings(window, page):
    """Each is Enter on a typed rule whose preview is showing."""
    for word in WORDS:
        window.session.propose_rule(f"{word} AND NOT windows")
        driving.wait_until_idle(window)
        yield milliseconds(window, QTest.keyClick, page.editor.field, Qt.Key.Key_Return)


def slides(window, page):
    """One drag. A class with few rules is taken, so that the model stays at its full size."""
    state = window.session.state
    row = int(np.bincount(state.model.rules.labels).argmin())
    page.list_class(state.classes[row])
    slider = page.support.slider
    QTest.mousePress(slider, LEFT, PLAIN, slider_point(slider, slider.value() / slider.maximum()))
    driving.wait_until_idle(window)
    # To and fro, for long enough that an autosave in its course does not decide the median.
    for share in np.tile(np.linspace(0.5, 0.98, REPEATS), 4):
        point = slider_point(slider, share)
        yield milliseconds(window, QTest.mouseMove, slider, point)
    QTest.mouseRelease(slider, LEFT, PLAIN, point)
    page.clear_filters()


def measure(window, corpus, settings):
    # The first round loads the kernels and builds the page.
    driving.open_corpus(window, corpus)
    driving.train(window, **settings)
    page = driving.go_to(window, "Rules")
    driving.open_corpus(window, corpus)
    stall = longest_stall(window, settings)
    go_to_table(window)
    rules = len(window.session.state.model.rules)
    gestures = edits(window, page.table), slides(window, page), writings(window, page)
    return rules, *map(median, gestures), stall


def main(corpora):
    print_header(
        "Model", "Rules", "Edit (ms)", "Slider (ms)", "New rule (ms)", "Longest stall in training (ms)"
    )
    with scratch_window() as (window, _):
        for name, settings in MODELS.items():
            rules, *times = measure(window, corpora / "20ng.train.jsonl.gz", settings)
            print_row(f"`{name}`", f"{rules:,}", *(f"{each:.0f}" for each in times))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
