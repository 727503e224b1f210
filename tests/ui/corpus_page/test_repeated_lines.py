from tests.project.desk import SIGNATURE, support_desk
from tests.ui.browsing import open_tab
from tests.ui.driving import button, cells, click, click_cell, go_to, settle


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
        settle(window)
        assert cells(tab.table, "Ignored")[line] == ("yes" if ignored else "no")
        assert not learnt(window)
    click(button(window.notices, "Train"))
    settle(window)
    assert learnt(window)


def test_ignoring_them_all_is_the_setting_and_can_be_undone(window):
    tab, _ = open_lines(window)
    click(tab.ignore_all)
    settle(window)
    assert window.session.state.settings.strip_repeated and not learnt(window)
    assert set(cells(tab.table, "Ignored")) == {"yes"}
    window.session.undo()
    settle(window)
    assert not tab.ignore_all.isChecked() and set(cells(tab.table, "Ignored")) == {"no"}
