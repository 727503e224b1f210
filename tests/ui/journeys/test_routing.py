"""A support lead routes messages: from an untidy Excel export to a routed file, a report and a command."""

import datetime

import pytest
import xlsxwriter
from lxml import html
from PySide6.QtTest import QTest

from baca_gui import read_corpus
from baca_gui.cli import main
from baca_gui.corpus.reading import read_table
from baca_gui.rules.rule_set import EXPERTS
from tests.ui.driving import (
    SUPPORT,
    button,
    cells,
    click,
    click_cell,
    go_to,
    press_button,
    use,
    visible_text,
    wait_until,
    wait_until_idle,
)
from tests.ui.pages.rules.gestures import (
    LEFT,
    PLAIN,
    SUPPORT_TAB,
    drag,
    go_to_class,
    go_to_table,
    write_rule,
)

HEADER = ["Ticket ID", "Received", "State", "What happened", "Queue"]
WITH_NOT, ALWAYS = "refund AND NOT parcel", "solicitor OR lawyer"
TRAINED, ADDED, NEW = slice(0, 250), slice(250, 275), slice(275, None)


@pytest.fixture
def export(tmp_path):
    """Writes some of the sample under a title, with blank rows, redactions and labels in mixed case."""
    corpus = read_corpus(SUPPORT.path)

    def write(name, part, labelled=True):
        width = len(HEADER) - (not labelled)
        with xlsxwriter.Workbook(tmp_path / name, {"default_date_format": "dd/mm/yyyy"}) as book:
            sheet = book.add_worksheet()
            sheet.merge_range(0, 0, 0, 3, "Tickets, exported on Friday")
            sheet.write_row(2, 0, HEADER[:width])
            for place, row in enumerate(range(len(corpus))[part]):
                (label,) = corpus.labels[row]
                text = corpus.texts[row] + " XXXX" * (label == "Billing")
                day = datetime.date.fromisoformat(corpus.columns["date"][row])
                spelt = label.upper() if row % 5 == 0 else f"{label.lower()} " if row % 7 == 0 else label
                line = [7000 + row, day, ("CA", "NY", "TX")[row % 3], text, spelt]
                sheet.write_row(3 + place + place // 20, 0, line[:width])
        return tmp_path / name

    return write


def evaluate(window, title):
    page = go_to(window, "Evaluate")
    number = [page.tabs.tabText(each) for each in range(page.tabs.count())].index(title)
    QTest.mouseClick(page.tabs, LEFT, PLAIN, page.tabs.tabRect(number).center())
    wait_until_idle(window)
    return page


def rule_words(window):
    return set(" ".join(cells(go_to(window, "Rules").table, "Rule")).split())


def read_the_worst_confusion(window):
    pairs = evaluate(window, "Mistakes").mistakes.pairs
    worst = [cells(pairs, title)[0] for title in ("True class", "Taken for", "Count")]
    click_cell(pairs, 0, "Count")
    wait_until_idle(window)
    listed = window.workspace.documents.list
    assert cells(listed, "Class") == [worst[0]] * int(worst[2])
    assert {each or "no label" for each in cells(listed, "Predicted")} == {worst[1] or "no label"}
    press_button(window, window.workspace.documents, "Close")


def edit_the_rules(window):
    def ban(dialog):
        dialog.tabs.setCurrentIndex(1)
        QTest.keyClicks(dialog.word, "XXXX")
        click(button(dialog, "Ban"))
        click(button(dialog, "Apply"))

    assert "XXXX" in rule_words(window)
    page = go_to_table(window)
    press_button(window, page, "Word lists", ban)
    assert "XXXX" not in rule_words(window)
    write_rule(page, WITH_NOT, "Billing")
    write_rule(page, ALWAYS, "Legal", always=True)
    list(drag(go_to_class(window, "Legal", SUPPORT_TAB).support.control.slider, 0.6))
    wait_until_idle(window)
    assert window.session.state.settings.thresholds.of("Legal").floor > 2


def decide_only_when_sure(window):
    page = evaluate(window, "Decide only when sure")
    # Which targets are within reach, and need a margin, depends on the weights.
    for target in range(99, 50, -1):
        page.sure.target.setValue(target)
        if page.sure.headline.text().startswith("Routes"):
            break
    press_button(window, page, "Apply")
    assert window.session.state.evaluation.scores.decided_accuracy >= target / 100
    assert "left for a person count as wrong" in visible_text(evaluate(window, "Scores"))


def route(window, source, target):
    page = go_to(window, "Classify")
    press_button(window, page, "Choose a file…", source)
    press_button(window, page, "Export…", target)
    return read_table(target)


def test_routing_complaints(new_window, export, tmp_path):
    window, project = new_window(), tmp_path / "routing.baca"
    use(window, "Open…", export("tickets.xlsx", TRAINED))
    assert go_to(window, "Corpus").summary.text() == "250 documents, 6 classes"
    press_button(window, window.toolbar, "Train")
    read_the_worst_confusion(window)
    edit_the_rules(window)
    decide_only_when_sure(window)

    new = export("new.xlsx", NEW, labelled=False)
    routed = route(window, new, tmp_path / "routed.xlsx")
    assert routed.header == [*HEADER[:-1], "predicted", "margin", "reason", "confidence"]
    assert [row[:4] for row in routed.rows] == read_table(new).rows

    page = go_to(window, "Evaluate")
    press_button(
        window, page, "Report…", lambda dialog: click(button(dialog, "Save as…")), tmp_path / "report.html"
    )
    report = html.parse(tmp_path / "report.html").getroot().text_content()
    assert all(each in report for each in (WITH_NOT, ALWAYS, "Banned words1", "decide only when sure"))
    settings = window.session.state.settings
    use(window, "Save", project)
    assert window.close()

    def as_proposed(dialog):
        wait_until(dialog.import_button.isEnabled)
        assert len(set(cells(dialog.table, "Label"))) <= 6, "The preview merges spellings, as the import does"
        click(dialog.import_button)

    window = new_window()
    use(window, "Open…", project)
    use(window, "Add documents…", export("more.xlsx", ADDED), as_proposed)
    press_button(window, window.toolbar, "Train")
    state = window.session.state
    assert (len(state.corpus), len(state.classes), state.settings) == (275, 6, settings)
    rules = state.model.rules
    assert set(rules.take(rules.has(EXPERTS)).texts()) == {WITH_NOT, ALWAYS}
    assert "XXXX" not in rule_words(window)

    routed = route(window, new, tmp_path / "routed again.xlsx")
    use(window, "Save")
    assert main(["predict", str(project), str(new), "-o", str(tmp_path / "command.xlsx")]) == 0
    assert read_table(tmp_path / "command.xlsx") == routed
