"""A seeded random walk over whatever the window offers, without waiting for its jobs."""

import gc
import random
import time
from contextlib import suppress
from dataclasses import replace

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialogButtonBox,
    QFileDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
    QPushButton,
    QSlider,
    QTabBar,
    QTextEdit,
    QWidget,
)

from baca_gui.corpus.samples import SAMPLES
from baca_gui.errors import BacaError
from baca_gui.project import storage
from baca_gui.project.editing import commands, rule_commands
from baca_gui.project.merging.provenance import Provenance
from baca_gui.ui.files.compare_dialog import CompareDialog
from baca_gui.ui.files.merge_dialog import MergeDialog
from baca_gui.ui.files.versions import VersionDialog
from baca_gui.ui.shell.window import MainWindow
from baca_gui.ui.shell.workspace import PAGES
from baca_gui.ui.widgets.table import Table
from tests.evaluation.drift.batches import with_loans
from tests.ui.browsing import write_csv
from tests.ui.driving import click_cell, trigger, wait_until, wait_until_idle

_TYPED = [
    "refund",
    "parcel AND NOT late",
    '"my card" OR cancel*',
    "(",
    "<b>&x",
    "3",
    "-1.5",
    "OTHERWISE",
    "W4 W5",
]
_KEYS = [
    "Down",
    "Down",
    "Up",
    "Left",
    "Right",
    "Return",
    "Space",
    "Delete",
    "F2",
    "F3",
    "Escape",
    "R",
    "N",
    "U",
    "1",
    "2",
    "0",
    "Backspace",
    "Y",
    "C",
]
# The download needs a network, and the walk closes windows in its own way.
_AVOIDED = ("Newsgroups", "Quit", "Light", "Dark", "Follow the system")
_LEFT = Qt.MouseButton.LeftButton


