"""Trees saved as pictures."""

import xml.etree.ElementTree as ElementTree

import numpy as np
from PySide6.QtGui import QImage

from baca_gui.ui.widgets import theme
from tests.ui.driving import (
    PERSIAN,
    answer,
    button,
    click,
    go_to,
    messages,
    open_corpus,
    open_sample,
    wait_until_idle,
)
from tests.ui.pages.tree.driving import (
    Key,
    corpus_of,
    paragraphs,
    press,
)


def test_pictures_hold_the_whole_of_both_trees_with_persian_words(window, tmp_path):
    open_sample(window, PERSIAN)
    page = go_to(window, "Tree")
    click(button(page, "Side by side"))
    wait_until_idle(window)
    press(page, *[Key.Key_Plus] * 5)
    answer(tmp_path / "tree.svg", tmp_path / "tree.png")
    click(button(page, "Save as picture"))
    click(button(page, "Save as picture"))
    written = {
        "".join(each.itertext()).strip()
        for each in ElementTree.parse(tmp_path / "tree.svg").findall(".//{*}text")
    }
    for drawing in (pane.drawing for pane in page.panes.both):
        assert {drawing.built.words[word] for word in drawing.layout.word if word >= 0} <= written
    image = QImage(str(tmp_path / "tree.png"))
    assert image.width() >= sum(pane.drawing.size[0] for pane in page.panes.both)
    assert len({image.pixel(x, image.height() // 3) for x in range(image.width())}) > 10


def test_a_huge_open_tree_is_sketched_and_refused_as_a_picture(window):
    chance = np.random.default_rng(0)
    texts = [" ".join(f"w{word}" for word in chance.integers(0, 300, 120)) for _ in range(50)]
    open_corpus(window, corpus_of(*((text, "x") for text in texts)), language="none")
    page = paragraphs(window)
    click(button(page, "Open everything"))
    click(button(page, "Fit"))
    canvas = page.pane.canvas
    image, place = canvas.grab().toImage(), canvas.place_of(len(canvas.drawing.layout) - 1)
    assert image.pixelColor(int(place.x()), int(place.y())) == theme.class_colour("x")
    answer("OK")
    click(button(page, "Save as picture"))
    assert "fold some branches" in messages[0]
