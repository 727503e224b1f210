"""The whole window, for those who use a keyboard or a screen reader."""

from collections import Counter

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QMenu, QTabBar, QTabWidget, QWidget

from baca_gui.ui.shell.workspace import PAGES
from tests.ui.driving import answer, go_to, open_trained, trigger


def open_everything(window):
    open_trained(window)
    trigger(window, "History")
    for name in PAGES:
        go_to(window, name)
    window.session.show_documents("Some", [0, 1])


def nameless(parent):
    """Shown or not. A screen reader calls a button by its text, and a tab bar by its current tab."""
    return [
        f"{type(each).__name__} in {type(each.parent()).__name__}"
        for each in parent.findChildren(QWidget)
        if each.focusPolicy() & Qt.FocusPolicy.TabFocus
        and not (each.focusProxy() or isinstance(each, QTabBar) or each.window() is not parent)
        and not (each.accessibleName() or (isinstance(each, QAbstractButton) and each.text()))
        # Such a button gets its text when it has something to offer.
        and not (isinstance(each, QAbstractButton) and not each.isVisible())
    ]


def test_every_focusable_widget_has_a_name(window):
    open_everything(window)
    found = []
    for name in PAGES:
        page = go_to(window, name)
        found += nameless(window)
        for tabs in page.findChildren(QTabWidget):
            for place in range(tabs.count()):
                tabs.setCurrentIndex(place)
                found += nameless(window)
    answer(lambda dialog: found.extend(nameless(dialog)))
    trigger(window, "Settings…")
    assert not found


def test_tab_goes_through_the_page_then_the_panels_then_the_toolbar(window):
    open_everything(window)
    workspace = window.workspace
    for name in PAGES:
        page = go_to(window, name)
        parts = [page, workspace.documents, workspace.history, window.toolbar]
        workspace.navigation.setFocus()
        visited = []
        for _ in range(100):
            QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
            if workspace.navigation.hasFocus():
                break
            visited.append(QApplication.focusWidget())
        order = [place for each in visited for place, part in enumerate(parts) if part.isAncestorOf(each)]
        assert order == sorted(order) and set(order) == {0, 1, 2, 3}, name
        QTest.keyClick(workspace.navigation, Qt.Key.Key_Backtab, Qt.KeyboardModifier.ShiftModifier)
        assert visited[-1].hasFocus()


def test_no_key_means_two_things_in_one_place(window):
    open_everything(window)
    actions = [each for each in window.findChildren(QAction) if each.shortcuts()]
    assert len(actions) > 40
    for focused in {window, *(each.parent() for each in actions)}:
        keys = Counter(
            keys.toString()
            for each in actions
            if isinstance(each.parent(), QMenu) or each.parent().isAncestorOf(focused)
            for keys in each.shortcuts()
        )
        assert max(keys.values()) == 1, keys.most_common(1)
