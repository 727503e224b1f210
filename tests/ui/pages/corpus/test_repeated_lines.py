from baca_gui.corpus.corpus import Corpus
from baca_gui.project import history, jobs
from tests.project.projects import SIGNATURE, support_desk
from tests.ui.browsing import open_tab
from tests.ui.driving import button, cells, click, click_cell, go_to, wait_until_idle

FOOTER = "This message is meant for the person that it names"
OTHER_FOOTER = "Think of the trees before you print it"


def open_lines(window):
    window.session.open(support_desk(signed=True))
    page = go_to(window, "Corpus")
    tab = open_tab(window, page, page.lines)
    return tab, cells(tab.table, "Line").index(SIGNATURE)


def learnt(window):
    return "Zorgphone" in window.session.state.model.rules.texts()


def test_a_line_leads_to_its_documents_and_is_ignored_by_a_tick(window):
    (tab, line), asked = open_lines(window), []
    window.session.navigated.connect(asked.append)
    click_cell(tab.table, line, "Documents")
    signed = [row for row, text in enumerate(window.session.state.corpus.texts) if SIGNATURE in text]
    assert asked[0].rows.tolist() == signed and learnt(window)
    for ignored in (True, False):
        click_cell(tab.table, line, "Ignored")
        wait_until_idle(window)
        assert cells(tab.table, "Ignored")[line] == ("yes" if ignored else "no")
        assert not learnt(window)
    click(button(window.notices, "Train"))
    wait_until_idle(window)
    assert learnt(window)


def test_ignoring_boilerplate_is_the_setting_and_can_be_undone(window):
    tab, line = open_lines(window)
    click(tab.switches["strip_repeated"])
    wait_until_idle(window)
    assert window.session.state.settings.strip_repeated and not learnt(window)
    assert cells(tab.table, "Ignored")[line] == "yes"
    window.session.undo()
    wait_until_idle(window)
    assert not tab.switches["strip_repeated"].isChecked() and set(cells(tab.table, "Ignored")) == {"no"}


def open_mail(window):
    desk = support_desk().corpus
    texts = [
        f"<p>Hello Zed,</p>{text}\nRegards,\nAnn Lee\n{FOOTER}\n> We said {row % 7} things\n{OTHER_FOOTER}"
        for row, text in enumerate(desk.texts)
    ]
    window.session.open(jobs.start(Corpus("mail", texts, desk.labels)))
    return go_to(window, "Corpus")


def test_what_is_ignored_is_said_and_greyed_until_it_is_turned_off(window):
    page = open_mail(window)
    assert "private details in 300 documents, HTML in 300 documents, repeated" in page.ignored.text()
    reader = page.documents.reader

    def greyed():
        open_tab(window, page, page.documents)
        click_cell(page.documents.table, 0, "Document")
        return "|".join(reader.text()[mark.start : mark.end] for mark in reader.greyed)

    assert all(each in greyed() for each in ("<p>", "Zed", "Ann Lee", FOOTER))
    click(open_tab(window, page, page.lines).switches["strip_private"])
    wait_until_idle(window)
    assert "Zed" not in greyed().replace("Hello Zed", "") and "private" not in page.ignored.text()


def test_one_line_of_boilerplate_can_be_kept(window):
    page = open_mail(window)
    tab = open_tab(window, page, page.lines)
    click_cell(tab.table, cells(tab.table, "Line").index(FOOTER), "Ignored")
    wait_until_idle(window)
    ticks = dict(zip(cells(tab.table, "Line"), cells(tab.table, "Ignored"), strict=True))
    assert (ticks[FOOTER], ticks[OTHER_FOOTER]) == ("no", "yes")


def test_quotes_are_offered_with_their_effect(window):
    page = open_mail(window)
    tab = open_tab(window, page, page.lines)
    click(button(tab.quotes, "Ignore quotes"))
    wait_until_idle(window)
    assert "quoted replies in 300 documents" in page.ignored.text()


def test_old_steps_give_up_their_index_and_undo_brings_it_back(window, monkeypatch):
    monkeypatch.setattr(history, "MIN_RELEASED_WORDS", 0)
    page = open_mail(window)
    tab, session = open_tab(window, page, page.lines), window.session
    first = session.state.dataset.index
    words = [first.forms[form] for form in first.tokens]
    for name in "strip_private", "strip_html", "strip_repeated":
        click(tab.switches[name])
        wait_until_idle(window)
    assert [step.state.dataset.index.released for step in session.history.steps] == [
        True,
        True,
        False,
        False,
    ]
    session.go_to(0)
    wait_until_idle(window)
    assert session.state.dataset.index is first and [first.forms[form] for form in first.tokens] == words
