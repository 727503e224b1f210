from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from baca_gui.corpus.corpus import Corpus
from baca_gui.project.editing import rule_commands
from tests.ui.driving import (
    answer,
    button,
    cells,
    click,
    click_cell,
    go_to,
    open_corpus,
    open_trained,
    press_button,
    use,
    wait_until,
    wait_until_idle,
)
from tests.ui.pages.rules.gestures import go_to_class

TEXTS = [
    *["report this fraud on my card"] * 4,
    *["report this swindle on my card"] * 3,
    *["lovely sunny weather outside"] * 3,
    "a fraudulent charge",
    "it was fruad",
    "money back now, write to fraudy@example.com",
]
CORPUS = Corpus("new", TEXTS, [()] * len(TEXTS))


def naming(name):
    def reply(dialog):
        dialog.findChild(QLineEdit).setText(name)
        dialog.accept()

    return reply


def fraud_list(window):
    open_corpus(window, CORPUS, language="en", strip_repeated=False)
    page = go_to(window, "Rules")

    def make(dialog):
        tab = dialog.lists
        answer(naming("fraud"))
        click(button(tab, "New list…"))
        tab.field.setText("fraud\nmoney back, unicorn, $5")
        click(button(tab, "Add"))
        assert tab.field.text() == "$5" and "$5" in dialog.fault.text()
        tab.field.clear()
        wait_until(
            lambda: cells(tab.entries, "Documents") == ["4", "1", "0"] and cells(tab.suggestions, "Why")
        )
        why = dict(zip(cells(tab.suggestions, "Suggested"), cells(tab.suggestions, "Why"), strict=True))
        assert (why["fraudulent"], why["fruad"], why["swindle"]) == (
            "other form",
            "misspelling",
            "used alike",
        )
        assert not {"fraudy", "weather"} & why.keys()
        click_cell(tab.entries, 2, "")
        wait_until(lambda: cells(tab.suggestions, "Why"))
        click_cell(tab.suggestions, cells(tab.suggestions, "Suggested").index("swindle"), "")
        click(button(dialog, "Apply"))

    press_button(window, page, "Word lists…", make)
    window.session.apply(rule_commands.write_rule, "LIST(fraud)", "Fraud")
    wait_until_idle(window)
    return page


def test_a_list_is_made_with_counts_and_suggestions_and_used_by_a_rule(window):
    fraud_list(window)
    state = window.session.state
    assert [each.written() for each in state.edits.lists[0].parts] == ["swindle", "fraud", '"money back"']
    assert state.model.rules.support.tolist() == [8]


def test_a_list_in_use_is_renamed_with_its_rules_and_cannot_be_deleted(window):
    page = fraud_list(window)

    def change(dialog):
        click(button(dialog, "Delete the list"))
        assert "LIST(fraud)" in dialog.fault.text()
        answer(naming("crime"))
        click(button(dialog, "Rename the list"))
        dialog.lists.field.setFocus()
        QTest.keyClicks(dialog.lists.field, "fraudulent")
        QTest.keyClick(dialog.lists.field, Qt.Key.Key_Return)
        dialog.accept()

    press_button(window, page, "Word lists…", change)
    rules = window.session.state.model.rules
    assert rules.texts() == ["LIST(crime)"] and rules.support.tolist() == [9]
    window.session.undo()
    assert window.session.state.model.rules.texts() == ["LIST(fraud)"]


def test_lists_come_from_a_dictionary_and_go_out_as_one(window, tmp_path):
    open_trained(window)
    (tmp_path / "in.yml").write_text("Money (all): [refund*, money back]\nPost: [parcel]\n")

    def exchange(dialog):
        answer(tmp_path / "in.yml", tmp_path / "out.cat", "OK")
        click(button(dialog, "Import…"))
        wait_until(lambda: cells(dialog.lists.names, "List") == ["Money all", "Post"])
        click(button(dialog, "Export…"))
        wait_until_idle(window)
        dialog.reject()

    press_button(window, go_to(window, "Rules"), "Word lists…", exchange)
    assert (tmp_path / "out.cat").read_text().split() == [
        "Money",
        "all",
        "REFUND*",
        "(1)",
        "MONEY_BACK",
        "(1)",
        "Post",
        "PARCEL",
        "(1)",
    ]
    assert not window.session.state.edits.lists


def test_closing_the_dialog_drops_an_import_under_way(window, tmp_path):
    open_trained(window)
    (tmp_path / "in.yml").write_text("Post: [parcel]\n")

    def leave_early(dialog):
        answer(tmp_path / "in.yml")
        button(dialog, "Import…").click()
        dialog.reject()
        dialog.lists.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    press_button(window, go_to(window, "Rules"), "Word lists…", leave_early)
    wait_until_idle(window)
    assert not window.session.state.edits.lists


def test_a_theme_becomes_a_list(window):
    open_trained(window)
    themes = go_to_class(window, "Billing").themes
    wait_until(lambda: themes.themes)
    themes.select_rows([0])
    theme = themes.themes[0]
    use(window, "Make a list…", lambda dialog: dialog.accept())
    (made,) = window.session.state.edits.lists
    assert made.parts and {each.written() for each in made.parts} <= set(theme.rules.texts())


def test_columns_are_ticked_in_the_settings(window):
    texts, labels = [f"note {n} here" for n in range(60)], [("A",), ("B",)] * 30
    open_corpus(window, Corpus("c", texts, labels, columns={"team": ["x", "y"] * 30}))

    def tick(dialog):
        dialog.editors["learn_columns"].ticks["team"].trigger()
        dialog.accept()

    use(window, "Settings…", tick)
    use(window, "Train")
    assert "team = x" in window.session.state.model.rules.texts()
    assert any("gives the label away" in notice for notice in window.session.state.notices)
