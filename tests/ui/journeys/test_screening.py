"""A reviewer knows a few messages about deliveries, and screens the unread rest for more."""

import csv
import shutil

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from baca_gui import read_corpus
from baca_gui.project.recovery.locks import recovery_folder
from baca_gui.ui.shell.workspace import PAGES
from baca_gui.ui.widgets import theme
from tests.ui.driving import (
    SUPPORT,
    answer,
    button,
    click,
    go_to,
    trigger,
    visible_text,
    wait_until_idle,
)

WHOLE = read_corpus(SUPPORT.path)
RELEVANT = {row for row, labels in enumerate(WHOLE.labels) if labels == ("Delivery",)}
KNOWN = sorted(RELEVANT)[::3]
UNREAD = [row for row in range(len(WHOLE)) if row not in KNOWN]


def written(path, rows, labelled=False):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, ["ticket", "text", *["label"] * labelled], extrasaction="ignore")
        writer.writeheader()
        writer.writerows(
            {"ticket": row, "text": WHOLE.texts[row], "label": "Delivery" * (row in KNOWN)} for row in rows
        )
    return path


def open_file(window, path):
    answer(path)
    click(button(window.welcome, "Open a file…"))
    wait_until_idle(window)


def from_one_file(window, folder):
    open_file(window, written(folder / "all.csv", range(len(WHOLE)), labelled=True))
    click(window.toolbar.train)


def from_two_files(window, folder):
    open_file(window, written(folder / "known.csv", KNOWN))
    click(button(window.notices, "Find more like these"))
    answer(written(folder / "unread.csv", UNREAD))
    click(button(window, "Add unread from a file…"))
    assert f"All {len(KNOWN)} documents" in visible_text(window)
    start = button(window, "Rank the unread documents")
    click(start)
    assert not start.isEnabled()


def press(key):
    QTest.keyClick(QApplication.focusWidget(), key)


@pytest.mark.parametrize("begin", [from_one_file, from_two_files])
def test_from_a_few_known_documents_to_a_ranked_list(window, tmp_path, begin):
    begin(window, tmp_path)
    wait_until_idle(window)
    assert window.workspace.current_name == "Label"
    page, state = go_to(window, "Label").screening, window.session.state
    tickets, colour = list(map(int, state.corpus.columns["ticket"])), theme.class_colour(state.classes[0])

    judged = {}
    for _ in range(40):
        ticket = tickets[page.document]
        assert page.reader.text() == WHOLE.texts[ticket]
        judged[ticket] = "relevant" if ticket in RELEVANT else "not relevant"
        press(Qt.Key.Key_R if ticket in RELEVANT else Qt.Key.Key_N)
    wait_until_idle(window)
    found = len(RELEVANT.intersection(judged))
    by_chance = 40 * (len(RELEVANT) - len(KNOWN)) / len(UNREAD)
    assert 2 * by_chance < found < 40 and f"40 of {len(UNREAD)} read" in visible_text(page)
    assert theme.class_colour(state.classes[0]) == colour

    place = page.document
    for name in PAGES:
        go_to(window, name)
    trigger(window, "Label")
    assert page.document == place and page.table.hasFocus()

    answer(tmp_path / "ranked.csv")
    click(button(page, "Export…"))
    wait_until_idle(window)
    with (tmp_path / "ranked.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    scores = [float(row["score"]) for row in rows if row["score"]]
    assert sorted(int(row["ticket"]) for row in rows) == list(range(len(WHOLE)))
    assert len(scores) == len(UNREAD) - 40 and scores == sorted(scores, reverse=True)
    known = dict.fromkeys(KNOWN, "relevant")
    assert {int(row["ticket"]): row["judged"] for row in rows if row["judged"]} == judged | known


def test_judgements_outlive_a_window_that_is_killed(new_window, tmp_path):
    first = new_window()
    from_one_file(first, tmp_path)
    wait_until_idle(first)
    for key in (Qt.Key.Key_R, Qt.Key.Key_N, Qt.Key.Key_U):
        press(key)
    wait_until_idle(first)
    first.saver.autosave_now()
    wait_until_idle(first)
    # What a killed process leaves: the autosave, without its owner's lock.
    (folder,) = (each for each in recovery_folder().iterdir() if each.is_dir())
    shutil.copytree(folder, folder.with_name(folder.name + "0"))

    second = new_window()
    second.recoveries.look()
    click(button(second, "Recover"))
    wait_until_idle(second)
    assert second.workspace.current_name == "Label" and f"3 of {len(UNREAD)} read" in visible_text(second)
