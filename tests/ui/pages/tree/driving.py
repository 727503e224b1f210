"""Working the Tree page as a user does."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from baca_gui.corpus.corpus import Corpus
from baca_gui.project.state import Change, Due
from baca_gui.ui.pages.tree.painting import header_area
from tests.ui.driving import (
    button,
    click,
    go_to,
    wait_until_idle,
)

Key, LEFT = Qt.Key, Qt.MouseButton.LeftButton


def paragraphs(window):
    page = go_to(window, "Tree")
    if not page.controls.options.isVisible():
        click(button(page, "Options"))
    click(button(page, "Paragraphs"))
    wait_until_idle(window)
    return page


def drawn(page):
    """The nodes that show, as (word, count), and the box of each."""
    drawing = page.pane.drawing
    boxes = np.flatnonzero(drawing.layout.word >= 0).tolist()
    return {(drawing.built.words[drawing.layout.word[box]], drawing.numbers[box]): box for box in boxes}


def click_box(page, box):
    QTest.mouseClick(page.pane.canvas, LEFT, pos=page.pane.canvas.place_of(box).toPoint())


def header_point(page, word):
    canvas, drawing = page.pane.canvas, page.pane.drawing
    row = drawing.layout.row_words.tolist().index(drawing.built.words.index(word))
    return canvas.camera.on_screen(header_area(drawing, canvas.camera, row).center()).toPoint()


def press(page, *keys, modifier=Qt.KeyboardModifier.NoModifier):
    page.pane.canvas.setFocus()
    for key in keys:
        QTest.keyClick(page.pane.canvas, key, modifier)
        wait_until_idle(page)


def type_number(page, box, number):
    box.setFocus()
    box.selectAll()
    QTest.keyClicks(box, str(number))
    QTest.keyClick(box, Key.Key_Return)
    wait_until_idle(page)


def search(page, text):
    page.search.setText(text)
    QTest.keyClick(page.search, Key.Key_Return)


def in_view(canvas, boxes):
    return all(canvas.rect().contains(canvas.place_of(box).toPoint()) for box in boxes)


def edit(window, **changes):
    def command(state):
        return Change("Edit", state.edited(Due.NOTHING, edits=replace(state.edits, **changes)))

    window.session.apply(command)
    wait_until_idle(window)


def corpus_of(*documents):
    return Corpus(
        "test", [text for text, _ in documents], [(label,) if label else () for _, label in documents]
    )
