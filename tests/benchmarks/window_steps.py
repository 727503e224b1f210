"""What `features` does in the window. Each step is a name, a gesture, and perhaps what to wait for besides
the jobs that the user waits for."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog

from baca_gui.project.editing import commands
from baca_gui.settings import SupportRange
from baca_gui.ui.shell.workspace import PAGES
from tests.ui.browsing import typing
from tests.ui.driving import answer, button, cells, choose, click, click_cell, trigger, wait_until
from tests.ui.files.test_versions import naming
from tests.ui.labelling import choose_class, press
from tests.ui.pages.rules.gestures import SUPPORT_TAB, TARGET

PLAIN_RULE = '"the government" AND NOT price*'
HARD_RULE = r"tier = gold AND amount > 500 AND (<MONEY> OR /\d+ ?bn/ OR goverment~ OR *market)"


def answering(gesture, *replies):
    return lambda: (answer(*replies), gesture())


def menu(window, command, *replies):
    return answering(partial(trigger, window, command), *replies)


def rule_steps(window):
    session = window.session

    def rules():
        return window.go_to("Rules")

    def class_tab(number):
        rules().views.setCurrentIndex(0)
        rules().overview.tabs.setCurrentIndex(number)

    def curves_done():
        return session.idle and not any(each.isActive() for each in rules().overview.findChildren(QTimer))

    def type_rule(text):
        rules().show_table()
        click(button(rules(), "Add rule"))
        rules().editor.field.setText(text)

    def add():
        QTest.keyClick(rules().editor.field, Qt.Key.Key_Return)

    def make_list(dialog):
        dialog.tabs.setCurrentIndex(0)
        answer(typing("money"))
        click(button(dialog, "New list…"))
        QTest.keyClicks(dialog.lists.field, "price, profit, market\r")
        wait_until(lambda: at_rest(session))
        click(button(dialog, "Apply"))

    first = session.state.classes[0]
    yield "A class's support curve", partial(class_tab, SUPPORT_TAB), curves_done
    yield "Its precision and recall", partial(class_tab, TARGET), curves_done
    rules().show_table()
    yield "Select a rule", lambda: click_cell(rules().table, rules().table.shown_rows()[0], "Rule")
    yield "Filter the rules", lambda: QTest.keyClicks(rules().search, "e\r")
    yield "Switch a rule off", lambda: click_cell(rules().table, rules().table.shown_rows()[0], "On")
    yield "Undo", session.undo
    yield "Preview a phrase and a wildcard", partial(type_rule, PLAIN_RULE)
    yield "Add that rule", add
    yield "Preview columns and patterns", partial(type_rule, HARD_RULE)
    yield "Add this rule", add
    yield "Suggest a list's entries", answering(lambda: click(button(rules(), "Word lists")), make_list)
    yield "Move a slider", lambda: session.apply(commands.set_support, first, SupportRange(5, 5))
    yield "Relabel a document", lambda: session.apply(commands.relabel, {0: (first,)})
    yield "Rule check", lambda: rules().side_tabs.setCurrentIndex(1), lambda: rules().check.current
    rules().side_tabs.setCurrentIndex(0)


def trained_steps(window, files):
    session = window.session

    def evaluate(tab, text=None):
        page = window.go_to("Evaluate")
        page.tabs.setCurrentIndex(tab)
        if text:
            page.experiment.setCurrentText(text)
            click(button(page, text))

    def cross_validate():
        choose(window.go_to("Evaluate").source.picker, "Cross-validation")
        evaluate(0, "Cross-validate")

    def search():
        box = window.go_to("Corpus").documents.search
        box.setText(HARD_RULE)
        QTest.keyClick(box, Qt.Key.Key_Return)

    def show_tab(page, name):
        page = window.go_to(page)
        page.tabs.setCurrentWidget(getattr(page, name))

    def apply(dialog):
        click(button(dialog, "Apply"))

    def compared(dialog):
        wait_until(lambda: at_rest(session))

    yield "Open a CSV file", partial(window.opener.open_path, files.labelled)
    yield "Train", window.train
    for name in PAGES:
        yield f"Show the {name} page", partial(window.go_to, name)
    yield "Tree of mistakes", lambda: click(button(window.go_to("Tree"), "Mistakes"))
    yield "Search", search
    yield "Name a version", menu(window, "Name this version…", naming("First"))
    yield from rule_steps(window)
    yield "Explain a document", partial(session.explain, 1)
    yield "Why not", partial(show_tab, "Explain", "why_not")
    yield "Suggest rules", partial(evaluate, 1)
    yield "Target precision", partial(evaluate, 2)
    yield "Cross-validate", cross_validate
    yield "Suggest thresholds", partial(evaluate, 3, "Suggest thresholds")
    yield "Report", answering(partial(evaluate, 0, "Report"), QDialog.accept, files.folder / "report.html")
    yield "Compare versions", menu(window, "Compare versions…", compared)
    yield "Finish", window.finish
    yield "Export the model", menu(window, "Export model…", files.folder / "model.baca", "OK")
    yield "Export the rules", menu(window, "Export rules…", files.folder / "rules.xlsx", "OK")
    yield "Import them again", menu(window, "Import rules…", files.folder / "rules.xlsx", None)
    yield "Classify, with drift", lambda: window.go_to("Classify").classify(files.unlabelled)
    yield "Class shares", partial(show_tab, "Corpus", "shares")
    yield "Import a dictionary", menu(window, "Import rules…", files.dictionary, apply)
    yield "Autosave", window.saver.autosave_now
    yield "Save", answering(window.saver.save, files.folder / "window.baca")
    yield "Open the project", partial(window.opener.open_path, files.folder / "window.baca")


def unlabelled_steps(window, files):
    page = window.go_to("Label")

    def name_themes():
        for number in range(len(cells(page.themes.table, "Words"))):
            press(window, f"Theme {number}\r")
            QTest.qWait(5)
        click(button(page, "Train and start labelling"))

    def start_over():
        window.session.open(window.session.history.steps[0].state)
        wait_until(lambda: at_rest(window.session), 1200)

    def start_screening():
        page.show_mode(page.screening)
        page.screening.setup.words.setText("profit market")
        click(page.screening.setup.start)

    yield "No labels: open, and find themes", partial(window.opener.open_path, files.unlabelled)
    yield "Name them, and train", name_themes, lambda: page.labelling.offer
    yield "Give a label, and learn", lambda: choose_class(window, page.labelling, "Theme 0")
    start_over()
    yield "Start screening", start_screening
    yield "Judge a document", partial(press, window, "r"), lambda: window.session.idle
    start_over()


def at_rest(session, awaited=()):
    """Curves are measured in the background, and give way to everything else."""
    waited_for = [lane for lane in session.worker._jobs if not lane.startswith("background")]
    return not (waited_for or (session.history and session.state.pending)) and all(done() for done in awaited)
