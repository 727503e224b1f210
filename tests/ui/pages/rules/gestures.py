"""What a user does on the Rules page, by mouse and keys."""

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.project.projects import support_desk
from tests.ui.driving import button, cells, choose, click, click_cell, go_to, wait_until, wait_until_idle

Key = Qt.Key
CTRL, SHIFT, ALT, PLAIN = (
    getattr(Qt.KeyboardModifier, f"{name}Modifier") for name in ("Control", "Shift", "Alt", "No")
)
LEFT = Qt.MouseButton.LeftButton


def open_rules(window, method="weighted", signed=False):
    window.session.open(support_desk(method, signed))
    return go_to_table(window)


def go_to_table(window):
    page = go_to(window, "Rules")
    QTest.mouseClick(page.views, LEFT, PLAIN, page.views.tabRect(1).center())
    wait_until_idle(window)
    return page


THEMES, SUPPORT_TAB, TARGET = range(3)


def go_to_class(window, name, tab=THEMES):
    """The overview, with this class selected."""
    page = go_to(window, "Rules")
    QTest.mouseClick(page.views, LEFT, PLAIN, page.views.tabRect(0).center())
    click_cell(page.overview.classes, window.session.state.classes.index(name), "Class")
    open_tab(page.overview.tabs, tab)
    wait_until_idle(window)
    return page.overview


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


def slider_point(slider, share):
    """The middle of the handle, when it stands that far along."""
    return QPoint(8 + round(share * (slider.width() - 16)), slider.height() // 2)


def drag(slider, *shares):
    """Yields after each move, with the button still down."""
    point = slider_point(slider, slider.value() / max(1, slider.maximum()))
    QTest.mousePress(slider, LEFT, PLAIN, point)
    for share in shares:
        QTest.mouseMove(slider, point := slider_point(slider, share))
        yield
    QTest.mouseRelease(slider, LEFT, PLAIN, point)
