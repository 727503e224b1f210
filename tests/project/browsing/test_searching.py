import pytest
from hypothesis import given
from hypothesis import strategies as st

from baca_gui.project.browsing.searching import Query


@pytest.mark.parametrize(
    ("typed", "text", "found"),
    [
        ("card LOST", "I lost my Card", True),
        ('"lost card"', "I lost my card", False),
        ('"my card"', "my\ncard", True),
        ("café", "CAFE\u0301", True),
        ("كي", "کی", True),
        ("كتاب ها", "کتاب‌های نو", True),
        ("کتابها", "کتاب ها", True),
        ("کتاب‌ها", "کتابها", True),
        ("کتاب ها", "کتاب و خبرها", False),
        ("ميرود", "می رود", True),
        ("گفتوگو", "گفت‌وگو", True),
        ("1402", "سال ۱۴۰۲", True),
        ("IŞIK", "ışık", True),
        ("can't", "can’t", True),
        ("a.c (", "abc (", False),
    ],
)
def test_what_is_found(typed, text, found):
    assert Query(typed).found_in([[text]]).tolist() == [found]


@given(st.text("ab*( ", max_size=5), st.lists(st.tuples(*[st.text("abAB*( ", max_size=8)] * 2), min_size=1))
def test_each_word_may_be_in_any_column(typed, rows):
    expected = [all(word in " ".join(row).lower() for word in typed.split()) for row in rows]
    assert Query(typed).found_in(list(zip(*rows, strict=True))).tolist() == expected