class Walk:
    """Put `present` in the place of `dialogs.present`."""

    def __init__(self, seed, folder):
        self.chance, self.folder, self.log = random.Random(seed), folder, []
        self.window = self._new_window()
        self._closed = []
        self._depth = 0
        self.batch_weight = 2
        self.seen = set()
        """The titles of the dialogs that were opened, and the kinds of the Classify page's tabs."""
        self._replies = []

    def _new_window(self):
        window = MainWindow()
        window.resize(1366, 740)
        window.show()
        window.activateWindow()
        return window

    def step(self):
        window, chance = self.window, self.chance
        weights = {
            self._page: 8,
            self._menu: 5,
            self._press: 16,
            self._cell: 14,
            self._drag: 6,
            self._choose: 4,
            self._tab: 4,
            self._type: 8,
            self._key: 12,
            self._label: 3,
            self._classify: self.batch_weight,
            self._versions: self.batch_weight / 2,
            self._undo: 5,
            self._train: 3,
            self._cancel: 2,
            self._wait: 4,
            self._open: 1,
            self._close: 0.4,
        }
        act = (
            chance.choices(list(weights), list(weights.values()))[0] if window.session.history else self._open
        )
        self.log.append(act.__name__)
        act(window)
        end = time.monotonic() + chance.choice([0, 0, 0, 0.01, 0.05])
        wait_until(lambda: time.monotonic() > end)
        while popup := QApplication.activePopupWidget():
            popup.close()
        gc.collect(0)

    def end(self):
        wait_until_idle(self.window)
        self._depth = 99
        self.window.session.stop()
        self._closed.append(self.window)
        self.window.saver.discard_autosave()
        self._bury()

    def _bury(self):
        for window in self._closed:
            assert window.session.worker.join(120), "A job ignored Cancel"
            window.deleteLater()
        self._closed.clear()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def present(self, dialog):
        chance = self.chance
        self.seen.add(dialog.windowTitle())
        if isinstance(dialog, QFileDialog) and self._replies:
            return str(self._replies.pop())
        if isinstance(dialog, QMessageBox):
            return chance.choice(dialog.buttons()).text()
        if isinstance(dialog, QFileDialog):
            if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
                return str(self.folder / chance.choice("ab"))
            files = [SAMPLES[2].path, *sorted(self.folder.glob("[ab].*"))]
            return str(chance.choice(files)) if dialog.fileMode() != QFileDialog.FileMode.Directory else ""
        if self._depth > 1:
            return ""
        self._depth += 1
        dialog.show()
        if isinstance(dialog, VersionDialog):
            dialog.name.setText(f"Version {len(self.log)}")
        for _ in range(10 if isinstance(dialog, CompareDialog | MergeDialog) else 3):
            if dialog.isVisible():
                if isinstance(dialog, CompareDialog) and chance.random() < 0.5:
                    wait_until(lambda: not dialog.compared.running)
                chance.choice([self._press, self._cell, self._choose, self._type, self._tab])(dialog)
                QApplication.processEvents()
        box = dialog.findChild(QDialogButtonBox)
        if dialog.isVisible() and box and box.buttons():
            box.buttons()[0].click()
        if dialog.isVisible():
            dialog.reject()
        self._depth -= 1
        return "OK" if dialog.result() else ""

    def _pick(self, parent, kind, wanted=lambda _: True):
        found = [
            each
            for each in parent.findChildren(kind)
            if each.isVisible() and each.isEnabled() and wanted(each)
        ]
        if not found:
            return None
        chosen = self.chance.choice(found)
        self.log[-1] += f" {chosen.accessibleName() or getattr(chosen, 'text', str)()}"
        return chosen

    def _use_menu(self, menu):
        menu.aboutToShow.emit()
        entries = [each for each in menu.actions() if each.isEnabled() and each.text() and not each.menu()]
        if entries := [each for each in entries if not any(word in each.text() for word in _AVOIDED)]:
            entry = self.chance.choice(entries)
            self.log[-1] += f" {entry.text()}"
            entry.trigger()

    def _page(self, window):
        window.go_to(self.chance.choice([*PAGES, "Rules", "Rules"]))

    def _menu(self, window):
        self._use_menu(self.chance.choice(window.menuBar().findChildren(QMenu)))

    def _press(self, parent):
        if button := self._pick(
            parent, QAbstractButton, lambda each: "Newsgroups" not in each.accessibleName()
        ):
            menu = button.menu() if hasattr(button, "menu") else None
            self._use_menu(menu) if menu else button.click()

    def _cell(self, parent):
        if table := self._pick(parent, Table, lambda each: len(each.shown_rows())):
            row, title = (
                self.chance.choice(table.shown_rows()[:30]),
                self.chance.choice(table.source.columns).title,
            )
            modifier = self.chance.choice(
                [Qt.KeyboardModifier.NoModifier] * 3 + [Qt.KeyboardModifier.ShiftModifier]
            )
            click_cell(table, row, title, double=self.chance.random() < 0.3, modifier=modifier)

    def _drag(self, parent):
        if slider := self._pick(parent, QSlider):
            slider.setSliderDown(True)
            for _ in range(4):
                slider.setSliderPosition(self.chance.randint(slider.minimum(), slider.maximum()))
                QApplication.processEvents()
            slider.setSliderDown(False)
        elif canvas := self._pick(parent, QWidget, lambda each: each.height() > 200 and not each.children()):
            start, end = (
                QPoint(self.chance.randrange(canvas.width()), self.chance.randrange(200)) for _ in "ab"
            )
            QTest.mousePress(canvas, _LEFT, pos=start)
            QTest.mouseMove(canvas, end)
            QTest.mouseRelease(canvas, _LEFT, pos=self.chance.choice([start, end]))

    def _choose(self, parent):
        if choice := self._pick(parent, QComboBox, QComboBox.count):
            choice.setCurrentIndex(self.chance.randrange(choice.count()))
            choice.activated.emit(choice.currentIndex())

    def _tab(self, parent):
        if tabs := self._pick(parent, QTabBar):
            tabs.setCurrentIndex(self.chance.choice(list(filter(tabs.isTabVisible, range(tabs.count())))))

    def _type(self, parent):
        kind = self.chance.choice([QLineEdit, QLineEdit, QTextEdit])
        if field := self._pick(parent, kind, lambda each: not each.isReadOnly()):
            field.setFocus()
            field.selectAll()
            QTest.keyClicks(field, self.chance.choice([*_TYPED, ""]) + "\b\r"[self.chance.random() < 0.7])

    def _key(self, window):
        key = self.chance.choice(_KEYS)
        self.log[-1] += f" {key}"
        # As on a desktop, where the window becomes active again when a dialog closes.
        window.activateWindow()
        QApplication.processEvents()
        QTest.keyClick(window.focusWidget() or window, getattr(Qt.Key, f"Key_{key}"))

    def _label(self, window):
        """A run of answers, since single keys would seldom get as far as a model."""
        page = window.go_to("Label")
        page.show_mode(self.chance.choice([page.themes, page.labelling, page.labelling]))
        if self.chance.random() < 0.5:
            wait_until_idle(window)
        for _ in range(self.chance.randint(1, 6)):
            keys = self.chance.choice(["1", "2", "3", "\r", "0", "\b", "+Fees\r", "+Other\r"])
            for key in keys:
                QTest.keyClicks(window.focusWidget() or window, key)

    def _classify(self, window):
        """Chance alone would seldom choose a file, and then stay for its tabs."""
        page, chance = window.go_to("Classify"), self.chance
        if window.session.trained and (page.results.classified is None or chance.random() < 0.2):
            texts = [*window.session.state.corpus.texts[:100], *with_loans(300)[0][::10]]
            rows = [[text, f"2026-0{1 + row % 3}-01"] for row, text in enumerate(texts)]
            page.classify(write_csv(self.folder / "batch.csv", [["text", "date"], *rows]))
            wait_until_idle(window)
        page.tabs.setCurrentIndex(chance.randrange(page.tabs.count()))
        if chance.random() < 0.7:
            wait_until_idle(window)
        tab = page.tabs.currentWidget()
        if tab.isVisible():
            self.seen.add(type(tab).__name__)
        for _ in range(chance.randint(1, 5)):
            chance.choice([self._press, self._press, self._cell, self._choose, self._type])(tab)
            if tab is page.check:
                QTest.keyClicks(window.focusWidget() or window, chance.choice("yync\b"))

    def _versions(self, window):
        session, chance = window.session, self.chance
        if not session.trained:
            return
        command = chance.choice(["Name this version…", "Compare versions…", "Merge a copy…", "History"])
        self.log[-1] += f" {command}"
        if command == "Merge a copy…":
            wait_until_idle(window)
            self._replies.append(self._colleagues_copy(session.state))
        if command == "History":
            window.workspace.history.show()
            self._press(window.workspace.history)
        elif session.trained:
            trigger(window, command)
        if chance.random() < 0.7:
            wait_until_idle(window)
        self._replies.clear()

    def _colleagues_copy(self, state):
        rows = self.chance.sample(range(len(state.corpus)), min(3, len(state.corpus)))
        state = commands.relabel(
            state, {row: [self.chance.choice(["Fees", "Billing"])] for row in rows}
        ).state
        with suppress(BacaError):
            state = rule_commands.write_rule(state, self.chance.choice(_TYPED[:3]), "Fees").state
        path = self.folder / f"theirs {len(self.log)}.baca"
        storage.save_project(replace(state, provenance=Provenance()), path)
        return path

    def _undo(self, window):
        self.chance.choice([window.session.undo, window.session.undo, window.session.redo])()

    def _train(self, window):
        window.train()

    def _cancel(self, window):
        if cancel := self._pick(window.status, QPushButton):
            cancel.click()

    def _wait(self, window):
        wait_until_idle(window)

    def _open(self, window):
        projects = sorted(self.folder.glob("*.baca"))
        if projects and self.chance.random() < 0.4:
            window.opener.open_path(self.chance.choice(projects))
        else:
            window.opener.open_sample(self.chance.choice([SAMPLES[0], SAMPLES[3], *SAMPLES]))
        wait_until_idle(window)
        if window.session.history:
            window.train()

    def _close(self, window):
        window.train()
        window.close()
        wait_until(lambda: not (window.isVisible() and window.session.worker.busy("save")))
        if not window.isVisible():
            self._bury()
            self._closed.append(window)
            self.window = self._new_window()
