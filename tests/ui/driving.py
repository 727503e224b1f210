"""Driving the window as a user would.

def test_something(window):
    open_trained(window)                      # the support messages, trained
    page = go_to(window, "Rules")
    answer(tmp_path / "rules.csv")            # for the next dialog
    click(button(page, "Export…"))
    wait_until_idle(window)
"""

import time
from collections import deque
from functools import cache, partial
from pathlib import Path

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLabel, QMessageBox

from baca_gui.corpus.samples import SAMPLES
from baca_gui.settings import Settings
from baca_gui.ui.core import training
from baca_gui.ui.files.names_dialog import NamesDialog
from baca_gui.ui.widgets.plain import as_caption

SUPPORT, PERSIAN, TABLE_1, RESIDENTS = SAMPLES

answers = deque()
messages = []
"""The text of every message box so far."""
unexpected = []
"""Dialogs that no answer was waiting for. The `window` fixture fails a test that leaves any."""


def answer(*replies):
    """Replies for the next dialogs, in order.

    A path for a file dialog, a button's text for a message ("OK" to acknowledge an error), None to cancel,
    or a function that is given the dialog, fills it in and presses its button.
    """
    answers.extend(replies)


class ForNames(partial):
    """A reply to the list of names before an export. Without one, all names are kept."""


def present(dialog):
    """Stands in for `dialogs.present`."""
    if isinstance(dialog, NamesDialog) and not (answers and isinstance(answers[0], ForNames)):
        dialog.keep.click()
        return "OK"
    text = dialog.text() if isinstance(dialog, QMessageBox) else dialog.windowTitle()
    if isinstance(dialog, QMessageBox):
        messages.append(text)
    if not answers:
        unexpected.append(text)
        return ""
    reply = answers.popleft()
    if callable(reply):
        dialog.show()
        reply(dialog)
        dialog.hide()
        return "OK" if dialog.result() == QDialog.DialogCode.Accepted else ""
    if isinstance(dialog, QMessageBox) and reply is not None:
        reply = as_caption(reply)
        assert reply in [each.text() for each in dialog.buttons()], f"No button {reply!r} under {text!r}"
    return "" if reply is None else str(reply)


def wait_until(condition, seconds=120):
    """The limit allows for compiling the kernels. Unlike QTest.qWait, sleeping lets the worker run."""
    deadline = time.monotonic() + seconds
    while True:
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if condition():
            return
        assert time.monotonic() < deadline, "Waited in vain"
        time.sleep(0.002)


def wait_until_idle(window):
    """Until no job is running or due."""
    wait_until(lambda: window.session.idle)


def open_corpus(window, corpus, **settings):
    """A `Corpus` or a file's path, not yet trained."""
    window.session.open(_started(corpus, settings))
    wait_until_idle(window)


def open_sample(window, sample=SUPPORT, **settings):
    open_corpus(window, sample.path, **sample.settings | settings)


def open_trained(window, sample=SUPPORT, **settings):
    """As `open_sample` and `train`, but trained only once for all tests, and with nothing to undo."""
    window.session.open(_trained(sample, tuple(settings.items())))
    wait_until_idle(window)


def train(window, **settings):
    training.train(window.session, **settings)
    wait_until_idle(window)


def choose_method(window, title):
    """In Settings, which trains again if there are rules."""

    def fill(dialog):
        if title == "Only my rules":
            button(dialog, title).click()
        else:
            choose(dialog.editors["method"], title)
        click(button(dialog, "Apply"))

    press_button(window, window.toolbar, "Settings", fill)


def go_to(window, name):
    page = window.go_to(name)
    wait_until_idle(window)
    return page


def button(parent, text):
    """The visible button or link with this text or accessible name, or else the one that starts with it."""
    shown = [each for each in parent.findChildren(QAbstractButton) if each.isVisible()]
    names = [
        (each, name) for each in shown for name in (each.text().replace("&&", "&"), each.accessibleName())
    ]
    found = [each for each, name in names if name == text] or [
        e for e, name in names if name.startswith(text)
    ]
    assert found, f"No button {text!r} among {[name for _, name in names if name]}"
    return found[0]


def click(widget):
    assert widget.isVisible() and widget.isEnabled()
    QTest.mouseClick(widget, Qt.MouseButton.LeftButton)


def click_cell(table, row, title, double=False, modifier=Qt.KeyboardModifier.NoModifier):
    index = table.index_of(row, title)
    table.scrollTo(index)
    place = (table.viewport(), Qt.MouseButton.LeftButton, modifier, table.visualRect(index).center())
    QTest.mouseClick(*place)
    if double:
        QTest.mouseDClick(*place)


def cells(table, title):
    """A column's texts, from top to bottom."""
    column = next(each for each in table.source.columns if each.title == title)
    return [column.text(row) for row in table.shown_rows().tolist()]


def choose(picker, text):
    """Pick an entry of a drop-down list, as a user does."""
    assert picker.findText(text) >= 0, f"No entry {text!r}"
    picker.setCurrentIndex(picker.findText(text))
    picker.activated.emit(picker.currentIndex())


def trigger(parent, text):
    """Choose a menu entry or another action by its text."""
    found = [each for each in parent.findChildren(QAction) if each.text() == as_caption(text)]
    assert found and found[0].isEnabled(), f"No enabled action {text!r}"
    found[0].trigger()


def use(window, command, *replies):
    """Choose a menu entry, answer its dialogs, and wait for its work."""
    answer(*replies)
    trigger(window, command)
    wait_until_idle(window)


def press_button(window, parent, text, *replies):
    """Click a button, answer its dialogs, and wait for its work."""
    answer(*replies)
    click(button(parent, text))
    wait_until_idle(window)


def visible_text(parent):
    """All that the labels and buttons show, a line each."""
    widgets = [*parent.findChildren(QLabel), *parent.findChildren(QAbstractButton)]
    return "\n".join(each.text() for each in widgets if each.isVisible() and each.text())


def _started(corpus, settings):
    from baca_gui.corpus.reading import read_corpus
    from baca_gui.project import jobs

    return jobs.start(read_corpus(corpus) if isinstance(corpus, str | Path) else corpus, Settings(**settings))


@cache
def _trained(sample, settings):
    from baca_gui.project import jobs

    state = _started(sample.path, sample.settings | dict(settings))
    return jobs.train(state, state.settings).state
