import threading

import numpy as np
import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from baca_gui.corpus.corpus import Corpus
from baca_gui.project import jobs
from baca_gui.project.editing import commands, rule_commands
from baca_gui.settings import SETTINGS, SupportRange
from baca_gui.ui.documents.panel import DocumentsPanel
from baca_gui.ui.shell.manual import Manual
from baca_gui.ui.widgets import theme
from tests.ui.driving import (
    TABLE_1,
    answer,
    button,
    cells,
    choose,
    choose_method,
    click,
    click_cell,
    messages,
    open_corpus,
    open_sample,
    open_trained,
    trigger,
    visible_text,
    wait_until,
    wait_until_idle,
)

CONTROL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def slow_training(monkeypatch):
    def train(state, settings, progress):
        while True:
            progress.report("Mining for ever", 0.5)
            threading.Event().wait(0.005)

    monkeypatch.setattr(jobs, "train", train)


def test_three_clicks_lead_from_launch_to_an_explanation(window):
    click(button(window, "Support messages"))
    wait_until_idle(window)
    assert window.workspace.current_name == "Corpus"
    click(button(window.toolbar, "Train"))
    wait_until_idle(window)
    state, shown = window.session.state, visible_text(window.toolbar)
    assert window.workspace.current_name == "Rules"
    assert f"Accuracy {state.evaluation.scores.accuracy:.1%}" in shown
    assert f"on {len(state.dataset.held_back_rows)} held-back documents" in shown
    assert f"{len(state.model.rules):,} rules" in shown

    navigation = window.workspace.navigation
    (item,) = navigation.findItems("Explain", Qt.MatchFlag.MatchExactly)
    QTest.mouseClick(
        navigation.viewport(), Qt.MouseButton.LeftButton, pos=navigation.visualItemRect(item).center()
    )
    page = window.workspace.page("Explain")
    text = state.corpus.texts[page.document]
    assert page.isVisible() and page.reader.text() == text and page.reader.marks
    assert page.explanation.labels[0] in page.verdict.text() and cells(page.ledger.table, "Rule")


@pytest.mark.parametrize("how", ["cancel", "close", "open another"])
def test_training_can_be_left_at_any_time(window, slow_training, how):
    open_sample(window)
    QTest.keyClick(window, Qt.Key.Key_T, CONTROL)
    wait_until(lambda: "Mining for ever" in visible_text(window.status))
    assert not window.toolbar.train.isEnabled()
    if how == "cancel":
        click(button(window.status, "Cancel"))
    elif how == "close":
        assert window.close()
    else:
        trigger(window, TABLE_1.title)
    wait_until_idle(window)
    assert window.session.worker.join(10)
    assert not window.session.trained and window.toolbar.train.isEnabled()
    assert (len(window.session.state.corpus) == 7) == (how == "open another")


def test_the_accuracy_leads_to_the_mistakes_and_a_mistake_to_its_explanation(window):
    open_trained(window)
    click(button(window.toolbar, "Accuracy"))
    wait_until_idle(window)
    documents, evaluation = window.findChild(DocumentsPanel).list, window.session.state.evaluation
    assert cells(documents, "No.") == [str(row + 1) for row in evaluation.rows[~evaluation.right]]
    assert all(a != b for a, b in zip(cells(documents, "Class"), cells(documents, "Predicted"), strict=True))
    click_cell(documents, 0, "Document", double=True)
    assert window.workspace.current_name == "Explain"


def test_a_document_list_predicts_as_the_model_does(window):
    open_trained(window)
    state, rows = window.session.state, np.arange(40)[::-1]
    window.session.show_documents("Some", rows)
    wait_until_idle(window)
    predictions = state.model.classify_texts([state.corpus.texts[row] for row in rows])
    expected = ["; ".join(names) or "no label" for names in state.model.label_names(predictions)]
    assert cells(window.findChild(DocumentsPanel).list, "Predicted") == expected


def test_a_document_list_has_room_for_long_class_names(window):
    name = "Credit card or prepaid card"
    open_corpus(window, Corpus("Two", ["red apple", "red pear"], [(name,), ("Other",)]))
    window.session.show_documents("Both", [0, 1])
    table = window.workspace.documents.list
    assert (
        table.visualRect(table.index_of(0, "Class")).width()
        > table.fontMetrics().horizontalAdvance(name) + 40
    )


def test_an_edit_shows_its_change_and_the_history_takes_it_back(window):
    open_trained(window)
    session, board = window.session, window.toolbar.score_bar
    before = session.state.evaluation.scores.accuracy
    session.apply(rule_commands.write_rule, "the", "Legal", True)
    assert board.pending.isVisible() == session.state.pending
    wait_until_idle(window)
    lost = 100 * (before - session.state.evaluation.scores.accuracy)
    assert board.change.text() == f"(−{lost:.1f})" and not board.pending.isVisible()

    click(button(window.toolbar, "History"))
    steps = window.workspace.history.list
    QTest.mouseClick(
        steps.viewport(), Qt.MouseButton.LeftButton, pos=steps.visualItemRect(steps.item(0)).center()
    )
    assert session.state.evaluation.scores.accuracy == before and not board.change.isVisible()
    assert steps.item(1).text().endswith("(undone)")
    QTest.keyClick(window, Qt.Key.Key_Y, CONTROL)
    assert steps.currentRow() == 1


