import json
import shutil

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox

from baca_gui.corpus.reading import read_corpus, read_table
from baca_gui.corpus.splits import SplitPlan
from baca_gui.project import jobs
from baca_gui.project.editing import commands
from baca_gui.project.measuring.splitting import replan
from baca_gui.project.recovery.kept_corrections import abandoned_corrections
from baca_gui.serving import classified
from baca_gui.serving.classifying import classify_file
from baca_gui.ui.core.session import ExplainDocument
from tests.corpus.test_splits import dated
from tests.evaluation.corpora import topics
from tests.ui.browsing import MARKUP, open_tab, read_csv, renders_no_markup, search, set_label, write_csv
from tests.ui.driving import (
    SUPPORT,
    answer,
    button,
    cells,
    choose,
    click,
    click_cell,
    go_to,
    messages,
    open_corpus,
    open_sample,
    open_trained,
    train,
    trigger,
    visible_text,
    wait_until,
    wait_until_idle,
)

NEW = [
    ["opened", MARKUP, "text", "predicted"],
    ["01/02/2026", "Chat", "I was charged twice, refund the payment on my invoice", "old"],
    ["03/02/2026", "chat ", "cannot log in, password reset email never comes", "old"],
    ["04/04/2026", MARKUP, f"zzyzx qwfp {MARKUP}", "old"],
    ["", "=1+1", "the app crashes with an error", "old"],
]


@pytest.fixture
def source(tmp_path):
    return write_csv(tmp_path / "R&D.csv", NEW)


@pytest.fixture
def page(window, source):
    open_trained(window)
    page = classify(window, source)
    yield page
    page.results.replace(None)


def classify(window, path):
    page = go_to(window, "Classify")
    answer(path)
    click(button(page, "Choose a file…"))
    wait_until_idle(window)
    return page


def export(window, page, path, *replies):
    answer(path, *replies)
    click(button(page, "Export…"))
    wait_until_idle(window)
    return path


def add_corrected(window, page):
    click(page.add_button)
    wait_until_idle(window)
    return window.session.state


def drop(window, page, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    how = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(page, QDragEnterEvent(QPointF(9, 9).toPoint(), *how))
    QApplication.sendEvent(page, QDropEvent(QPointF(9, 9), *how))
    wait_until_idle(window)


def test_every_row_and_column_is_shown_with_the_final_models_answer(window, page):
    tab = page.documents
    assert cells(tab.table, "Predicted")[:2] == ["Billing", "Account"]
    assert cells(tab.table, MARKUP) == [row[1] for row in NEW[1:]]
    assert page.results.classified.model is window.session.state.calibrated
    search(window, tab.search, f'[{MARKUP}] = "{NEW[4][1]}"')
    assert tab.table.shown_rows().tolist() == [3]
    click(button(page, "1 with no label"))
    assert cells(tab.table, "Reason") == ["no rule matched"] and tab.reader.toPlainText() == NEW[3][2]

    made = []
    window.session.navigated.connect(made.append)
    click_cell(tab.table, 2, "Document", double=True)
    assert made == [ExplainDocument(NEW[3][2])]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".jsonl", ".parquet"])
def test_the_export_is_what_the_command_line_writes(window, page, source, tmp_path, suffix):
    search(window, page.documents.search, "password")
    exported = export(window, page, tmp_path / f"window{suffix}", "OK")
    assert 'the new one is "predicted (2)"' in messages[-1]
    classify_file(window.session.state.calibrated, source, tmp_path / f"command{suffix}", trained_on=["text"])
    assert read_table(exported) == read_table(tmp_path / f"command{suffix}")


def test_the_input_is_not_overwritten(window, page, source):
    before = source.read_bytes()
    export(window, page, source, "Replace", "OK")
    assert "is the file being classified" in messages[-1] and source.read_bytes() == before


