import csv
from dataclasses import replace

import pytest
from lxml import html
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox

from baca_gui.corpus.writing import write_table
from baca_gui.project.editing import commands
from baca_gui.project.editing.effects import effect_of
from baca_gui.settings import SupportRange, Thresholds
from tests.evaluation.corpora import topics, trained
from tests.ui.driving import (
    answer,
    button,
    cells,
    choose,
    click,
    click_cell,
    go_to,
    press_button,
    visible_text,
    wait_until_idle,
)


@pytest.fixture
def evaluate(window):
    """Opens a trained project at one of the page's tabs."""

    def show(tab, corpus=None, **settings):
        window.session.open(trained(corpus or topics(600), **{"rules_per_class": 8} | settings))
        page = go_to(window, "Evaluate")
        open_tab(window, page, tab)
        return page

    return show


def open_tab(window, page, title):
    if page.experiment.findText(title) >= 0:
        open_tab(window, page, "Experiments")
        choose(page.experiment, title)
        return
    place = page.tabs.tabRect([page.tabs.tabText(n) for n in range(page.tabs.count())].index(title))
    QTest.mouseClick(page.tabs, Qt.MouseButton.LeftButton, pos=place.center())
    wait_until_idle(window)


def test_scores_lead_to_their_documents(window, evaluate, requests):
    page = evaluate("Scores")
    evaluation = window.session.state.evaluation
    assert button(page, "Accuracy").text() == f"{evaluation.scores.accuracy:.1%}"
    press_button(window, page, "Accuracy")
    assert requests[-1].rows.tolist() == evaluation.rows[~evaluation.right].tolist()
    click_cell(page.scores.table, 1, "Missed")
    assert str(len(requests[-1].rows)) == cells(page.scores.table, "Missed")[1]
    assert {window.session.state.corpus.labels[row] for row in requests[-1].rows} == {("beta",)}


def test_cross_validation_can_be_cancelled_and_says_when_it_is_out_of_date(window, evaluate):
    page = evaluate("Scores")
    choose(page.source.picker, "Cross-validation")
    click(button(page, "Cross-validate"))
    press_button(window, page, "Cancel")
    assert "Not cross-validated yet" in visible_text(page)
    press_button(window, page, "Cross-validate")
    assert cells(page.scores.table, "Documents") == ["200"] * 3
    window.session.apply(commands.ban_words, ["alpha1"])
    assert "has changed since" in visible_text(page)
    window.session.undo()
    assert "has changed since" not in visible_text(page)


def test_a_cell_opens_its_documents_and_a_suggested_rule_is_added_by_one_click(
    window, evaluate, requests, tmp_path
):
    page = evaluate("Mistakes")
    tab, before = page.mistakes, window.session.state
    assert len(set(cells(tab.suggestions, "Class"))) > 1
    answer(tmp_path / "matrix.csv", tmp_path / "matrix.svg")
    press_button(window, page, "Export the matrix")
    press_button(window, page, "Save the matrix")
    assert b"<svg" in (tmp_path / "matrix.svg").read_bytes()
    table = list(csv.reader((tmp_path / "matrix.csv").read_text(encoding="utf-8-sig").splitlines()))

    place = tab.matrix.visualRect(tab.matrix.index_of(0, 1)).center()
    QTest.mouseClick(tab.matrix.viewport(), Qt.MouseButton.LeftButton, pos=place)
    wait_until_idle(window)
    assert len(requests[-1].rows) == int(table[1][2]) > 0
    assert {before.corpus.labels[row] for row in requests[-1].rows} == {("alpha",)}
    assert set(cells(tab.suggestions, "Class")) == {"alpha"}
    rule, fixes, breaks = (cells(tab.suggestions, title)[0] for title in ("Rule", "Fixes", "Breaks"))
    click_cell(tab.suggestions, 0, "Add")
    wait_until_idle(window)
    after = window.session.state
    assert after.edits.rules.texts() == [rule] and rule not in cells(tab.suggestions, "Rule")
    effect = effect_of(before, after)
    assert (len(effect.fixes), len(effect.breaks)) == (int(fixes), int(breaks))
    press_button(window, page, "For all classes")
    assert set(cells(tab.suggestions, "Class")) - {"alpha"}


def test_a_target_precision_is_applied_and_lifted(window, evaluate):
    page = evaluate("Decide only when sure")
    page.sure.target.setValue(90)
    press_button(window, page, "Apply")
    state = window.session.state
    assert state.settings.target_precision == 0.9 and state.model.min_margin > 0
    assert page.sure.links[0].text() == f"{state.evaluation.scores.decided} documents routed automatically"
    window.session.apply(commands.set_class_target, "beta", None, 0.8)
    wait_until_idle(window)
    press_button(window, page, "Decide on every document")
    assert not window.session.state.settings.abstains and not window.session.state.model.min_margins.any()


