"""Takes the manual's pictures by following the tutorial: python -m tests.screenshots, under a display."""

import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest

from baca_gui.ui.widgets import theme
from tests.benchmarks.desktop import scratch_window
from tests.ui.driving import (
    RESIDENTS,
    SUPPORT,
    answer,
    button,
    cells,
    choose,
    click,
    click_cell,
    go_to,
    open_sample,
    open_trained,
    wait_until,
    wait_until_idle,
)
from tests.ui.labelling import label_by
from tests.ui.pages.rules.gestures import Key, go_to_class, press, type_text
from tests.ui.residents import TRUTH, name_for

IMAGES = Path(__file__).parents[1] / "docs" / "images"
SIZE = (1366, 740)
MESSAGE = "The courier left my parcel in the rain and I want a refund"
RULE = "refund AND NOT parcel"


def shoot(window, name):
    # Some work starts only after a pause in typing.
    for _ in range(2):
        later = time.monotonic() + 0.5
        wait_until(lambda later=later: time.monotonic() > later and window.session.idle)
    window.status.say("")
    picture = window.grab().toImage().convertToFormat(QImage.Format.Format_RGB32)
    small = picture.convertToFormat(QImage.Format.Format_Indexed8, palette(picture))
    assert small.save(str(IMAGES / f"{name}.png"), quality=0)


def palette(picture):
    """256 colours, each in turn the one that is most missed."""
    colours, counts = np.unique(np.frombuffer(picture.constBits(), np.uint32), return_counts=True)
    channels = colours.view(np.uint8).reshape(-1, 4).astype(int)
    chosen, distance = [], np.full(len(colours), 3 * 255**2)
    for _ in range(256):
        chosen.append(int((counts * distance).argmax()))
        distance = np.minimum(distance, ((channels - channels[chosen[-1]]) ** 2).sum(axis=1))
    return colours[chosen].tolist()


def rules(window):
    overview = go_to_class(window, "Billing")
    wait_until(lambda: overview.themes.themes)
    shoot(window, "rules")


def explanation(window):
    page = go_to(window, "Explain")
    click(button(page, "Try your own text"))
    QTest.keyClick(page.editor, Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    QTest.keyClicks(page.editor, MESSAGE)
    shoot(window, "explain")


def new_rule(window):
    page = go_to(window, "Rules")
    click(button(page, "Add rule"))
    choose(page.editor.picker, "Returns")
    page.editor.field.setFocus()
    type_text(RULE)
    shoot(window, "new-rule")
    press(Key.Key_Return)
    wait_until_idle(window)


def tree(window):
    page = go_to(window, "Tree")
    choose(page.controls.name, "Billing")
    wait_until_idle(window)
    click_cell(page.lists.patterns, 0, "Pattern")
    shoot(window, "tree")


def mistakes(window):
    tabs = go_to(window, "Evaluate").tabs
    QTest.mouseClick(tabs, Qt.MouseButton.LeftButton, pos=tabs.tabRect(1).center())
    shoot(window, "mistakes")


def classified(window):
    page = go_to(window, "Classify")
    answer(SUPPORT.path)
    click(button(page, "Choose a file…"))
    shoot(window, "classify")


def without_labels(window):
    open_sample(window, RESIDENTS)
    page = go_to(window, "Label")
    for place, words in enumerate(cells(page.themes.table, "Words")):
        if place == 4:
            shoot(window, "themes")
        type_text(name_for(words))
        press(Key.Key_Return)
    click(button(page, "Train and start labelling"))
    for _ in range(15):
        wait_until_idle(window)
        label_by(window, page.labelling, TRUTH, 4)
    shoot(window, "label")


def main():
    IMAGES.mkdir(exist_ok=True)
    with scratch_window() as (window, _):
        theme.apply("light")
        window.resize(*SIZE)
        open_trained(window)
        for step in (rules, explanation, new_rule, tree, mistakes, classified, without_labels):
            step(window)


if __name__ == "__main__":
    main()
