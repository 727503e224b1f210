"""Shared by the tests of the pages that list and relabel documents."""

import csv

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QLineEdit

from tests.ui.driving import answer, button, click, click_cell, wait_until_idle

CONTROL = Qt.KeyboardModifier.ControlModifier
MARKUP = "<img src=x> R&D"


def write_csv(path, rows, encoding="utf-8", **dialect):
    with path.open("w", newline="", encoding=encoding) as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def read_csv(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def search(window, box, text):
    box.setText(text)
    QTest.keyClick(box, Qt.Key.Key_Return)
    wait_until_idle(window)


def select(table, rows, title="Document"):
    click_cell(table, rows[0], title)
    for row in rows[1:]:
        click_cell(table, row, title, modifier=CONTROL)


def typing(text):
    """An answer to a dialog that asks for a line of text."""

    def fill(dialog):
        dialog.findChild(QLineEdit).setText(text)
        click(button(dialog, "OK"))

    return fill


def tick(listing, text):
    (item,) = listing.findItems(text, Qt.MatchFlag.MatchExactly)
    listing.setCurrentItem(item)
    QTest.keyClick(listing, Qt.Key.Key_Space)


def set_label(window, tab, rows, typed="", ticks=()):
    def fill(dialog):
        QTest.keyClicks(dialog.search, typed)
        for name in ticks:
            tick(dialog.list, name)
        click(button(dialog, "Set label"))

    select(tab.table, rows)
    answer(fill)
    click(button(tab, "Set label…"))
    wait_until_idle(window)


def open_tab(window, page, tab):
    bar = page.tabs.tabBar()
    QTest.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.tabRect(page.tabs.indexOf(tab)).center())
    wait_until_idle(window)
    # Widgets that a job's result added show at the next turn.
    wait_until_idle(window)
    return tab


def renders_no_markup(parent):
    marked = [label for label in parent.findChildren(QLabel) if "<img" in label.text()]
    return marked and all(label.textFormat() == Qt.TextFormat.PlainText for label in marked)