def test_corrections_survive_classifying_again_and_are_exported(window, page, tmp_path):
    table = page.documents.table
    click_cell(table, 0, "Predicted", double=True)
    choose(table.findChild(QComboBox), "Technical")
    set_label(window, page.documents, [1], "Billing")
    click(button(page, "Take back"))
    assert not page.stale.isVisible()
    window.session.apply(commands.ban_words, ["password"])
    click(button(page, "Classify again"))
    wait_until_idle(window)
    assert not page.stale.isVisible() and "password" not in cells(table, "Reason")[1]
    first, second, *_ = read_csv(export(window, page, tmp_path / "out.csv", "OK"))
    assert (first["predicted (2)"], first["margin"], first["reason"]) == (
        "Technical",
        "",
        "corrected by hand",
    )
    assert second["margin"] and not page.results.at_risk(window.session.state)


def test_corrected_documents_are_learnt_from_and_added_once(window, page):
    size = len(window.session.state.corpus)
    set_label(window, page.documents, [0, 1, 2, 3], "Technical")
    state = add_corrected(window, page)
    assert state.corpus.texts[size:] == [row[2] for row in NEW[1:]]
    assert set(range(size, size + 4)) <= set(state.dataset.training_rows.tolist())
    assert not page.add_button.isVisible() and page.stale.isVisible()

    set_label(window, page.documents, [2], MARKUP)
    assert renders_no_markup(page)
    answer("Add")
    state = add_corrected(window, page)
    assert len(state.corpus) == size + 4 and state.corpus.labels[size + 2] == (MARKUP,)
    window.session.undo()
    assert "Add 1 corrected" in visible_text(page)


def test_a_corrected_document_that_was_held_back_is_relabelled_and_stays_held_back(window):
    open_trained(window)
    before = window.session.state.dataset
    row = next(row for row in before.held_back_rows.tolist() if before.corpus.labels[row] != ("Billing",))
    page = classify(window, SUPPORT.path)
    set_label(window, page.documents, [row], "Billing")
    after = add_corrected(window, page).dataset
    assert after.corpus.texts == before.corpus.texts
    assert after.corpus.labels[row] == ("Billing",) and row in after.held_back_rows


def test_corrections_are_not_dropped_without_a_question(window, page, source, tmp_path):
    set_label(window, page.documents, [0], "Technical")
    answer("Cancel", "Cancel")
    assert not window.close()
    drop(window, page, source)
    open_sample(window)
    assert cells(page.documents.table, "Predicted")[0] == "Technical"

    open_trained(window)
    answer("Export…", tmp_path / "kept.csv", "OK")
    drop(window, page, source)
    assert read_csv(tmp_path / "kept.csv")[0]["predicted (2)"] == "Technical"
    assert cells(page.documents.table, "Predicted")[0] == "Billing"


def test_a_bad_file_leaves_the_results(window, page, tmp_path):
    (tmp_path / "empty.csv").touch()
    answer("OK")
    drop(window, page, tmp_path / "empty.csv")
    assert "is empty" in messages[-1] and page.title.text() == "R&D.csv"


def test_a_folder_is_classified(window, page, tmp_path):
    (folder := tmp_path / "inbox").mkdir()
    (folder / "a & b.txt").write_text(NEW[1][2])
    drop(window, page, folder)
    assert cells(page.documents.table, "file") == ["a & b.txt"]
    assert cells(page.documents.table, "Predicted") == ["Billing"]


def test_an_unclear_text_column_is_asked_for(window, page, tmp_path):
    def accept(dialog):
        wait_until(dialog.import_button.isEnabled)
        assert dialog.notice.isVisible() and not dialog.choices["label_column"].isVisible()
        click(dialog.import_button)

    rows = [["one", "two"], *([f"{NEW[1][2]} {n}", f"{NEW[2][2]} {n}"] for n in range(12))]
    answer(accept)
    drop(window, page, write_csv(tmp_path / "two.csv", rows))
    assert cells(page.documents.table, "Predicted") == ["Billing"] * 12


