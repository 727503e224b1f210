"""Working the Label page by keys."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.ui.driving import cells, go_to, wait_until

Key = Qt.Key


def press(window, keys):
    """A text, or one special key, sent to whatever has the focus."""
    for key in keys if isinstance(keys, str) else [keys]:
        (QTest.keyClicks if isinstance(key, str) else QTest.keyClick)(window.focusWidget(), key)


def open_labelling(window):
    page = go_to(window, "Label")
    page.show_mode(page.labelling)
    wait_until(lambda: page.labelling.offer)
    return page.labelling


def keys_of(mode):
    return dict(zip(cells(mode.classes.table, "Class"), cells(mode.classes.table, "Key"), strict=True))


def choose_class(window, mode, name):
    """By its key if it has one, or else by its name."""
    if key := keys_of(mode).get(name):
        press(window, key.lower())
    else:
        press(window, "+" * (window.focusWidget() is not mode.classes.search) + name)
        press(window, Key.Key_Return)


def label_by(window, mode, truth, times):
    """`truth` has each row's class. Gives the offers."""
    offers = []
    for _ in range(times):
        wait_until(lambda: mode.offer)
        offers.append(mode.offer)
        choose_class(window, mode, truth[mode.offer.row])
    return offers
