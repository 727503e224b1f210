import numpy as np

from baca_gui.learning.mining.class_words import class_words
from baca_gui.settings import Settings
from tests.learning.word_tables import TABLE_1, TABLE_1_LABELS, columns_of, examples_of

EXAMPLES = examples_of(TABLE_1, TABLE_1_LABELS)


def as_table(counts):
    table = np.zeros((3, 6), int)
    table[counts.labels, columns_of(EXAMPLES.index, counts.terms)] = counts.documents
    return table


def names(terms):
    return sorted(EXAMPLES.index.terms[term] for term in terms)


def test_tables_3_to_5_of_the_paper():
    totals = as_table(class_words(EXAMPLES, Settings(document_repetition=1)).counts)
    assert totals.tolist() == [[1, 3, 1, 2, 2, 2], [2, 2, 1, 2, 1, 0], [2, 2, 2, 1, 2, 2]]


def test_table_6_of_the_paper_and_its_stop_word():
    words = class_words(EXAMPLES, Settings())
    assert (as_table(words.counts) > 0).tolist() == [
        [0, 1, 0, 1, 1, 1],
        [1, 1, 0, 1, 0, 0],
        [1, 1, 1, 0, 1, 1],
    ]
    assert names(words.stop_words) == ["w2"]
    assert [names(words.of_class(label)[0]) for label in range(3)] == [
        ["w4", "w5", "w6"],
        ["w1", "w4"],
        ["w1", "w3", "w5", "w6"],
    ]


def test_frequent_words_are_repeated_and_allowed():
    allowed = np.array([term != "w1" for term in EXAMPLES.index.terms])
    words = class_words(EXAMPLES, Settings(word_repetition=9), allowed)
    assert len(words.vocabulary) == 6
    assert names(words.frequent) == ["w4", "w6"]


def test_a_class_lists_its_commonest_word_first():
    terms, documents = class_words(EXAMPLES, Settings(stop_word_share=1.0)).of_class(0)
    assert names(terms[:1]) == ["w2"]
    assert documents.tolist() == [3, 2, 2, 2]


def test_a_ban_for_one_class_does_not_free_a_stop_word():
    bans = [(EXAMPLES.index.term_id(word), 0) for word in ("w2", "w4")]
    words = class_words(EXAMPLES, Settings(), class_bans=bans)
    assert [names(words.of_class(label)[0]) for label in range(2)] == [["w5", "w6"], ["w1", "w4"]]


def test_a_class_without_documents_does_not_count_for_the_stop_word_share():
    without_c2 = EXAMPLES.take(np.array([0, 1, 2, 3, 6]))
    assert names(class_words(without_c2, Settings()).stop_words) == ["w2", "w5", "w6"]