def test_shares_by_month_ask_for_the_order_and_lead_to_their_rows(window, page, tmp_path):
    counts = open_tab(window, page, page.counts)
    choose(counts.by, "Month of opened")
    wait_until_idle(window)
    assert "can be read in two ways" in visible_text(counts)
    choose(counts.order, "Day first: 31/12/2024")
    wait_until_idle(window)
    answer(tmp_path / "counts.csv", tmp_path / "counts.svg")
    click(button(counts, "Export shares…"))
    click(button(counts, "Save picture…"))
    wait_until_idle(window)
    written = read_csv(tmp_path / "counts.csv")
    assert [(row["Month"], row["Class"], row["Out of"]) for row in written if row["Counted"] != "0"] == [
        ("2026-02", "Account", "2"),
        ("2026-02", "Billing", "2"),
        ("2026-04", "", "1"),
        ("(no date)", "Technical", "1"),
    ]
    assert all(
        float(row["Low"]) <= float(row["Share"]) <= float(row["High"]) for row in written if row["Class"]
    )
    assert "Billing" in (tmp_path / "counts.svg").read_text(encoding="utf-8")
    choose(counts.by, "Quarter of opened")
    wait_until_idle(window)
    choose(counts.order, "Day first: 31/12/2024")
    wait_until_idle(window)
    choose(counts.picker, "Account")
    assert cells(counts.table, "Quarter") == ["2026 Q1", "2026 Q2", "(no date)"]
    click_cell(counts.table, 0, "Counted")
    assert page.documents.isVisible() and page.documents.table.shown_rows().tolist() == [1]


def test_shares_by_a_column_include_corrections_and_a_bar_leads_to_its_rows(window, page):
    set_label(window, page.documents, [1], "Billing")
    counts = open_tab(window, page, page.counts)
    assert (cells(counts.table, "Class")[0], cells(counts.table, "Raw share")[0]) == ("Billing", "50.0%")
    choose(counts.by, MARKUP)
    wait_until_idle(window)
    choose(counts.picker, "Billing")
    assert cells(counts.table, MARKUP) == ["chat", MARKUP, "=1+1"]
    assert cells(counts.table, "Counted") == ["2", "0", "0"]
    plot = counts.plot
    plot.grab()
    point = plot.mapFromScene(plot.getPlotItem().getViewBox().mapViewToScene(QPointF(0, 30)))
    QTest.mouseClick(plot.viewport(), Qt.MouseButton.LeftButton, pos=point)
    assert page.documents.table.shown_rows().tolist() == [0, 1] and renders_no_markup(page)


def test_shares_are_not_corrected_by_another_models_errors(window, page):
    counts = open_tab(window, page, page.counts)
    assert "Corrected for the errors on" in visible_text(counts) and cells(page.documents.table, "Confidence")
    window.session.apply(commands.ban_words, ["refund"])
    wait_until_idle(window)
    assert "not corrected" in visible_text(counts) and "classify the documents again" in visible_text(counts)
    click(button(page, "Classify again"))
    wait_until_idle(window)
    assert "not corrected" not in visible_text(counts) and cells(counts.table, "High")


def test_a_file_too_large_to_hold_goes_straight_to_a_file(window, page, source, tmp_path, monkeypatch):
    monkeypatch.setattr(classified, "MAX_DOCUMENTS", 3)
    answer("Classify straight to a file…", tmp_path / "offered.csv", "OK")
    drop(window, page, source)
    answer(source, tmp_path / "chosen.csv", "OK")
    trigger(page, "Classify straight to a file…")
    wait_until_idle(window)
    assert "Wrote 4 documents, 1 of them with no label" in messages[-1]
    assert read_csv(tmp_path / "offered.csv") == read_csv(tmp_path / "chosen.csv")


