"""What a user does on the Rules page, by mouse and keys."""

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from baca_gui.ui.pages.rules.class_table import SUPPORT, track_of
from tests.project.projects import support_desk
from tests.ui.driving import button, cells, choose, click, click_cell, go_to, wait_until, wait_until_idle

Key = Qt.Key
CTRL, SHIFT, ALT, PLAIN = (
    getattr(Qt.KeyboardModifier, f"{name}Modifier") for name in ("Control", "Shift", "Alt", "No")
)
LEFT = Qt.MouseButton.LeftButton


def open_rules(window, method="weighted", signed=False):
    window.session.open(support_desk(method, signed))
    return go_to(window, "Rules")


def open_tab(tabs, number):
    QTest.mouseClick(tabs.tabBar(), LEFT, PLAIN, tabs.tabBar().tabRect(number).center())


def keyboard():
    """Whatever has the keys: an open popup, or else the focused widget."""
    QApplication.processEvents()
    if popup := QApplication.activePopupWidget():
        return popup
    # With no window manager, nothing hands the keys back after a popup or a dialog.
    window = next(
        each for each in QApplication.topLevelWidgets() if each.inherits("QMainWindow") and each.isVisible()
    )
    window.activateWindow()
    wait_until(lambda: QApplication.activeWindow() is window)
    return QApplication.focusWidget()


def press(key, modifier=PLAIN):
    QTest.keyClick(keyboard(), key, modifier)
    keyboard()


def type_text(text, replacing=False):
    if replacing:
        press(Key.Key_A, CTRL)
    for character in text:
        if character.isascii():
            QTest.keyClicks(keyboard(), character)
        else:
            # QTest has keys for ASCII alone.
            QApplication.sendEvent(keyboard(), QKeyEvent(QEvent.Type.KeyPress, 0, PLAIN, character))


def write_rule(page, text, label, always=False):
    click(button(page, "Add rule"))
    choose(page.editor.picker, label)
    if always:
        click(page.editor.always)
    page.editor.field.setFocus()
    type_text(text)
    press(Key.Key_Return)
    wait_until_idle(page.window())


def pick(page, text, title="Rule", **how):
    """Click in the highest row of a rule that reads so."""
    click_cell(page.table, page.table.shown_rows()[cells(page.table, "Rule").index(text)], title, **how)


def cell(page, text, title):
    return cells(page.table, title)[cells(page.table, "Rule").index(text)]


def steps(page):
    return [step.label for step in page.session.history.steps[1:]]


def slider_point(table, row, share):
    index = table.index_of(row, SUPPORT)
    table.scrollTo(index)
    track = track_of(table.visualRect(index))
    return QPoint(track.left() + round(share * track.width()), track.center().y())
