import random
import threading
from dataclasses import replace

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication

from baca_gui.corpus.corpus import Corpus
from baca_gui.corpus.origins import Origin
from baca_gui.project import jobs, storage
from baca_gui.project.labelling import answers
from tests.evaluation.corpora import topics
from tests.ui.driving import (
    button,
    cells,
    click,
    click_cell,
    open_corpus,
    train,
    visible_text,
    wait_until,
    wait_until_idle,
)
from tests.ui.labelling import Key, choose_class, keys_of, label_by, open_labelling, press

CORPUS = topics(240)
TRUTH = [name for (name,) in CORPUS.labels]


def start(window, corpus=CORPUS, labelled=0, trained=False):
    labels = corpus.labels[:labelled] + [()] * (len(corpus) - labelled)
    open_corpus(window, replace(corpus, labels=labels), language="none")
    if trained:
        train(window)
    return open_labelling(window)


def labels(window):
    return {row: names for row, names in enumerate(window.session.state.corpus.labels) if names}


def test_from_nothing_classes_are_named_on_the_way_and_rules_follow_unasked(window):
    mode = start(window)
    assert window.focusWidget() is mode.classes.search
    offers = label_by(window, mode, TRUTH, 8)
    wait_until_idle(window)

    assert labels(window) == {offer.row: CORPUS.labels[offer.row] for offer in offers}
    assert [offer.check for offer in offers] == [False, True] * 4
    origins = window.session.state.dataset.origins[[offer.row for offer in offers]]
    assert origins.tolist() == [Origin.QUEUE, Origin.SAMPLE] * 4
    assert window.session.trained and window.session.history.position == 8
    # Keys go in the order in which the classes came, so that none changes its meaning.
    assert list(keys_of(mode)) == list(dict.fromkeys(TRUTH[offer.row] for offer in offers))


def test_a_guess_shows_its_words_and_is_accepted_but_a_check_hides_it(window):
    mode = start(window, labelled=9, trained=True)
    row, (guess,) = mode.offer.row, mode.pane.guess
    assert guess in mode.pane.heading.text() and guess in {mark.label for mark in mode.pane.reader.marks}
    press(window, Key.Key_Return)
    assert labels(window)[row] == (guess,)

    check = mode.offer
    wait_until_idle(window)
    assert check.check and not mode.pane.reader.marks and "Guess" not in visible_text(mode)
    press(window, Key.Key_Return)
    press(window, "0")
    assert mode.offer == check and len(labels(window)) == 10 and not mode.skip.isEnabled()


def test_learning_moves_nothing_that_is_being_read(window):
    mode = start(window, labelled=3, trained=True)
    label_by(window, mode, TRUTH, 6)

    def view():
        place = mode.pane.reader.mapTo(window, mode.pane.reader.pos())
        return (
            mode.offer,
            mode.pane.reader.text(),
            mode.pane.reader.marks,
            mode.pane.guess,
            place,
            keys_of(mode),
        )

    before, model = view(), window.session.state.model
    wait_until_idle(window)
    assert window.session.state.model is not model and view() == before


def test_a_model_arrives_although_labels_come_faster_than_refits(window, monkeypatch):
    mode = start(window, labelled=9, trained=True)
    session, refit, begun, may_end = window.session, jobs.refit, [], threading.Semaphore(0)

    def slow(state, progress):
        begun.append(state)
        assert may_end.acquire(timeout=60)
        return refit(state, progress)

    monkeypatch.setattr(jobs, "refit", slow)
    old = session.state.model.rules.ids.tolist(), session.state.model.rules.weight.tolist()
    label_by(window, mode, TRUTH, 2)
    wait_until(lambda: begun)
    label_by(window, mode, TRUTH, 5)
    may_end.release()
    wait_until(lambda: len(begun) == 2)

    rules = session.state.model.rules
    assert (rules.ids.tolist(), rules.weight.tolist()) != old
    assert session.state.pending and len(labels(window)) == 16
    may_end.release()
    wait_until_idle(window)
    assert rules is not session.state.model.rules and not session.state.pending


def test_back_undo_and_redo_return_to_the_same_documents(window):
    mode = start(window, labelled=6, trained=True)
    offers = label_by(window, mode, TRUTH, 3)
    press(window, Key.Key_Backspace)
    assert mode.offer == offers[2] and len(labels(window)) == 8
    window.session.undo()
    assert mode.offer == offers[1] and mode.pane.reader.text() == CORPUS.texts[offers[1].row]
    window.session.redo()
    wait_until_idle(window)
    assert mode.offer and mode.offer.row not in labels(window) and len(labels(window)) == 8