def test_several_labels(window, source, tmp_path):
    corpus = read_corpus(SUPPORT.path)
    money = {row: (*own, "Money") for row, own in enumerate(corpus.labels) if own == ("Billing",)}
    open_corpus(window, corpus.relabelled(money))
    train(window)
    page = classify(window, source)
    set_label(window, page.documents, [0], ticks=["Money", "Technical"])
    lines = export(window, page, tmp_path / "out.jsonl", "OK").read_text(encoding="utf-8").splitlines()
    assert json.loads(lines[0])["predicted (2)"] == ["Billing", "Technical"]
    assert add_corrected(window, page).corpus.labels[-1] == ("Billing", "Technical")


def test_a_class_to_find(window, source):
    open_trained(window, positive="Billing")
    page = classify(window, source)
    set_label(window, page.documents, [0], "not Billing")
    dataset = add_corrected(window, page).dataset
    assert dataset.examples.truth[-1].tolist() == [False, True] and not page.add_button.isVisible()


def test_a_corrected_test_document_stays_in_the_test_set(window, tmp_path):
    open_trained(window)
    window.session.transform(replan, SplitPlan(test_share=0.2))
    wait_until_idle(window)
    before = window.session.state.dataset
    row = next(row for row in before.test_rows.tolist() if before.corpus.labels[row] != ("Billing",))
    text = before.corpus.texts[row]
    page = classify(window, write_csv(tmp_path / "new.csv", [["text"], [text], [text.upper()], [NEW[4][2]]]))
    set_label(window, page.documents, [0, 1, 2], "Billing")
    after, size = add_corrected(window, page).dataset, len(before.corpus)
    assert after.test_rows.tolist() == before.test_rows.tolist()
    assert size not in after.final_rows and size + 1 in after.training_rows
    assert after.corpus.labels[row] == ("Billing",) and not page.add_button.isVisible()
    assert "1 corrected document, and correct 2 kept for scoring" in window.session.history.step.label


def test_corrections_outlive_a_crash_and_follow_their_documents(
    window, new_window, page, source, desktop, tmp_path
):
    set_label(window, page.documents, [0], "Technical")
    assert not abandoned_corrections(), "Their window is still running"
    # What a kill leaves: the file, and nobody holding its lock.
    (kept,) = (desktop / "recovery").glob("corrections-*.json")
    shutil.copy(kept, kept.with_stem("corrections-killed"))
    export(window, page, tmp_path / "out.csv", "OK")
    assert not kept.exists()

    write_csv(source, [NEW[0], *NEW[:0:-1]])
    later = new_window()
    open_trained(later)
    again = go_to(later, "Classify")
    assert "1 corrected label" in visible_text(again)
    click(button(again, "Recover"))
    wait_until_idle(later)
    assert again.results.corrections == {3: ("Technical",)} and not again.corrections_banner.isVisible()
    answer("Discard")
    assert later.close() and not list((desktop / "recovery").glob("corrections-*"))


def test_corrections_stay_in_training_when_documents_join_a_split_by_date(window, tmp_path):
    open_corpus(window, dated(topics(200)), language="none")
    train(window)
    window.session.transform(replan, SplitPlan(test_share=0.1, date_column="sent"))
    wait_until_idle(window)
    rows = [["text", "sent"], *([text, "2030-01-01"] for text in topics(5, seed=2).texts)]
    page = classify(window, write_csv(tmp_path / "new.csv", rows))
    set_label(window, page.documents, [0, 1, 2, 3, 4], "beta")
    before = add_corrected(window, page).dataset
    window.session.transform(jobs.add_documents, dated(topics(60, seed=1), "2025-01-01"))
    wait_until_idle(window)
    after = window.session.state.dataset
    assert len(before.corpus) > 200 and {*range(200, len(before.corpus))} <= {*before.training_rows}
    assert {*before.training_rows} <= {*after.training_rows} and after.test_rows.min() >= len(before.corpus)
