import random

from hypothesis import given, settings
from hypothesis import strategies as st

from baca_gui.corpus.index import TextIndex
from baca_gui.rules.matching import BATCH, documents_matching, match
from tests.rules.building import (
    ENGLISH,
    PLAIN,
    WORDS,
    cells,
    documents,
    rule_set,
    rule_texts,
    slow_count,
    words,
)


def assert_equals_brute_force(texts, typed, rows):
    columns = {name: [row[name] for row in rows] for name in ("tier", "amount", "made on", "subject")}
    rules = rule_set([(text, "a") for text in typed])
    found = match(rules, TextIndex.build(texts, PLAIN, columns=columns))
    expected = [
        (document, rule, max(count, 1))
        for document, text in enumerate(texts)
        for rule in range(len(rules))
        if (count := slow_count(rules.expression(rule), text, rows[document])) is not None
    ]
    assert sorted(zip(*(column.tolist() for column in found), strict=True)) == expected


@settings(max_examples=300)
@given(
    st.lists(st.tuples(documents, cells), max_size=8),
    st.lists(rule_texts | st.lists(words, min_size=1).map(" ".join), max_size=5),
)
def test_the_matcher_equals_brute_force(table, typed):
    assert_equals_brute_force([text for text, _ in table], typed, [row for _, row in table])


def test_documents_keep_their_numbers_across_batches():
    chance = random.Random(0)
    texts = [" ".join(chance.choices(WORDS, k=chance.randrange(7))) for _ in range(2 * BATCH + 70)]
    rows = [
        {"tier": "", "amount": str(chance.randrange(9)), "made on": "", "subject": text}
        for text in texts[::-1]
    ]
    typed = ["ant bee", "cat", "absent", '"cat dog"', "an* NEAR/2 dog", "NOT bee", "*n*", "LIST(pets)"]
    assert_equals_brute_force(texts, [*typed, "amount > 4", "subject: d*", "/^dog dog dog/"], rows)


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
