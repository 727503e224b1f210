"""Rows write the rule that could be typed, and completion offers what the project has."""

from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from baca_gui.corpus.column_table import ColumnTable
from baca_gui.project.editing import rule_builder
from baca_gui.project.editing.completion import offers
from baca_gui.project.editing.rule_builder import BuilderRow, rows_of, rule_text
from baca_gui.project.editing.rule_commands import parsed
from tests.project.projects import tickets

T = rule_builder.Criterion
state = cache(tickets)
parts = st.sampled_from(
    [
        *(
            "refund",
            '"lost card"',
            "fraud*",
            "wom?n",
            "refund~",
            "stolen, lost",
            '"and"',
            "C++",
            "EXACT(cards)",
        ),
        *(
            "tier = gold",
            'tier = "gold plus"',
            "amount > 500",
            "created <= 2026-03-01",
            "[Ticket type] = bug",
        ),
        *("tier: (late OR lost)", "<MONEY>", "LIST(fraud)", r"/a\/b\d+/", "/ord/i", "late NEAR/3 parcel"),
        *('"<MONEY> fee"', '"late, again"', "tier: LIST(fraud)"),
    ]
)
rules = st.recursive(
    parts,
    lambda inner: (
        st.builds("({}) {} ({})".format, inner, st.sampled_from(["AND", "OR", "AND NOT"]), inner)
        | st.builds("NOT ({})".format, inner)
    ),
    max_leaves=5,
)


@given(rules)
def test_any_rule_comes_back_from_its_rows(text):
    rule = parsed(state(), text)
    assert parsed(state(), rule_text(*rows_of(rule))).key() == rule.key()


def test_a_value_is_never_taken_for_syntax():
    rows = [
        BuilderRow("", T.NOT_WORDS, "not working, or,"),
        BuilderRow("tier", T.IS, 'a "b" OR c'),
        BuilderRow("", T.PATTERN, "a/b"),
    ]
    written = parsed(state(), rule_text([*rows, BuilderRow()], False)).written()
    assert written == r'NOT ("not working" OR "or") AND tier = "a ""b"" OR c" AND /a\/b/'


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("late AND ti", "late AND tier = "),
        ("amo", "amount >= "),
        ("[Tick", "[Ticket type] = "),
        ("tier = ", "tier = standard"),
        ("late tier=g", "late tier=gold"),
        ("LIST(", "LIST(fraud)"),
        ("fra", "LIST(fraud)"),
        ("a <mo", "a <MONEY>"),
        ("passw", "password"),
        ("amount <", None),
        ("late AND", None),
    ],
)
def test_completion_follows_what_was_typed(typed, first):
    found = offers(state(), typed)
    assert (typed[: found[0].start] + found[0].text if found else None) == first


def test_the_commonest_word_is_offered_first():
    counts = [int(offer.detail.split()[0]) for offer in offers(state(), "Pa")]
    assert len(counts) > 2 and counts == sorted(counts, reverse=True)


def test_dates_with_the_names_of_months_get_the_tests_for_dates():
    columns = ColumnTable({"created": ["04/Mar/26 3:06 PM", "5 April 2026"]}, 2)
    assert rule_builder.column_kind(columns, "created") == "date"
