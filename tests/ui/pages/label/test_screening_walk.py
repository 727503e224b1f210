from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog

from baca_gui.ui.widgets import dialogs
from tests.ui.driving import RESIDENTS, click_cell, wait_until_idle
from tests.ui.walking import Walk


class ScreeningWalk(Walk):
    judged = 0

    def _label(self, window):
        page = window.go_to("Label")
        page.show_mode(page.screening)
        wait_until_idle(window)
        setup, table = page.screening.setup, page.screening.table
        if setup.known.isVisible():
            setup.known.search.setText(self.chance.choice(["bin", "park", "road"]))
            QTest.keyClicks(setup.known.search, "\r")
            wait_until_idle(window)
            if len(setup.known.table.shown_rows()):
                click_cell(setup.known.table, 0, "Relevant")
            setup.start.click()
            wait_until_idle(window)
        if table.isVisible():
            QTest.keyClicks(table, "".join(self.chance.choices("rnnub1", k=4)))
            self.judged += 1

    _train = _label

    def _tab(self, parent):
        (super()._tab if isinstance(parent, QDialog) else self._label)(parent)


def test_a_random_walk_through_screening_raises_nothing(desktop, monkeypatch, tmp_path):
    walk = ScreeningWalk(0, tmp_path)
    monkeypatch.setattr(dialogs, "present", walk.present)
    monkeypatch.setattr("tests.ui.walking.SAMPLES", [RESIDENTS] * 4)
    monkeypatch.setattr("tests.ui.walking.PAGES", ["Label"] * 6 + ["Corpus", "Tree", "Evaluate"])
    for _ in range(80):
        walk.step()
    walk.end()
    assert walk.judged