def test_copies_are_asked_about_once_and_skipped_documents_wait_to_be_asked_for(window, tmp_path):
    texts = topics(6).texts
    mode = start(window, Corpus("copies", [*texts, *texts, texts[0].upper()], [()] * 13))
    skipped = mode.offer.row
    press(window, Key.Key_Escape)
    press(window, "0")
    asked = []
    while wait_until_idle(window) or mode.offer:
        asked += label_by(window, mode, TRUTH, 1)
    assert len(asked) == len({window.session.state.corpus.texts[each.row].lower() for each in asked})
    assert {row % 6 for row in range(13) if row not in labels(window)} <= {skipped % 6}

    storage.save_project(window.session.state, tmp_path / "p.baca")
    assert storage.load_project(tmp_path / "p.baca").unsure == window.session.state.unsure
    if len(labels(window)) < 13:
        click(button(mode, "Offer the 1 skipped again"))
        wait_until(lambda: mode.offer)
        assert mode.offer.row % 6 == skipped % 6


def test_with_several_classes_keys_tick_and_enter_moves_on(window):
    mode = start(window, topics(120, multi_label=True), labelled=9, trained=True)
    row = mode.offer.row
    assert mode.several.isChecked()
    press(window, "1232")
    choose_class(window, mode, "delta")
    assert cells(mode.classes.table, "Has") == ["yes", "no", "yes", "yes"] and mode.offer.row == row
    press(window, Key.Key_Return)
    assert labels(window)[row] == ("alpha", "gamma", "delta") and "yes" not in cells(
        mode.classes.table, "Has"
    )


@pytest.mark.parametrize("count", [20, 77])
def test_any_of_many_classes_is_a_few_keys_away(window, count):
    names = [f"kind {number:02} of_item" for number in range(count)]
    chance = random.Random(0)
    words = ["".join(chance.choices("bcdfghklmnp", k=6)) for _ in range(4 * count + 50)]
    texts = [
        " ".join(chance.sample([*words[n % count :: count][:3], *chance.sample(words[-50:], 4)], 7))
        for n in range(5 * count)
    ]
    truth = [names[n % count] for n in range(5 * count)]
    mode = start(window, Corpus("many", texts, [(each,) for each in truth]), labelled=count, trained=True)
    keys = keys_of(mode)
    assert len(keys) == count
    if count == 20:
        assert "".join(keys.values()) == "123456789ABCDEFGHIJK"
    else:
        assert keys[mode.pane.guess[0]] == "1"
    row = mode.offer.row
    press(window, "/item 17" if count == 20 else "item 17")
    press(window, Key.Key_Return)
    assert labels(window)[row] == (names[17],)
    row = mode.offer.row
    press(window, "+kind 1\r")
    assert labels(window)[row] == ("kind 1",)
    offers = label_by(window, mode, truth, 6)
    assert all(labels(window)[each.row] == (truth[each.row],) for each in offers)


def test_space_scrolls_a_long_document(window):
    mode = start(
        window, replace(CORPUS, texts=[text.replace(" ", "\n\n\n") for text in CORPUS.texts]), labelled=6
    )
    press(window, " ")
    assert mode.pane.reader.verticalScrollBar().value() > 0 and len(labels(window)) == 6


def test_the_mouse_and_persian_digits_label_too_but_a_held_key_does_not(window):
    mode = start(window, labelled=6)
    first = mode.offer.row
    click_cell(mode.classes.table, 2, "Class")
    second = mode.offer.row
    for text, held in (("۲", False), ("1", True)):
        event = QKeyEvent(QEvent.Type.KeyPress, 0, Qt.KeyboardModifier.NoModifier, text, held)
        QApplication.sendEvent(window.focusWidget(), event)
    assert list(labels(window))[6:] == sorted([first, second])
    assert (labels(window)[first], labels(window)[second]) == (("gamma",), ("beta",))


def test_a_long_text_is_a_copy_however_it_is_spaced_but_not_if_its_end_differs(window):
    long = " ".join(topics(12).texts)
    start(window, Corpus("long", [long, long.upper().replace(" ", "  "), f"{long} again"], [()] * 3))
    window.session.apply(answers.label, answers.Offer(0), TRUTH[:1])
    assert set(labels(window)) == {0, 1}
