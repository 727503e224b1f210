import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from baca_gui.corpus.bit_table import BLOCK, SLAB, BitTable
from baca_gui.errors import Cancelled
from baca_gui.progress import Progress
from tests.learning.word_tables import TABLE_1, TABLE_1_LABELS, examples_of, labelled_counts


def test_table_2_of_the_paper():
    examples = examples_of(TABLE_1, TABLE_1_LABELS)
    table = BitTable.of(examples, repetition=2)
    columns = [table.documents(examples.index.term_id(f"w{word}")).to01() for word in range(1, 7)]
    rows = ["".join(row) for row in zip(*columns, strict=True)]
    assert rows == ["010010", "111011", "111111", "110101", "110110", "111100", "011111"]


@given(labelled_counts(), st.integers(1, 3), st.integers(1, 4))
def test_counts_equal_those_of_a_dense_table(corpus, repetition, least):
    counts, labels = corpus
    examples = examples_of(counts, [(), *labels[1:]])
    dense = examples.index.matrix().toarray() >= repetition
    table = BitTable.of(examples, repetition)

    expected = dense.T.astype(int) @ examples.truth
    found = table.class_counts(least)
    assert sorted(zip(*found, strict=True)) == [
        (term, label, expected[term, label]) for term, label in np.argwhere(expected >= least)
    ]
    assert (table.document_frequency == dense.sum(axis=0)).all()
    assert table.documents(0).tolist() == dense[:, 0].tolist()
    even = np.arange(dense.shape[1]) % 2 == 0
    assert (table.columns(np.flatnonzero(even)).toarray() == (dense & even)[table.rows]).all()


def test_sets_are_counted_across_slabs():
    counts = np.random.default_rng(0).integers(0, 2, (BLOCK * SLAB + 100, 3))
    examples = examples_of(counts, [("a",), ("b",)] * (len(counts) // 2))
    a, b, c = (examples.index.term_id(word) for word in ("w1", "w2", "w3"))
    found = BitTable.of(examples).count_sets(np.array([[a, -1, -1], [c, a, -1], [a, b, c]], np.int32))
    assert found.tolist() == [counts[:, words].all(axis=1).sum() for words in ([0], [0, 2], [0, 1, 2])]


def test_a_words_documents_share_their_buffer_with_numpy():
    documents = BitTable.of(examples_of(TABLE_1, TABLE_1_LABELS)).documents(0)
    np.frombuffer(documents, np.uint8)[0] = 0b101
    assert documents.to01() == "1010000"


def test_no_documents_give_no_counts():
    table = BitTable.of(examples_of(TABLE_1, TABLE_1_LABELS).take(np.arange(0)))
    assert len(table.class_counts().terms) == 0


def test_a_cancelled_table_is_never_returned():
    progress = Progress()
    progress.cancel()
    with pytest.raises(Cancelled):
        BitTable.of(examples_of(TABLE_1, TABLE_1_LABELS), progress=progress)
