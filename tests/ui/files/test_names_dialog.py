import pytest

from baca_gui.ui.pages.rules.rule_table import RuleTable
from tests.cli.test_names import PLANTED, content, names_in, write_corpus_with_names
from tests.ui.driving import (
    ForNames,
    answer,
    button,
    cells,
    click,
    click_cell,
    go_to,
    open_corpus,
    train,
    trigger,
    wait_until_idle,
)


@pytest.fixture
def trained(window, tmp_path):
    open_corpus(window, write_corpus_with_names(tmp_path / "names.csv"))
    train(window)
    return window


def pressing(text):
    def reply(dialog):
        assert set(PLANTED.values()) <= set(cells(dialog.table, "Word"))
        click(dialog.remove if text == "Remove" else button(dialog, text))

    return ForNames(reply)


@pytest.mark.parametrize(("entry", "name"), [("Export model…", "m.baca"), ("Export rules…", "r.csv")])
def test_an_export_lists_names_first_and_one_click_removes_them(trained, tmp_path, entry, name):
    for press, expected in (("Keep all", list(PLANTED.values())), ("Remove", [])):
        answer(pressing(press), tmp_path / f"{press} {name}", "OK")
        trigger(trained, entry)
        wait_until_idle(trained)
        assert names_in(content(tmp_path / f"{press} {name}")) == expected
    assert not names_in(" ".join(trained.session.state.model.rules.texts()))
    trained.session.undo()
    assert names_in(" ".join(trained.session.state.model.rules.texts()))
    answer(pressing("Cancel"))
    trigger(trained, entry)
    wait_until_idle(trained)


def test_a_report_keeps_only_the_name_that_was_unticked(trained, tmp_path):
    def untick(dialog):
        click_cell(dialog.table, cells(dialog.table, "Word").index("Zorbanek"), "Remove")
        click(dialog.remove)

    answer(ForNames(untick), lambda dialog: dialog.accept(), tmp_path / "r.html")
    click(button(go_to(trained, "Evaluate"), "Report…"))
    wait_until_idle(trained)
    assert names_in(content(tmp_path / "r.html")) == ["Zorbanek"]


def test_the_rules_page_exports_its_table_without_them_too(trained, tmp_path):
    answer(pressing("Remove"), tmp_path / "table.csv", "OK")
    go_to(trained, "Rules").findChild(RuleTable).export()
    wait_until_idle(trained)
    assert "parcel" in content(tmp_path / "table.csv") and not names_in(content(tmp_path / "table.csv"))
