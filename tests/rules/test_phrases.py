"""Phrases, shapes and negated words, which the matcher finds in compiled code."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from baca_gui.corpus.index import TextIndex
from baca_gui.rules.conditions import Condition
from baca_gui.rules.marks import Passage
from baca_gui.rules.matching import match
from baca_gui.rules.rule_set import Flag
from baca_gui.rules.syntax import RuleSyntaxError, parse
from baca_gui.text.analyzer import Analyzer
from baca_gui.text.tags import SHAPES
from tests.rules.building import ENGLISH, rule_set

PRIVATE = Analyzer("en", strip_private=True)


def matches(typed, texts, analyzer=ENGLISH, flags=Flag.WRITTEN):
    rules = rule_set([(text, "a") for text in typed], analyzer, flags=flags)
    found = match(rules, TextIndex.build(texts, analyzer))
    return sorted(zip(*(column.tolist() for column in found), strict=True))


@pytest.mark.parametrize("analyzer", [ENGLISH, PRIVATE])
@pytest.mark.parametrize(
    ("shape", "examples"),
    [
        ("EMAIL", ["kim.lee@example.org"]),
        ("URL", ["https://example.org/help?page=12", "www.example.org"]),
        ("PHONE", ["020 7946 0000"]),
        ("MONEY", ["$5", "1,200.50 €", "£2bn", "30 euros", "USD 30", "$ 25000"]),
        ("DATE", ["2026-03-01", "1/3/2026", "1 March", "March 2026", "March 1, 2026", "1 March 2026"]),
        ("ID", ["ORD-781098"]),
        ("NUMBER", ["7", "1,200.50", "4111111111111111"]),
    ],
)
def test_a_shape_is_one_word_however_it_is_written(analyzer, shape, examples):
    texts = [f"see {each} today" for each in examples]
    expected = [(row, SHAPES.index(shape), 1) for row in range(len(texts))]
    for pattern in ("<{}>", '"see <{}> today"', "see NEAR/1 <{}>"):
        assert matches([pattern.format(each) for each in SHAPES], texts, analyzer) == expected


def test_words_that_only_look_like_shapes_are_none():
    texts = ["we march in May", "many dollars", "note: this/that", "B12", "", "www"]
    assert matches([f"<{each}>" for each in SHAPES], texts) == []


def test_a_negation_reaches_three_words_within_its_clause():
    texts = [
        "isn't very good",
        "not good, never good",
        "good",
        "no, good",
        "not in any way good",
        "not",
        "good",
    ]
    assert matches(["NEGATED(good)"], texts) == [(0, 0, 1), (1, 0, 2)]


def test_only_a_written_phrase_sees_a_signature():
    texts = ["My parcel is late.\n\nKind regards,\nMaria Lopez"]
    assert matches(['"Maria Lopez"'], texts, PRIVATE) == [(0, 0, 1)]
    assert matches(['"Maria Lopez"', '"is late"'], texts, PRIVATE, flags=0) == [(0, 1, 1)]


def test_a_shape_is_marked_whole():
    text = "write to kim@example.org now"
    marks = Passage(text, PRIVATE).marks(rule_set([('"to <EMAIL>"', "a")], PRIVATE))
    assert text[marks[0].start : marks[-1].end] == "to kim@example.org"


PARTS = st.sampled_from(["ant", "bee", "not", "7", "<NUMBER>", "<MONEY>", "<email>"])
PHRASES = st.lists(PARTS, min_size=1, max_size=4).map(lambda parts: f'"{" ".join(parts)}"')
RULES = PHRASES | PHRASES.map("NEGATED({})".format)
TEXTS = st.lists(st.sampled_from(["ant", "bee", "not", "7", "7.7", "$7", "ant@bee.org", ","]), max_size=12)


@given(st.lists(RULES, max_size=6), st.lists(TEXTS.map(" ".join), max_size=6))
def test_the_compiled_path_agrees_with_the_general_one(typed, texts):
    assert matches(typed, texts) == matches([f"{each} OR absent" for each in typed], texts)


@given(RULES)
def test_they_come_back_from_their_text_and_from_a_file(typed):
    tree = parse(typed, ENGLISH)
    assert parse(tree.written(), ENGLISH) == Condition.from_stored(tree.stored()) == tree


def test_negated_takes_only_what_has_a_place():
    with pytest.raises(RuleSyntaxError, match="NEGATED takes a word"):
        parse("NEGATED(good AND cheap)", ENGLISH)
