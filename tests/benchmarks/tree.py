"""The Tree page on a large tree: python -m tests.benchmarks.tree CORPORA_DIR [REBUILDS]

Needs a display, or QT_QPA_PLATFORM=offscreen. The tree is one long paragraph of bbc's news.
"""

import sys
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPointF

from baca_gui import read_corpus
from baca_gui.project import jobs
from baca_gui.ui.core.session import Session
from baca_gui.ui.pages.tree.page import TreePage
from baca_gui.ui.pages.tree.painting import MIN_TEXT_ZOOM
from baca_gui.ui.widgets import theme
from tests.benchmarks.desktop import scratch_application
from tests.benchmarks.measuring import megabytes, print_header, print_row
from tests.ui.driving import button, click, wait_until_idle

FRAMES = 100
DOCUMENTS = 750


def seconds(page, step):
    """Until the result is on the screen."""
    start = time.perf_counter()
    step()
    wait_until_idle(page)
    page.repaint()
    return time.perf_counter() - start


def frame_rate(canvas, zoom, box):
    """Dragged in a circle around a box."""
    canvas.zoom_by(zoom / canvas.camera.zoom)
    canvas.pan_by(QPointF(canvas.rect().center()) - canvas.place_of(box))
    times = []
    for angle in np.linspace(0, 2 * np.pi, FRAMES):
        start = time.perf_counter()
        canvas.pan_by(QPointF(np.cos(angle), np.sin(angle)) * 8)
        canvas.repaint()
        times.append(time.perf_counter() - start)
    return f"{1 / np.mean(times):.0f} frames a second"


def main(corpora, rebuilds=200):
    theme.apply("light")
    session = Session()
    page = TreePage(session)
    page.resize(1250, 630)
    page.show()
    session.open(jobs.start(read_corpus(Path(corpora) / "bbc.train.jsonl.gz")))
    wait_until_idle(page)
    controls = page.controls
    controls.options_button.click()
    for step in (
        button(page, "Paragraphs").click,
        button(page, "The others").click,
        controls.telling.click,
        lambda: controls.support.setValue(2),
    ):
        seconds(page, step)

    print_header("Tree page", "Measured")
    opening = seconds(page, lambda: controls.length.setValue(DOCUMENTS))
    canvas = page.pane.canvas
    print_row(f"Growing and opening a tree of {len(canvas.drawing.tree):,} nodes", f"{opening:.2f} s")
    print_row("Panning as it opens", frame_rate(canvas, 1, 0))
    print_row("Opening every node", f"{seconds(page, lambda: click(button(page, 'Open everything'))):.2f} s")
    canvas.fit()
    whole, layout = canvas.camera.zoom, canvas.drawing.layout
    print_row(
        "Panning, all open and all in view",
        frame_rate(canvas, whole, int(np.argsort(layout.row)[-len(layout) // 20])),
    )
    busiest = int(np.flatnonzero(layout.row == np.bincount(layout.row).argmax())[0])
    for zoom in (0.05, 0.2, MIN_TEXT_ZOOM + 0.001, 0.6, 1):
        print_row(f"Panning, all open, at {zoom:.0%} zoom", frame_rate(canvas, zoom, busiest))

    memory = []
    for rebuild in range(1, int(rebuilds) + 1):
        seconds(page, lambda more=rebuild % 2: controls.length.setValue(DOCUMENTS + more))
        if rebuild % 10 == 0:
            memory.append(megabytes())
    print_row(
        f"Memory after 10 and after {rebuilds} rebuilds",
        f"{memory[0]:.0f} MB, {memory[-1]:.0f} MB (most {max(memory):.0f} MB)",
    )


if __name__ == "__main__":
    with scratch_application():
        main(*sys.argv[1:])
