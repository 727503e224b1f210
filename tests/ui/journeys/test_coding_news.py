"""A media analyst codes Persian news, from folders of stories to a codebook."""

import pytest
from PySide6.QtTest import QTest

from baca_gui import read_corpus
from tests.ui.browsing import open_tab, read_csv, search
from tests.ui.driving import (
    PERSIAN,
    answer,
    button,
    cells,
    choose,
    choose_method,
    click,
    click_cell,
    go_to,
    use,
    wait_until_idle,
)
from tests.ui.pages.rules.gestures import (
    SUPPORT_TAB,
    Key,
    cell,
    drag,
    go_to_class,
    go_to_table,
    press,
    type_text,
)

SIGN_OFF = "انتهای پیام"
SPORT, POLITICS = "ورزشی", "سیاسی"
# With the yeh of an Arabic keyboard.
PHRASE = '"تيم ملي"'
MISFILED = "ستارگان کویر"


@pytest.fixture
def folders(tmp_path):
    """The sample's stories, each signed off. One about football lies in the wrong folder."""
    corpus, top = read_corpus(PERSIAN.path), tmp_path / "اخبار"
    misfiled = next(text for text in corpus.texts if MISFILED in text)
    for number, (text, (label,)) in enumerate(zip(corpus.texts, corpus.labels, strict=True)):
        folder = top / (POLITICS if text is misfiled else label)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"خبر {number}.txt").write_text(f"{text}\n{SIGN_OFF}\n", "utf-8")
    return top


def see_the_sign_off_ignored(window):
    page = go_to(window, "Corpus")
    assert page.summary.text() == "150 documents, 5 classes" and "Persian" in page.language.currentText()
    lines = open_tab(window, page, page.lines).table
    assert (cells(lines, "Line")[0], cells(lines, "Documents")[0]) == (SIGN_OFF, "150")
    assert cells(lines, "Ignored")[0] == "yes"
    state = window.session.state
    assert state.corpus.texts[0].strip().endswith(SIGN_OFF)
    learnt = [word for word in state.analyzer.words(state.corpus.texts[0]) if not word.kind]
    assert learnt[-1].end < state.corpus.texts[0].index(SIGN_OFF)


def count_single_occurrences(window):
    """The sample's stories are too short to repeat many words."""
    page = go_to(window, "Corpus")
    QTest.keyClick(open_tab(window, page, page.words).repetition, Key.Key_Down)
    wait_until_idle(window)


def train_and_tune(window, method, prepare=wait_until_idle):
    choose_method(window, method)
    prepare(window)
    click(window.toolbar.train)
    wait_until_idle(window)
    page = go_to_table(window)
    assert len(page.matches.list.shown_rows()), "The first rule's documents show at once"
    overview = go_to_class(window, SPORT, SUPPORT_TAB)
    table = overview.classes
    sport = cells(table, "Class").index(SPORT)
    before = int(cells(table, "Rules")[sport])
    list(drag(overview.support.control.slider, 0.75))
    wait_until_idle(window)
    assert int(cells(table, "Rules")[sport]) < before
    return overview.support.control.number.text()


def make_a_rule_from_the_tree(window):
    page = go_to(window, "Tree")
    choose(page.controls.name, SPORT)
    wait_until_idle(window)
    click_cell(page.lists.patterns, 0, "Pattern")
    assert {window.session.state.corpus.labels[row] for row in page.selection.rows} == {(SPORT,)}
    rule = page.selection.rule
    click(button(page, "Make a rule…"))
    wait_until_idle(window)
    press(Key.Key_Return)
    wait_until_idle(window)
    return rule


def type_a_phrase(window):
    page = go_to(window, "Rules")
    click(button(page, "Add rule"))
    type_text(PHRASE)
    wait_until_idle(window)
    holding = [text for text in window.session.state.corpus.texts if "تیم ملی" in text]
    assert page.editor.matches.text() == f"Matches {len(holding)} documents"
    press(Key.Key_Return)
    wait_until_idle(window)
    assert cell(page, PHRASE, "Class") == SPORT


def correct_a_label(window):
    page = go_to(window, "Corpus")
    tab = open_tab(window, page, page.documents)
    choose(tab.class_filter, POLITICS)
    search(window, tab.search, MISFILED)
    (story,) = tab.table.shown_rows()

    def to_sport(dialog):
        dialog.search.setText(SPORT)
        click(button(dialog, "Set label"))

    answer(to_sport)
    click(button(tab, "Set label…"))
    wait_until_idle(window)
    return story


def test_coding_persian_news(new_window, folders, tmp_path):
    window = new_window()
    use(window, "Open a folder…", folders)
    see_the_sign_off_ignored(window)
    train_and_tune(window, "BACA as published", count_single_occurrences)
    supports = train_and_tune(window, "Weighted rules")
    from_tree = make_a_rule_from_the_tree(window)
    type_a_phrase(window)
    story = correct_a_label(window)

    use(window, "Export rules…", tmp_path / "codebook.csv", "OK")
    codebook = read_csv(tmp_path / "codebook.csv")
    assert len(codebook) == len(window.session.state.model.rules)
    written = {row["rule"]: row["class"] for row in codebook if row["origin"] == "written"}
    assert written == {PHRASE: SPORT, from_tree: SPORT}

    rules = cells(go_to(window, "Rules").table, "Rule")
    use(window, "Save", tmp_path / "اخبار.baca")
    assert window.close()
    window = new_window()
    use(window, "Open…", tmp_path / "اخبار.baca")
    page, state = go_to(window, "Rules"), window.session.state
    assert sorted(cells(page.table, "Rule")) == sorted(rules)
    assert go_to_class(window, SPORT, SUPPORT_TAB).support.control.number.text() == supports
    assert (
        state.corpus.labels[story] == (SPORT,)
        and state.analyzer.line_digests([SIGN_OFF]) <= state.analyzer.ignored_lines
    )
