"""A support lead launches a router, meets a new topic a month later, and has the change signed off."""

from lxml import html
from PySide6.QtTest import QTest

from baca_gui import read_corpus
from baca_gui.corpus.reading import read_table
from tests.ui.browsing import typing, write_csv
from tests.ui.driving import (
    RESIDENTS,
    SUPPORT,
    button,
    cells,
    click,
    go_to,
    messages,
    press_button,
    use,
    visible_text,
    wait_until_idle,
)
from tests.ui.files.test_versions import naming
from tests.ui.journeys.test_routing import decide_only_when_sure
from tests.ui.pages.label.test_suspects_mode import suspects
from tests.ui.pages.rules.gestures import go_to_table, write_rule

WRONG, TIERS = range(0, 300, 25), ("gold", "standard", "standard")


def correct_the_suspects(window, truth):
    mode = suspects(window)
    for _ in range(12):
        (suggested,), place = truth[mode.document], mode.table.current_row()
        QTest.keyClicks(mode.table, "c" if cells(mode.table, "Suggested")[place] == suggested else "k")
    labels = window.session.state.corpus.labels
    assert sum(labels[row] == truth[row] for row in WRONG) >= 3
    press_button(window, window.toolbar, "Train")


def add_rules(window):
    def make_list(dialog):
        press_button(window, dialog, "New list…", typing("law"))
        QTest.keyClicks(dialog.lists.field, "solicitor, lawyer, small claims\r")
        assert dialog.isVisible() and len(cells(dialog.lists.entries, "Entry")) == 3
        click(button(dialog, "Apply"))

    page = go_to_table(window)
    press_button(window, page, "Word lists", make_list)
    write_rule(page, "LIST(law)", "Legal")
    write_rule(page, "tier = gold AND courier", "Delivery")
    assert {"LIST(law)", "tier = gold AND courier"} <= set(cells(page.table, "Rule"))


def test_a_new_topic_becomes_a_class_that_is_routed_and_signed_off(window, tmp_path):
    support, council = read_corpus(SUPPORT.path), read_corpus(RESIDENTS.path).texts
    labels = [support.labels[(row + 7 * (row in WRONG)) % 300][0] for row in range(300)]
    rows = [[text, TIERS[row % 3], labels[row]] for row, text in enumerate(support.texts)]
    use(window, "Open…", write_csv(tmp_path / "tickets.csv", [["text", "tier", "label"], *rows]))
    press_button(window, window.toolbar, "Train")
    correct_the_suspects(window, support.labels)
    add_rules(window)
    decide_only_when_sure(window)
    use(window, "Name this version…", naming("Launch"))
    use(window, "Export model…", tmp_path / "launch.baca", "OK")
    assert "It is the version “Launch”" in messages[-1]

    new = [text for text in council if "bin" in text or "rubbish" in text or "recycling" in text]
    later = [["text", "tier"], *([text, "standard"] for text in [*new, *support.texts[::2]])]
    page = go_to(window, "Classify")
    press_button(window, page, "Choose a file…", write_csv(tmp_path / "later.csv", later))
    press_button(window, page, "See what changed")
    page.changes.name.setText("Waste")
    press_button(window, page, "Make a class")
    assert "new topic" not in visible_text(page)
    press_button(window, page, "Export…", tmp_path / "routed.csv")
    routed = [row[2] == "Waste" for row in read_table(tmp_path / "routed.csv").rows]
    assert sum(routed[: len(new)]) > 0.6 * len(new) and sum(routed[len(new) :]) <= 3

    def sign_off(dialog):
        wait_until_idle(window)
        press_button(window, dialog, "Export a page", tmp_path / "sign-off.html")

    use(window, "Compare versions…", sign_off)
    text = html.parse(tmp_path / "sign-off.html").getroot().text_content()
    assert "From Launch to" in text and 'No document of "Waste" is among those scored' in text
