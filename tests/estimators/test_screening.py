import pytest

from baca_gui import BacaError, next_to_label
from tests.learning.tfp.topics import documents
from tests.learning.unlabelled import corpora

TEXTS, TOPICS = documents(200)


@pytest.mark.parametrize(("yes", "no"), [("yes", "no"), (1, 0), (True, False)])
def test_the_likeliest_of_one_class_come_first(yes, no):
    labels = [yes, *[None] * 199]
    for _ in range(10):
        for row in next_to_label(TEXTS, labels, 5, positive=yes):
            labels[row] = yes if TOPICS[row] == "sport" else no
    assert labels.count(None) == 149 and labels.count(yes) >= 47


def test_zero_may_be_the_class_to_find():
    assert TOPICS[next_to_label(TEXTS, [1, 0, *[None] * 198], 1, positive=0)[0]] == "money"


def test_words_stand_in_for_a_first_document():
    rows = next_to_label(TEXTS, None, 10, positive="yes", seeds={"yes": ["food1", "food2"]})
    assert {TOPICS[row] for row in rows} == {"food"}


def test_with_nothing_to_go_on_the_corpus_is_covered():
    assert len({TOPICS[row] for row in next_to_label(TEXTS, ["no", *[None] * 199], 8, positive="yes")}) >= 3


def test_every_unlabelled_text_is_offered_once_even_a_blank_one():
    rows = next_to_label([*TEXTS[:9], "", TEXTS[0]], ["Yes", "no", *[None] * 9], 99, positive="yes")
    assert sorted(rows) == list(range(2, 11)) and rows[0] == 10


def test_a_mistyped_class_is_refused():
    with pytest.raises(BacaError, match='no class "yse"'):
        next_to_label(TEXTS, ["yes", "no", *[None] * 198], 5, positive="yse")


def test_an_encoder_finds_what_shares_no_telling_word(encoder):
    texts, labels = corpora.documents(own=1)

    def share(**settings):
        rows = next_to_label(
            texts, [labels[0], *[None] * (len(texts) - 1)], 40, positive=labels[0], **settings
        )
        return sum(labels[row] == labels[0] for row in rows) / 40

    assert share(encoder=encoder) > share() + 0.1
