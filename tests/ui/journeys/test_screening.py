"""A reviewer knows one or a few messages about deliveries, and screens the unread rest for more."""

import csv
import shutil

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
    click_cell,
    go_to,
    press_button,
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
    click(button(window, "Add a file…"))
    assert f"Starts from {len(KNOWN)} known documents" in visible_text(window)
    start = button(window, "Start screening")
    click(start)
    assert not start.isEnabled()


def press(key):
    QTest.keyClick(QApplication.focusWidget(), key)


def test_from_a_ris_file_and_one_known_paper_until_it_is_safe_to_stop(window, tmp_path):
    rows = [row for row in range(len(WHOLE)) if row in RELEVANT or row % 2]
    records = (
        f"TY  - JOUR\nAU  - Writer {row}\nPY  - 2020\nTI  - {' '.join(WHOLE.texts[row].split())}\n"
        f"DO  - 10.5555/{row}\nER  - \n"
        for row in rows
    )
    (tmp_path / "search.ris").write_text("\n".join(records), "utf-8")
    open_file(window, tmp_path / "search.ris")
    page = window.workspace.page("Label").screening
    QTest.keyClicks(QApplication.focusWidget(), f"https://doi.org/10.5555/{KNOWN[0]}\r")
    wait_until_idle(window)
    click_cell(page.setup.known.table, 0, "Relevant")
    press_button(window, page, "Start screening")
    assert not (window.toolbar.train.isVisible() or window.toolbar.finish.isVisible())

    read = []
    while not page.card.verdict.text().startswith("You may stop"):
        for _ in range(10):
            read.append(rows[page.document])
            assert f"Writer {read[-1]}" in page.source.text()
            press(Qt.Key.Key_R if read[-1] in RELEVANT else Qt.Key.Key_N)
        wait_until_idle(window)
    found = RELEVANT.intersection(read) | {KNOWN[0]}
    assert KNOWN[0] not in read and len(read) < len(rows) - 10 and len(found) >= 0.95 * len(RELEVANT)

    press_button(window, page, "Export…", tmp_path / "screened")
    again = read_corpus(tmp_path / "screened.ris")
    pairs = zip(again.columns["doi"], again.labels, strict=True)
    assert {doi for doi, labels in pairs if labels == ("relevant",)} == {f"10.5555/{row}" for row in found}
    assert len(again) == len(rows)
    assert f"Records screened,{len(read)}" in (tmp_path / "screened PRISMA.csv").read_text("utf-8-sig")


def test_from_a_file_of_known_documents_to_a_ranked_list(window, tmp_path):
    from_two_files(window, tmp_path)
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
    assert window.toolbar.train.isVisible() and not window.toolbar.finish.isVisible()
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
