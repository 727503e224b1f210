from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from baca_gui.corpus.corpus import Corpus
from baca_gui.project.labelling.classes import typed_seeds
from baca_gui.project.unlabelled import seeds_of, set_seeds
from tests.evaluation.corpora import topics
from tests.ui.browsing import open_tab
from tests.ui.driving import (
    RESIDENTS,
    answer,
    button,
    cells,
    click,
    click_cell,
    go_to,
    messages,
    open_corpus,
    open_sample,
    train,
    wait_until_idle,
)
from tests.ui.labelling import Key, press


@pytest.fixture
def mode(window):
    open_sample(window, RESIDENTS)
    return go_to(window, "Label").themes


def name(window, *names):
    for each in names:
        press(window, each)
        press(window, Key.Key_Return)
    wait_until_idle(window)


def seeding(label, words):
    def reply(dialog):
        dialog.name.setText(label)
        if words is not None:
            dialog.words.setText(words)
        dialog.accept()

    return reply


def test_themes_are_named_merged_renamed_and_dropped_without_giving_a_label(window, mode):
    name(window, "One", "Two", "", "one")
    assert cells(mode.table, "Class")[:5] == ["One", "Two", "", "One", ""]
    seeds = seeds_of(window.session.state)
    assert len(seeds["One"]) == 2 * len(seeds["Two"]) and not window.session.state.corpus.classes

    click_cell(mode.table, 0, "Words")
    name(window, "Two")
    click_cell(mode.table, 3, "Words")
    click(mode.drop)
    assert cells(mode.table, "Class")[:4] == ["Two", "Two", "", ""] and mode.table.dimmed[3]
    assert window.session.state.classes == ("Two",)
    window.session.undo()
    assert cells(mode.table, "Class")[3] == "One" and not mode.table.dimmed[3]


def test_a_theme_is_dropped_without_a_forward_delete_key_but_not_by_clearing_its_name(window, mode):
    press(window, "One")
    for _ in range(5):
        press(window, Key.Key_Backspace)
    assert not any(mode.table.dimmed)
    QTest.keyClick(mode.name, Key.Key_Backspace, Qt.KeyboardModifier.ControlModifier)
    assert mode.table.dimmed[0]


def test_more_themes_can_be_asked_for_and_each_leads_to_its_documents(window, mode):
    mode.count.setValue(12)
    wait_until_idle(window)
    assert len(cells(mode.table, "Words")) == 12
    words = cells(mode.table, "Words")[0].split(", ")
    marked = {mode.reader.text()[mark.start : mark.end].lower() for mark in mode.reader.marks}
    assert marked & {word.lower() for word in words}
    click(mode.all)
    assert mode.all.text() == f"List {window.workspace.documents.count.text()}"


def test_typed_classes_train_at_once_and_can_be_changed_merged_and_removed(window, mode):
    table = mode.seeds.table
    answer(seeding("Bins", "bin, (("), "OK", seeding("Bins", "bin rubbish recycling"))
    click(button(mode, "Add a class"))
    assert "cannot be read" in messages[0]
    for label, words in (("Tax", "council tax, bill"), ("Noise", "loud, music"), ("Dogs", "bark")):
        answer(seeding(label, words))
        click(button(mode, "Add a class"))
    wait_until_idle(window)
    assert cells(table, "Seed words")[-1] == '"council tax", bill' and int(cells(table, "Found in")[0]) > 30

    for title, row, text in (("Class", 1, "noise"), ("Seed words", 0, "bin, waste, collection")):
        table.edit(table.index_of(row, title))
        window.focusWidget().setText(text)
        QTest.keyClick(window.focusWidget(), Key.Key_Return)
        wait_until_idle(window)
        wait_until_idle(window)
    train(window)
    state = window.session.state
    assert state.classes == ("Bins", "Noise", "Tax") and len(seeds_of(state)["Noise"]) == 3
    assert set(seeds_of(state)["Bins"]) == {"bin", "waste", "collection"}

    go_to(window, "Label")
    click_cell(table, 2, "Class")
    click(mode.seeds.remove)
    wait_until_idle(window)
    assert window.session.state.model.classes == ("Bins", "Noise")


def test_common_words_and_phrases_lead_to_documents_and_serve_as_seeds(window, mode):
    words, phrases = mode.common.words, mode.common.phrases
    assert cells(phrases, "Phrase")[0] == "council tax"
    assert {"bin", "road"} <= set(cells(words, "Word")[:15]) and not {"my", "has"} & set(cells(words, "Word"))
    click_cell(phrases, 0, "Documents")
    wait_until_idle(window)
    count = sum("council tax" in text.lower() for text in window.session.state.corpus.texts)
    assert cells(phrases, "Documents")[0] == str(count) == window.workspace.documents.count.text().split()[0]
    answer(seeding("Tax", None))
    click(mode.common.use)
    assert seeds_of(window.session.state) == {"Tax": ['"council tax"']}


def test_a_dictionary_gives_classes_whose_words_survive_naming_a_theme(window, mode, tmp_path):
    words = [f"Bins,word{a}{b}*" for a in "abcdefghijk" for b in "abcdefghijk"]
    path = tmp_path / "words.csv"
    path.write_text("\n".join(["class,word", "Tax,tax", "Bins,bin", *words]))
    answer(path, lambda dialog: dialog.accept())
    click(button(mode, "Import a dictionary"))
    wait_until_idle(window)
    assert cells(mode.seeds.table, "Seed words")[0].endswith(" and 22 more")
    window.session.apply(set_seeds, {"Tax": typed_seeds("tax, /£\\d{1,3}/, date >= 2026-11-01")})

    click_cell(mode.table, 0, "Words")
    name(window, "Tax")
    seeds = seeds_of(window.session.state)
    assert len(seeds["Bins"]) == 122 and len(seeds["Tax"]) >= 8 and "date >= 2026-11-01" in seeds["Tax"]
    click(button(mode, "Train and start labelling"))
    wait_until_idle(window)
    assert len(window.session.state.model.rules) > 140 and window.workspace.page("Label").labelling.pane.guess


def test_the_word_page_works_without_labels(window):
    open_corpus(window, replace(topics(30), labels=[()] * 30), language="none")
    page = go_to(window, "Corpus")
    assert cells(open_tab(window, page, page.words).table, "Word")
    click(button(page, "Show the themes"))
    assert window.workspace.page("Label").themes.isVisible()


@pytest.mark.parametrize("texts", [["one document"], ["", "..."], ["same text"] * 5, ["a b", "c d", "e f"]])
def test_a_tiny_file_opens_without_complaint(window, texts):
    open_corpus(window, Corpus("tiny", texts, [()] * len(texts)))
    page = go_to(window, "Label")
    assert len(page.themes.table.shown_rows()) or "no words" in page.themes.table.empty
    click(button(page, "Label without themes"))
    wait_until_idle(window)
    assert bool(page.labelling.offer) == any(map(str.isalpha, "".join(texts)))


@pytest.mark.parametrize(
    ("typed", "seeds"),
    [
        ("team game  goal", ["team", "game", "goal"]),
        ("world cup, goal;", ["world cup", "goal"]),
        ("تیم ملی، گل", ["تیم ملی", "گل"]),
        ('"well, then", (late, lost) AND parcel', ['"well, then"', "(late, lost) AND parcel"]),
        ("late AND parcel", ["late AND parcel"]),
        (" ", []),
    ],
)
def test_seeds_are_read_as_people_type_them(typed, seeds):
    assert typed_seeds(typed) == seeds
