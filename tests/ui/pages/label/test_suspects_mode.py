import threading

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from baca_gui.corpus.corpus import Corpus
from baca_gui.corpus.reading import read_table
from baca_gui.project.editing import suspect_labels
from tests.estimators.test_suspects import TEXTS, TRUTH, spoiled
from tests.learning.tfp.topics import documents
from tests.ui.driving import (
    SUPPORT,
    answer,
    button,
    cells,
    click,
    click_cell,
    go_to,
    open_corpus,
    open_sample,
    press_button,
    train,
    use,
    visible_text,
    wait_until,
    wait_until_idle,
)
from tests.ui.journeys.test_routing import evaluate
from tests.ui.labelling import label_by

LABELS, WRONG = spoiled(TRUTH)
NOISY = Corpus("noisy", TEXTS, [(each,) for each in LABELS], {"TicketId": [f"T{row}" for row in range(300)]})


def suspects(window):
    page = go_to(window, "Label")
    page.tabs.setCurrentWidget(page.suspects)
    wait_until_idle(window)
    return page.suspects


def test_labels_are_kept_or_corrected_by_one_key(window, tmp_path):
    open_corpus(window, NOISY)
    train(window)
    mode = suspects(window)
    rows = mode.table.source.keys.tolist()
    assert set(rows[:15]) <= WRONG and cells(mode.table, "TicketId")[0] == f"T{rows[0]}"
    assert (
        mode.reader.text() == TEXTS[rows[0]] and mode.reader.marks and TRUTH[rows[0]] in mode.question.text()
    )

    def another(dialog):
        QTest.keyClicks(dialog.search, "other")
        dialog.accept()

    answer(another)
    QTest.keyClicks(mode.table, "cka")
    wait_until_idle(window)
    labels = window.session.state.corpus.labels
    assert [labels[row] for row in rows[:3]] == [(TRUTH[rows[0]],), (LABELS[rows[1]],), ("other",)]
    assert mode.table.source.keys.tolist() == rows[3:] and mode.document == rows[3]
    window.session.undo()
    assert mode.document == rows[2]

    go_to(window, "Corpus")
    assert not set(rows[:2]) & set(suspects(window).table.source.keys.tolist())
    answer(tmp_path / "suspects.csv")
    click(button(mode, "Export…"))
    wait_until_idle(window)
    assert [row[5] for row in read_table(tmp_path / "suspects.csv").rows] == cells(mode.table, "TicketId")


def test_many_are_decided_in_one_step_that_is_the_same_as_one_by_one(window):
    open_corpus(window, NOISY)
    train(window)
    mode, session = suspects(window), window.session
    rows, start = mode.table.source.keys.tolist(), session.state
    QTest.keyClicks(mode.table, "c" * 10)
    singly = session.state
    for _ in range(10):
        session.undo()

    click_cell(mode.table, 0, "Label")
    click_cell(mode.table, 9, "Label", modifier=Qt.KeyboardModifier.ShiftModifier)
    assert mode.question.text().startswith("10 labels are selected") and mode.reader.text() == TEXTS[rows[9]]
    QTest.keyClicks(mode.table, "c")
    state = session.state
    assert state.corpus.labels == singly.corpus.labels != start.corpus.labels
    assert state.dataset.origins.tolist() == singly.dataset.origins.tolist()
    assert not state.dataset.examples.scorable[rows[:10]].any() and mode.document == rows[10]

    session.undo()
    assert session.state.corpus is start.corpus and mode.table.selected_keys().tolist() == rows[:10]
    QTest.keyClicks(mode.table, "k")
    assert session.state.dataset is start.dataset and mode.table.source.keys.tolist() == rows[10:]


def test_too_few_labels_say_so(window):
    open_corpus(window, Corpus("few", TEXTS[:5], NOISY.labels[:5]))
    assert "label some more" in visible_text(suspects(window))


def test_held_back_labels_are_checked_at_random(window):
    open_corpus(window, NOISY)
    train(window)
    mode = suspects(window)

    answer("Start")
    click(button(mode, "Check those at random"))
    label_by(window, window.workspace.page("Label").labelling, TRUTH, 35)
    wait_until_idle(window)
    scores = window.session.state.evaluation.scores
    assert window.session.state.evaluation.fair and scores.documents == 35 and scores.accuracy > 0.95


def test_a_target_that_wrong_labels_put_out_of_reach_leads_to_the_checks(window):
    truth = documents(600)
    open_corpus(window, Corpus("noisy", truth[0], [(each,) for each in spoiled(truth[1], 7)[0]]))
    train(window)
    page = evaluate(window, "Decide only when sure")
    assert "95% is out of reach" in visible_text(page) and "Wrong labels stand in" in visible_text(page)
    press_button(window, page, "Check labels at random", "Start")
    label_by(window, window.workspace.page("Label").labelling, truth[1], 70)
    page = evaluate(window, "Decide only when sure")
    assert "rests on your 70 random checks" in visible_text(page)
    press_button(window, page, "Apply")
    assert window.session.state.evaluation.scores.decided > 50


def test_opening_a_file_from_here_checks_its_labels_only_once_they_are_looked_at(window, monkeypatch):
    open_sample(window)
    suspects(window)
    checked, check = [], suspect_labels.suspects_of
    monkeypatch.setattr(suspect_labels, "suspects_of", lambda *given: checked.append(1) or check(*given))
    use(window, "Open…", SUPPORT.path)
    assert window.workspace.page("Corpus").isVisible() and not checked
    assert suspects(window).isVisible() and checked


def test_keys_do_nothing_while_the_labels_are_being_checked(window, monkeypatch):
    open_corpus(window, NOISY)
    mode = suspects(window)
    pressed, check = threading.Event(), suspect_labels.suspects_of
    monkeypatch.setattr(suspect_labels, "suspects_of", lambda *given: pressed.wait(60) and check(*given))
    go_to(window, "Corpus")
    open_corpus(window, Corpus("reversed", TEXTS[::-1], NOISY.labels[::-1]))
    before = window.session.state
    page = window.go_to("Label")
    page.show_mode(mode)
    assert "Checking the labels" in visible_text(mode)
    try:
        for key in (Qt.Key.Key_C, Qt.Key.Key_Down, Qt.Key.Key_K):
            QTest.keyClick(window.focusWidget() or window, key)
    finally:
        pressed.set()
    wait_until_idle(window)
    state = window.session.state
    assert state.corpus.labels == before.corpus.labels and not state.checked_labels
    assert mode.table.hasFocus()


def test_keys_do_nothing_after_the_check_is_cancelled(window, monkeypatch):
    open_corpus(window, NOISY)
    mode, before = suspects(window), window.session.state
    cancelled, check = threading.Event(), suspect_labels.suspects_of
    monkeypatch.setattr(suspect_labels, "suspects_of", lambda *given: cancelled.wait(60) and check(*given))
    click(button(mode, "Look again"))
    wait_until(lambda: "Cancel" in visible_text(window.status))
    click(button(window.status, "Cancel"))
    cancelled.set()
    wait_until_idle(window)
    again = button(mode, "Check the labels")
    again.setFocus()
    QTest.keyClicks(again, "ck")
    assert window.session.state is before
