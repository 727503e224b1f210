import pytest

from baca_gui.corpus.corpus import Corpus
from baca_gui.project import jobs
from baca_gui.project.editing import commands
from baca_gui.project.editing.preview import (
    Draft,
    matching_rows,
    preview,
    rule_from_selection,
    save_draft,
)
from baca_gui.project.editing.rule_commands import typed_rule
from baca_gui.rules.rule_set import Flag
from baca_gui.rules.syntax import parse
from tests.project.projects import SETTINGS, row_of, support_desk


@pytest.mark.parametrize("method", SETTINGS)
def test_the_preview_says_what_saving_does(method):
    state, draft = support_desk(method), Draft("password OR login", "Billing", always=True)
    shown, saved = preview(state, draft), save_draft(state, draft).state
    was_right, right = state.checked.right, saved.checked.right
    assert shown.effect.breaks.tolist() == state.checked.rows[was_right & ~right].tolist() != []
    assert shown.effect.fixes.tolist() == state.checked.rows[right & ~was_right].tolist()
    holding = [row for row, text in enumerate(state.corpus.texts) if "password" in text.lower()]
    assert set(holding) <= set(shown.matches.tolist())


def test_editing_can_turn_an_always_rule_back_into_a_vote():
    state = save_draft(support_desk(), Draft("solicitor", "Billing", always=True)).state
    rules = state.model.rules
    draft = Draft("solicitor OR lawyer", "Billing", False, int(rules.ids[row_of(rules, "solicitor")]))
    rules = save_draft(state, draft).state.model.rules
    assert row_of(rules, "solicitor") is None
    assert not rules.has(Flag.ALWAYS)[row_of(rules, "solicitor OR lawyer")]


@pytest.mark.parametrize(
    ("text", "remark"),
    [
        ("refund AND qwxz", "No document holds “qwxz”"),
        ("qwx*", "starts with “qwx”"),
        ("the AND refund", "“the” is on the stop list"),
        ("parcel AND late", "“parcel” is banned"),
    ],
)
def test_surprising_words_are_pointed_out(text, remark):
    state = commands.ban_words(support_desk(), ["parcel"]).state
    (only,) = preview(state, Draft(text, "Billing")).remarks
    assert remark in only


@pytest.mark.parametrize(
    ("selected", "rule"),
    [
        ("refund,", "refund"),
        ("not\nworking", '"not working"'),
        ("the card and the bank, the card", "card AND bank"),
        ("and", '"and"'),
    ],
)
def test_selected_words_make_a_rule_that_parses(selected, rule):
    assert rule_from_selection(support_desk(), selected) == rule
    parse(rule, support_desk().analyzer)


def test_selected_chinese_words_are_each_named_once():
    state = jobs.start(Corpus("headlines", ["股票市场上涨", "球队赢得比赛"], [("股",), ("球",)]))
    assert rule_from_selection(state, "股票市场") == '"股票 市场"'
    assert matching_rows(state, typed_rule(state, '"股票 市场"', "股")).tolist() == [0]
