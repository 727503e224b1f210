"""Corpora written as tables of word counts, and the paper's Table 1."""

import numpy as np
from hypothesis import strategies as st

from baca_gui.corpus.examples import Examples
from baca_gui.corpus.index import TextIndex
from baca_gui.settings import Settings
from baca_gui.text.analyzer import Analyzer

TABLE_1 = [
    [1, 4, 1, 0, 6, 1],
    [3, 3, 2, 1, 4, 5],
    [2, 5, 3, 4, 3, 4],
    [5, 2, 1, 7, 1, 9],
    [7, 6, 0, 4, 4, 1],
    [10, 3, 7, 9, 0, 0],
    [0, 7, 5, 5, 6, 5],
]
TABLE_1_LABELS = [(name,) for name in ("C1", "C3", "C3", "C1", "C2", "C2", "C1")]


def examples_of(counts, labels):
    """Column 0 is the word `w1`, and so on."""
    texts = [" ".join(f"w{column + 1} " * count for column, count in enumerate(row)) for row in counts]
    analyzer = Analyzer.for_texts(texts, Settings(language="none"))
    return Examples.of(TextIndex.build(texts, analyzer), labels)


def columns_of(index, term_ids):
    return [int(index.terms[term][1:]) - 1 for term in term_ids]


@st.composite
def labelled_counts(draw, max_documents=150):
    """Enough documents to cross 64-bit blocks, some with two classes."""
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    documents, words = int(random.integers(2, max_documents)), int(random.integers(2, 9))
    classes = int(random.integers(2, 6))
    first = random.integers(0, classes, documents)
    rates = random.choice([0.05, 0.4, 1.5, 3], (classes, words))
    counts = random.poisson(rates[first])
    counts[0, 0] += 1
    second = np.where(random.random(documents) < draw(st.sampled_from([0, 0.3])), first // 2, first)
    return counts, [tuple({f"C{a + 1}", f"C{b + 1}"}) for a, b in zip(first, second, strict=True)]
