from PySide6.QtTest import QTest

from baca_gui.corpus.corpus import Corpus
from baca_gui.ui.shell.workspace import PAGES
from tests.ui.driving import (
    button,
    cells,
    choose,
    choose_method,
    click,
    go_to,
    open_corpus,
    open_sample,
    press_button,
    train,
    use,
    wait_until,
)

NEW = Corpus("new", ["a refund please", "my parcel is late", "hello"] * 3, [()] * 9)


def test_a_sheet_is_previewed_with_a_choice_of_columns(window, tmp_path):
    open_corpus(window, NEW)
    path = tmp_path / "words.csv"
    path.write_text("word,topic,team\nrefund,Money,Anna\nparcel,Post,Ben\n$5,Money,Anna\n")

    def by_team(dialog):
        assert cells(dialog.changes, "Class") == ["Money", "Post"] and cells(dialog.errors, "Line") == ["4"]
        choose(dialog.choices.category, "team")
        assert not button(dialog, "Apply").isEnabled()
        wait_until(lambda: cells(dialog.changes, "Class") == ["Anna", "Ben"])
        click(button(dialog, "Apply"))

    press_button(window, go_to(window, "Rules"), "Import a dictionary…", path, by_team)
    assert window.session.state.classes == ("Anna", "Ben")
    for name in PAGES:
        go_to(window, name)
    window.session.undo()
    assert not window.session.trained


def test_the_first_rule_names_the_first_class(window):
    open_corpus(window, NEW)

    def write(dialog):
        QTest.keyClicks(dialog.rule, "refund")
        assert "3 documents" in dialog.outcome.text()
        QTest.keyClicks(dialog.label, "Money")
        click(button(dialog, "Add rule"))

    page = go_to(window, "Rules")
    press_button(window, page, "Write a rule", write)
    assert cells(page.table, "Rule") == ["refund"]
    page.show_table()
    page.side_tabs.setCurrentWidget(page.explanation)
    assert page.explanation.text.text() == window.session.state.corpus.texts[0]
    for name in PAGES:
        go_to(window, name)


def test_rules_come_before_training_and_can_stand_alone(window, tmp_path):
    open_sample(window)
    session, page = window.session, go_to(window, "Rules")
    press_button(window, page, "Write a rule")
    assert page.editor.active
    page.editor.finish()
    (tmp_path / "a.yml").write_text(f"{session.state.classes[0]}: [refund*]")
    use(window, "Import rules…", tmp_path / "a.yml", lambda dialog: click(button(dialog, "Apply")))
    for name in PAGES:
        go_to(window, name)
    train(window)
    assert len(session.state.model.rules) > 1
    choose_method(window, "Only my rules")
    assert session.state.model.rules.texts() == ["refund*"] and button(window.toolbar, "Only my rules")
    for name in PAGES:
        go_to(window, name)
