from tests.project.projects import SIGNATURE
from tests.ui.driving import button, cells, choose, click, click_cell, wait_until, wait_until_idle
from tests.ui.pages.rules.gestures import open_rules, open_tab, steps, write_rule


def run_check(page):
    open_tab(page.side_tabs, 1)
    wait_until(lambda: page.check.current)
    return cells(page.check.table, "Finding")


def test_a_leak_lists_its_rules_and_one_click_ignores_the_line(window):
    page = open_rules(window, signed=True)
    leak = run_check(page).index("Suspected leak")
    click_cell(page.check.table, leak, "Why")
    assert "Zorgphone" in cells(page.table, "Rule") and "parcel" not in cells(page.table, "Rule")
    click_cell(page.check.table, leak, "Fix")
    wait_until_idle(window)
    assert window.session.state.edits.ignored_lines == (SIGNATURE,)
    assert "Zorgphone" not in cells(page.table, "Rule") and "parcel" in cells(page.table, "Rule")
    run_check(page)
    assert not any(SIGNATURE in why for why in cells(page.check.table, "Why"))


def test_all_findings_of_a_kind_are_fixed_in_one_step(window):
    page = open_rules(window)
    for word in ("qwxz", "zxwq"):
        write_rule(page, word, "Billing")
    run_check(page)
    choose(page.check.kind, "Never matches: 2")
    click(button(page, "Fix all listed"))
    assert steps(page)[-1] == "Delete 2 rules" and "Never matches" not in run_check(page)


def test_leaks_and_other_findings_are_fixed_in_one_step(window):
    page = open_rules(window, signed=True)
    write_rule(page, "qwxz", "Billing")
    assert {"Suspected leak", "Never matches"} <= set(run_check(page))
    click(button(page, "Fix all listed"))
    wait_until_idle(window)
    assert len(steps(page)) == 2 and not {"Zorgphone", "qwxz"} & set(cells(page.table, "Rule"))
