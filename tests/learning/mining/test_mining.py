import warnings
from itertools import combinations
from math import comb

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from baca_gui import BacaError, mine_word_sets
from baca_gui.errors import Cancelled
from baca_gui.learning.mining import frequent_sets
from baca_gui.progress import Progress
from tests.learning.word_tables import TABLE_1, labelled_counts


def brute_force(counts, min_support, max_length):
    held = np.asarray(counts) > 0
    sets = (words for size in range(1, max_length + 1) for words in combinations(range(held.shape[1]), size))
    supports = ((words, held[:, words].all(axis=1).sum()) for words in sets)
    return sorted(each for each in supports if each[1] >= min_support)


@given(labelled_counts(300), st.integers(1, 30), st.integers(1, 9), st.sampled_from([1, 1 << 16]))
def test_the_miner_equals_brute_force(corpus, min_support, max_length, piece):
    with pytest.MonkeyPatch.context() as patch:
        # Pieces of one set make the kernel stop and go on at every step.
        patch.setattr(frequent_sets, "PIECE", piece)
        sets = mine_word_sets(sparse.csr_array(corpus[0]), min_support, max_length)
        expected = brute_force(corpus[0], min_support, max_length)
        assert sorted(sets) == expected
    assert len(sets) == len(expected)
    rows = [tuple(sorted(row[row >= 0])) for row in sets.words]
    assert list(zip(rows, sets.supports, strict=True)) == list(sets)
    assert sets.lengths.tolist() == list(map(len, rows))


@given(labelled_counts(), st.integers(1, 5), st.integers(1, 120))
def test_a_budget_keeps_the_most_complete_lengths_that_fit(corpus, min_support, most_sets):
    everything = brute_force(corpus[0], min_support, 8)
    by_length = [[each for each in everything if len(each[0]) <= size] for size in range(1, 9)]
    expected = max((sets for sets in by_length if len(sets) <= most_sets), key=len, default=by_length[0])
    with pytest.MonkeyPatch.context() as patch, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        patch.setattr(frequent_sets, "PIECE", 1)
        sets = mine_word_sets(sparse.csr_array(corpus[0]), min_support, 1000, most_sets=most_sets)
    assert sorted(sets) == expected
    assert sets.cut == bool(caught) == (len(everything) > most_sets)


def test_two_identical_long_documents_keep_their_pairs():
    with pytest.warns(UserWarning, match="Sets of 3 words would pass the limit of 200,000 word sets"):
        sets = mine_word_sets(sparse.csr_array(np.ones((2, 500))), 2, 6, most_sets=200_000)
    assert (len(sets), sets.max_length) == (500 + comb(500, 2), 2)


@pytest.mark.parametrize("kind", ["csr", "csc", "coo", "lil", "dok", "bsr", "dia"])
@pytest.mark.parametrize("family", ["array", "matrix"])
@pytest.mark.parametrize("dtype", [bool, np.uint8, np.float32])
def test_every_sparse_format_gives_the_same_sets(kind, family, dtype):
    matrix = getattr(sparse, f"{kind}_{family}")(np.array(TABLE_1).astype(dtype))
    assert sorted(mine_word_sets(matrix, np.int64(5), 3)) == brute_force(TABLE_1, 5, 3)


@pytest.mark.parametrize("kind", [sparse.csr_array, sparse.csc_array])
def test_an_untidy_matrix_is_read_by_its_values_and_left_alone(kind):
    data, indices = [1, 1, 1, 0, 2, 1, 0], [2, 0, 2, 1, 2, 1, 0]
    matrix = kind((np.array(data), np.array(indices, np.int64), np.array([0, 4, 7, 7], np.int64)), (3, 3))
    assert sorted(mine_word_sets(matrix, 1, 3)) == brute_force(matrix.toarray(), 1, 3)
    assert (matrix.data.tolist(), matrix.indices.tolist()) == (data, indices)


@pytest.mark.parametrize("shape", [(0, 0), (0, 3), (3, 0), (3, 3)])
def test_an_empty_matrix_has_no_sets(shape):
    sets = mine_word_sets(sparse.csr_array(shape), 1, 3)
    assert (list(sets), len(sets.words)) == ([], 0)


@pytest.mark.parametrize(
    ("matrix", "min_support", "max_length", "cause"),
    [
        (np.eye(2), 1, 1, "SciPy sparse"),
        (sparse.coo_array(np.ones(3)), 1, 1, "two-dimensional"),
        (sparse.csr_array([[-1, 1]]), 1, 1, "negative"),
        (sparse.csr_array([[np.nan, 1]]), 1, 1, "NaN"),
        (sparse.eye(2), 0.05, 1, "min_support must be a whole number of documents"),
        (sparse.eye(2), 0, 1, "min_support"),
        (sparse.eye(2), 1, None, "max_length"),
    ],
)
def test_bad_input_is_refused_with_its_cause(matrix, min_support, max_length, cause):
    with pytest.raises(BacaError, match=cause):
        mine_word_sets(matrix, min_support, max_length)


@pytest.mark.filterwarnings("ignore:Sets of")
@pytest.mark.parametrize("most_sets", [10**7, 50_000])
def test_the_number_of_threads_changes_nothing(monkeypatch, most_sets):
    matrix = sparse.csr_array(np.random.default_rng(0).random((3000, 100)) < 0.2)
    results = []
    for threads in "14":
        monkeypatch.setenv("BACA_THREADS", threads)
        results.append(mine_word_sets(matrix, 18, 4, most_sets=most_sets))
    assert results[0].cut == (most_sets == 50_000)
    assert np.array_equal(results[0].words, results[1].words)
    assert np.array_equal(results[0].supports, results[1].supports)


def test_cancelling_midway_returns_no_part_of_the_sets():
    matrix = sparse.csr_array(np.ones((3000, 30)))
    progress = Progress(lambda _stage, fraction: progress.cancel() if fraction else None)
    with pytest.raises(Cancelled):
        mine_word_sets(matrix, 1, 3, progress=progress)