def test_a_figure_that_has_guided_edits_says_so_and_offers_an_untouched_one(window, evaluate):
    page = evaluate("Scores")
    assert "guided" not in visible_text(window)
    window.session.apply(commands.ban_words, ["alpha1"])
    wait_until_idle(window)
    window.session.undo()
    wait_until_idle(window)
    assert "have guided 1 edit," in visible_text(page)
    press_button(window, page, "Get an untouched figure")
    press_button(window, window.toolbar, "may be high after 1 edit")
    figure = f"{page.source.untouched.fresh.accuracy:.1%}"
    assert f"Untouched accuracy: {figure}" in visible_text(page) and "on 480 documents" in visible_text(page)
    assert f"untouched {figure}" in visible_text(window.toolbar)


def test_suggested_thresholds_are_one_undo_step(window, evaluate):
    too_high = Thresholds(SupportRange(60, 60))
    page = evaluate(
        "Suggest thresholds", topics(), method="paper", paper_support=too_high, document_repetition=5
    )
    press_button(window, page, "Suggest thresholds")
    press_button(window, page, "Apply")
    state = window.session.state
    supports = [str(state.settings.thresholds.of(name)) for name in state.classes]
    assert cells(page.thresholds.table, "Its support")[1:] == supports
    assert state.evaluation.scores.accuracy > 0.7
    window.session.undo()
    assert window.session.state.settings.thresholds == too_high


def test_a_test_file_is_scored_only_on_request(window, evaluate, tmp_path):
    page, test = evaluate("Scores"), topics(60, seed=1)
    write_table(tmp_path / "test.csv", {"text": test.texts, "label": [each[0] for each in test.labels]})

    def from_file(dialog):
        choose(dialog.test, "From a file, chosen next")
        click(button(dialog, "Split"))

    choose(page.source.picker, "Test set")
    answer(from_file, tmp_path / "test.csv")
    press_button(window, page, "Set one aside…")
    assert "60 in the test set" in visible_text(page) and "Accuracy" not in visible_text(page)
    press_button(window, page, "Score the test set")
    assert cells(page.scores.table, "Documents") == ["20"] * 3
    window.session.undo()
    assert "There is no test set" in visible_text(page)


def test_the_dialog_splits_by_date_and_refuses_impossible_shares(window, evaluate):
    dates = [f"{1900 + row // 2}-0{1 + row % 2}-01" for row in range(240)]
    page = evaluate("Scores", replace(topics(), columns={"sent": dates, "agent": ["Ann"] * 240}))

    def by_date(dialog):
        assert dialog.way.count() == 2
        choose(dialog.way, dialog.way.itemText(1))
        choose(dialog.test, "A share of the documents")
        dialog.test_share.setValue(80)
        click(button(dialog, "Split"))
        assert "at least a tenth" in visible_text(dialog)
        dialog.test_share.setValue(10)
        click(button(dialog, "Split"))

    answer(by_date)
    press_button(window, page, "Change split…")
    assert window.session.state.dataset.test_rows.tolist() == list(range(216, 240))


@pytest.mark.parametrize("quoting", [False, True])
def test_the_report_holds_what_was_measured_with_several_labels(window, evaluate, tmp_path, quoting):
    page = evaluate("Compare methods", topics(multi_label=True))
    press_button(window, page, "Compare")
    open_tab(window, page, "Compare words")
    press_button(window, page, "Compare")
    choose(page.words.view, "Recall by class")
    answer(tmp_path / "plot.png")
    press_button(window, page, "Save the plot")
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")

    def options(dialog):
        dialog.findChild(QCheckBox).setChecked(quoting)
        click(button(dialog, "Save as…"))

    answer(options, tmp_path / "report.html")
    press_button(window, page, "Report…")
    text = html.parse(tmp_path / "report.html").getroot().text_content()
    assert page.methods.finding.text() in text and page.words.finding.text() in text
    assert any(document in text for document in window.session.state.corpus.texts) == quoting


def test_a_list_shows_the_labels_that_its_number_counted(window, evaluate):
    def listed():
        wait_until_idle(window)
        table = window.workspace.documents.list
        return list(zip(cells(table, "Class"), cells(table, "Given in that run"), strict=True))

    page = evaluate("Scores")
    choose(page.source.picker, "Cross-validation")
    press_button(window, page, "Cross-validate")
    click_cell(page.scores.table, 1, "Precision")
    assert {given for _, given in listed()} == {"beta"}

    open_tab(window, page, "Compare methods")
    choose(page.methods.protocol, "The BACA paper's protocol")
    press_button(window, page.methods, "Compare")
    click_cell(page.methods.table, 3, "Accuracy")
    assert listed() and all(actual != given for actual, given in listed())

    open_tab(window, page, "Suggest thresholds")
    press_button(window, page, "Suggest thresholds")
    click_cell(page.thresholds.table, 1, "Now")
    assert listed() and all(actual == "alpha" != given for actual, given in listed())
