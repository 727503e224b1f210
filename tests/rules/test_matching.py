import random

from hypothesis import given
from hypothesis import strategies as st

from baca_gui.corpus.index import TextIndex
from baca_gui.rules.matching import BATCH, documents_matching, match
from tests.rules.building import ENGLISH, PLAIN, WORDS, documents, rule_set, rule_texts, slow_count, words


def assert_equals_brute_force(texts, typed):
    rules = rule_set([(text, "a") for text in typed])
    found = match(rules, TextIndex.build(texts, PLAIN))
    expected = [
        (document, rule, max(count, 1))
        for document, text in enumerate(texts)
        for rule in range(len(rules))
        if (count := slow_count(rules.expression(rule), text.split())) is not None
    ]
    assert sorted(zip(*(column.tolist() for column in found), strict=True)) == expected


@given(
    st.lists(documents, max_size=8),
    st.lists(rule_texts | st.lists(words, min_size=1).map(" ".join), max_size=5),
)
def test_the_matcher_equals_brute_force(texts, typed):
    assert_equals_brute_force(texts, typed)


def test_documents_keep_their_numbers_across_batches():
    chance = random.Random(0)
    texts = [" ".join(chance.choices(WORDS, k=chance.randrange(7))) for _ in range(2 * BATCH + 70)]
    assert_equals_brute_force(texts, ["ant bee", "cat", "absent", '"cat dog"', "an* NEAR/2 dog", "NOT bee"])


def test_typed_words_meet_inflected_ones_and_phrases_keep_stop_words():
    index = TextIndex.build(
        ["Cancellation of the orders", "cancel order", "Out of stock", "out, stock"], ENGLISH
    )

    def matching(text):
        return documents_matching(rule_set([(text, "a")], ENGLISH), index).to01()

    assert matching("ordering") == "1100"
    assert matching("cancellat*") == "1000"
    assert matching("cancel* NEAR/2 order") == "0100"
    assert matching('"out of stock"') == "0010"
