"""List entries and column values are parts of rules, so every promise about rules holds for them too."""

from dataclasses import replace

import pytest

from baca_gui import BacaError
from baca_gui.project import jobs
from baca_gui.project.editing.effects import effect_of
from baca_gui.project.editing.list_commands import set_lists
from baca_gui.project.editing.rule_commands import write_rule
from baca_gui.project.history import History
from baca_gui.project.measuring.untouched import untouched
from baca_gui.project.report import project_report, write_report
from baca_gui.project.rule_check.identifier_removal import identifiers_in, remove_identifiers
from baca_gui.project.rule_import.importing import apply_import, plan_import
from baca_gui.project.state import Change
from baca_gui.rules.conditions import WordList
from baca_gui.rules.syntax import parse_entries
from baca_gui.serving.rule_table import write_rules
from baca_gui.settings import Settings
from tests.project.projects import support_desk, tickets


def listing(state, *entries):
    return jobs.refit(
        set_lists(state, [WordList("mine", tuple(parse_entries(entries, state.analyzer)))]).state
    )


def deciding_by(*entries):
    return jobs.refit(write_rule(listing(support_desk(), *entries), "LIST(mine)", "Legal", True).state)


def test_editing_a_list_is_an_edit_that_figures_have_guided():
    state = deciding_by("solicitor")
    state = replace(state, guidance=type(state.guidance)())
    History(Change("", state)).push(Change("", listing(state, "solicitor", "court")))
    assert state.guidance.edits_behind(state.dataset.checking_rows) == 1


def test_figures_follow_a_list_s_entries():
    before = deciding_by("solicitor")
    accuracy = untouched(before).accuracy
    after = listing(before, "solicitor", "my", "the")
    assert untouched(after).accuracy < accuracy - 0.2
    lost = (before.checked.right & ~after.checked.right).sum()
    assert len(effect_of(before, after).breaks) >= 0.9 * lost > 0


def test_names_are_found_in_every_kind_of_condition_and_a_list_only_loses_them():
    state = listing(tickets(), "solicitor", "Zorbanek", "EXACT(Quillfeather)", "Vantongeren*")
    for text in (
        "LIST(mine)",
        'tier = "Hans Zimmermann"',
        r"/\b4111111111111111|[A-Za-z]{3}/",
        "tier = Gold",
    ):
        state = write_rule(state, text, "Legal").state
    found = [each for each in identifiers_in(jobs.refit(state)) if each.written]
    names = {"Zorbanek", "Quillfeather", "Vantongeren", "Hans", "Zimmermann", "4111111111111111"}
    assert {each.spelling for each in found} == names
    rules = jobs.refit(remove_identifiers(jobs.refit(state), found).state).edits.shown
    assert rules.texts() == ["LIST(mine)", "tier = Gold"]
    assert [entry.written() for entry in rules.lists[0].parts] == ["solicitor"]


def test_a_mined_value_is_listed_and_stays_out_once_removed():
    corpus = support_desk().corpus
    legal = [row for row, labels in enumerate(corpus.labels) if labels == ("Legal",)][:9]
    columns = {"desk": ["Zorbanek" if row in legal else "open" for row in range(len(corpus))]}
    texts = [
        "please see to it" + " now" * row if row in legal else text for row, text in enumerate(corpus.texts)
    ]
    settings = Settings(learn_columns=("desk",), rules_per_class=100)
    state = jobs.train(jobs.start(replace(corpus, texts=texts, columns=columns)), settings).state
    (found,) = [each for each in identifiers_in(state) if each.spelling == "Zorbanek"]
    assert (found.documents, found.example) == (9, "desk = Zorbanek")
    state = jobs.refit(remove_identifiers(state, [found]).state)
    for each in (state, jobs.train(state, settings).state):
        assert "Zorbanek" not in " ".join(each.model.rules.texts())


@pytest.mark.parametrize("name", ["rules.csv", "rules.xlsx"])
def test_a_rule_table_carries_its_lists(tmp_path, name):
    state = deciding_by("solicitor", "legal advice", "su*", *(f"word{'x' * n}" for n in range(70)))
    write_rules(state.model, tmp_path / name)
    plan = plan_import(state, tmp_path / name)
    assert not (plan.changes or plan.errors or plan.notices)
    assert "project's stay" in plan_import(listing(state, "court"), tmp_path / name).notices[0]
    plan = plan_import(support_desk(), tmp_path / name, carry_edits=True)
    fresh = apply_import(support_desk(), plan, plan.changes).state
    assert not plan.errors and fresh.model.rules.lists == state.model.rules.lists


def test_a_damaged_cell_of_lists_is_named(tmp_path):
    path = tmp_path / "rules.csv"
    write_rules(deciding_by("solicitor").model, path)
    path.write_text(path.read_text("utf-8").replace('""]}', ""), "utf-8")
    with pytest.raises(BacaError, match='under "lists" in row 2'):
        plan_import(support_desk(), path)


def test_a_report_gives_the_entries_but_not_the_encoder_s_path(tmp_path):
    report = project_report(deciding_by("solicitor", "barratry"), themed=False)
    report = replace(report, settings=report.settings.changed(encoder=str(tmp_path / "jsmith" / "mini")))
    write_report(report, tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text("utf-8")
    assert "barratry" in page and "jsmith" not in page