def test_the_published_method_offers_a_repetition_of_one_on_short_texts(window):
    open_trained(window)
    choose_method(window, "BACA as published")
    few = len(window.session.state.model.rules)
    click(button(window.notices, "Use a repetition of 1"))
    wait_until_idle(window)
    assert len(window.session.state.model.rules) > few
    assert "short texts" not in visible_text(window.notices)


def test_the_toolbar_names_only_an_unusual_method_and_stresses_train_only_when_it_is_due(window):
    open_sample(window)
    toolbar = window.toolbar
    assert not toolbar.method.isVisible() and toolbar.train.property("role") == "primary"
    open_trained(window)
    assert not toolbar.train.property("role")
    choose_method(window, "BACA as published")
    answer(None)
    click(button(toolbar, "BACA as published"))
    window.session.undo()
    assert not toolbar.method.isVisible()


def test_one_class_is_refused_with_a_sentence(window):
    open_corpus(window, Corpus("One", ["red apple", "red pear"], [("fruit",)] * 2))
    answer("OK")
    click(window.toolbar.train)
    wait_until_idle(window)
    assert "add a second class" in messages[-1] and not window.session.trained


def test_finish_replaces_the_table_lists_what_changed_and_can_be_undone(window):
    open_trained(window)
    session, toolbar = window.session, window.toolbar
    before, accuracy = session.state.model, toolbar.score_bar.accuracy.text()
    click(toolbar.finish)
    wait_until(lambda: "Finished" in visible_text(window.notices))
    added = session.state.model.rules.take(~session.state.model.rules.among(before.rules.ids))
    assert sorted(cells(window.go_to("Rules").table, "Rule")) == sorted(added.texts()) != []
    assert toolbar.score_bar.accuracy.text() == accuracy and "twin" in toolbar.score_bar.source.text()
    assert not toolbar.finish.isEnabled()
    session.undo()
    assert session.state.model is before and toolbar.finish.isEnabled()


def test_settings_show_the_chosen_method_and_change_only_what_was_touched(window):
    open_sample(window)
    window.session.apply(commands.set_support, "Legal", SupportRange(4, 4))
    window.session.apply(jobs.change_settings, window.session.state.settings.changed(min_margin=0.12345))
    before = window.session.state.settings

    def fill(dialog):
        editors = dialog.editors
        assert dialog.advanced.isChecked(), "The margin is not the default"
        assert all(editors[name].toolTip() for name in SETTINGS)
        assert editors["rules_per_class"].isVisible() and not editors["word_repetition"].isVisible()
        editors["weighted"].setValue(3)
        choose(editors["method"], "BACA as published")
        assert editors["word_repetition"].isVisible() and not editors["rules_per_class"].isVisible()
        choose(editors["language"], "Persian")
        editors["start"].selectAll()
        QTest.keyClicks(editors["start"], "3\r")

    answer(fill)
    click(button(window.toolbar, "Settings"))
    wait_until_idle(window)
    after = window.session.state.settings
    assert (after.method, after.language, after.min_margin) == ("paper", "fa", before.min_margin)
    assert after.paper_support.default == SupportRange(3, 3)
    assert [after.weighted_support.of(name).floor for name in ("Legal", "Billing")] == [4, 3]


def test_the_theme_and_the_layout_are_remembered(new_window):
    first = new_window()
    open_sample(first, TABLE_1)
    trigger(first, "Dark")
    trigger(first, "History")
    assert theme.is_dark()
    first.close()
    second = new_window()
    open_sample(second, TABLE_1)
    assert theme.chosen() == "dark" and second.workspace.history.isVisible()


def test_f1_opens_the_guide_which_can_be_searched_and_followed(window, tmp_path, monkeypatch):
    for part in ("guide", "reference", "development", "images"):
        (tmp_path / part).mkdir()
    (tmp_path / "guide/tutorial.md").write_text("# Start\n\nSee [apples](../reference/apples.md).")
    (tmp_path / "reference/apples.md").write_text("# Apples\n\nA russet. ![](../images/apple.png)")
    (tmp_path / "development/code.md").write_text("# Code\n\nSee the source.")
    QImage(2000, 1000, QImage.Format.Format_RGB32).save(str(tmp_path / "images/apple.png"))
    monkeypatch.setattr("baca_gui.ui.shell.manual.bundled", lambda _: tmp_path)
    QTest.keyClick(window, Qt.Key.Key_F1)
    QApplication.processEvents()
    manual = window.findChild(Manual)
    assert manual.text.toPlainText().startswith("Start")
    assert [manual.topics.isRowHidden(row) for row in range(3)] == [False, True, True]
    manual.text.anchorClicked.emit(QUrl("apples.md"))
    assert manual.text.toPlainText().startswith("Apples")
    picture = manual.text.document().resource(QTextDocument.ResourceType.ImageResource, QUrl("apple.png"))
    assert 400 < picture.width() < manual.text.width()
    QTest.keyClicks(manual.search, "see\r")
    assert manual.text.textCursor().selectedText() == "See"
