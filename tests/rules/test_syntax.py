import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from baca_gui.rules.conditions import Condition
from baca_gui.rules.syntax import RuleSyntaxError, parse
from baca_gui.text.analyzer import Analyzer
from tests.rules.building import ENGLISH, LISTS, PLAIN, rule_set, rule_texts


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("refund AND NOT password", "refund AND NOT password"),
        ("refund and not password", "refund AND NOT password"),
        ("refund NOT password", "refund AND NOT password"),
        ("late  parcel", "late AND parcel"),
        ("“credit card” (stolen or lost)", '"credit card" AND (stolen OR lost)'),
        ("cancel* near/5 order", "cancel* NEAR/5 order"),
        ("a OR b AND c", "a OR (b AND c)"),
        ('"not" AND near', '"not" AND near'),
        ("\u2068refund\u2069 AND \u2068late\u2069", "refund AND late"),
        (" OTHERWISE ", "OTHERWISE"),
        ("stolen,lost, or taken", "stolen OR lost OR taken"),
        ("'don't work' ‘at all’", '"don\'t work" AND "at all"'),
        ("amount>=1,200.50 tier!=gold", 'amount >= "1,200.50" AND NOT tier = gold'),
        (
            "[Ticket type] == (bug, 'feature request')",
            '[Ticket type] = bug OR [Ticket type] = "feature request"',
        ),
        ("subject:(late,lost) fee <money>", "subject: (late OR lost) AND fee AND <MONEY>"),
        ("EXACT (cards)", "EXACT(cards)"),
        ("exact(credit cards)", '"EXACT(credit) EXACT(cards)"'),
        ('"why not?" colo?r', '"why not" AND colo?r'),
        ("C++, c#, .NET, 🇫🇷", "C++ OR c# OR .NET OR 🇫🇷"),
        ("10:30 https://example.org", '"10:30" AND "https://example.org"'),
    ],
)
def test_a_rule_is_shown_with_its_meaning_spelled_out(typed, shown):
    assert parse(typed, ENGLISH).written() == shown


@pytest.mark.parametrize(
    ("typed", "fault", "words"),
    [
        ("refund AND", "AND", "missing after"),
        ("OR refund", "OR", "missing before"),
        ("(a OR b", "(", "never closed"),
        ("a)", ")", "closes nothing"),
        ('a "credit card', '"credit card', "never closed"),
        ("refund not received", "not", "capitals"),
        ("refund -password", "-password", "not a word"),
        ("a & b", "&", "not a word"),
        ("can * cel", "*", "not a word"),
        ('"can * cel"', "*", "must touch a word"),
        ("late W/3 invoice", "W/3", "NEAR/3"),
        ("late ADJ2 invoice", "ADJ2", "NEAR/3"),
        ('"late invoice"~3', "~3", "NEAR/3"),
        ("refund~2", "refund~2", "as in refund~"),
        ("no~", "no~", "3 to 60 letters"),
        ("stolen; lost", "stolen;", "AND, OR and NOT"),
        ("$500", "$500", r"/\\\$500/"),
        ("<MAIL>", "<MAIL>", "<EMAIL>"),
        ("STEM(refund)", "STEM", "EXACT"),
        ("EXACT(refund*)", "refund*", "plain words"),
        ("LIST(fraud)", "LIST(fraud)", "no list"),
        ("/ORD-(/", "/ORD-(/", "missing \\)"),
        (r"/(a)\1/", r"/(a)\1/", "cannot be read"),
        ("/ORD", "/ORD", "Write a regular expression"),
        ("> 500", ">", "amount > 500"),
        ("amount >", "amount >", "value is missing"),
        ("amount > lots", "amount > lots", "a number or a date"),
        ("created > 03/01/2026", "created > 03/01/2026", "2026-03-01"),
        ("tier = gol*", "tier = gol*", "tier: gol"),
        ("tier = gold, silver", ",", r"tier = \(one, other\)"),
        ("type = feature request", "type = feature request", '"feature request"'),
        ("subject: tier = gold", "subject:", "no column"),
        ("'out of stock", "'out of stock", "never closed"),
        ("a NEAR b", "NEAR", "how near"),
        ("(a AND b) NEAR/2 c", "NEAR/2", "joins two words"),
        ("a OR OTHERWISE", "OTHERWISE", "whole rule"),
        ("(" * 500 + "a", "(", "nested"),
        ("", "", "empty"),
    ],
)
def test_an_error_says_what_is_wrong_and_where(typed, fault, words):
    with pytest.raises(RuleSyntaxError, match=words) as raised:
        parse(typed, ENGLISH)
    assert typed[raised.value.start : raised.value.end] == fault


def test_identity_ignores_order_case_and_inflection_but_not_class_or_meaning():
    same = [("Refunds AND late", "a"), ("late refund refund", "a")]
    others = [
        ("late AND refund", "b"),
        ("late OR refund", "a"),
        ('"late refund"', "a"),
        ('"refund late"', "a"),
    ]
    ids = rule_set(same + others, ENGLISH).ids.tolist()
    assert ids[0] == ids[1]
    assert len(set(ids)) == 1 + len(others)


def test_a_persian_rule_is_the_same_however_it_is_typed():
    persian = Analyzer("fa")
    assert len({parse(text, persian).key() for text in ("کتاب‌ها", "کتابها", "کتاب ها", "كتاب ها")}) == 1


@given(rule_texts)
def test_a_shown_rule_parses_back_to_itself(text):
    expression = parse(text, PLAIN, lists=LISTS)
    assert parse(expression.written(), PLAIN, lists=LISTS) == expression
    assert Condition.from_stored(json.loads(json.dumps(expression.stored()))) == expression


SIGNS = [
    *"abc ()\"*/-۵é\u200c😀'?~,:=<>[]+#.\\",
    "AND ",
    " OR ",
    "NOT ",
    " NEAR/2 ",
    "not",
    "EXACT(",
    "<ID>",
    "word",
]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(SIGNS)).map("".join))
def test_any_text_is_a_rule_or_a_placed_error(text):
    try:
        expression = parse(text, ENGLISH)
    except RuleSyntaxError as error:
        assert 0 <= error.start <= error.end <= len(text)
    else:
        assert parse(expression.written(), ENGLISH).key() == expression.key()
