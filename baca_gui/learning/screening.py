"""Ordering unread documents for one class, from as little as one known document or a few words.

A linear SVM in which the relevant documents far outweigh the others, so that it looks for more of what was
found before it learns to tell close calls apart. It only orders the reading: the model is still rules.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix, hstack, vstack

from baca_gui.corpus.fingerprints import term_hashes
from baca_gui.corpus.index import TextIndex
from baca_gui.errors import BacaError
from baca_gui.learning.ngrams import MAX_TOKENS, Block, Grams, hashed, scaled
from baca_gui.progress import SILENT, Progress

Mask = NDArray[np.bool_]

# Chosen on the four reviews that tests/benchmarks/screening.py lists in `TUNED_ON`.
# Each kind of feature's share of the similarity of two documents.
WORDS_AND_PAIRS, PREFIXES, OPENING, ENCODED = 0.8, 0.15, 0.07, 0.05
PREFIX_LETTERS = 5
# About a title or a subject line.
OPENING_WORDS = 15
COST, RELEVANT_TO_OTHERS, INTERCEPT = 0.15, 18, 0.7
# A fit cannot be cancelled, and more than this of either kind changes little.
MAX_FITTED = 3_000


@dataclass(frozen=True, eq=False)
class Ranker:
    """The documents' features. Making them is the slow part, and no label changes them."""

    index: TextIndex
    blocks: list[Block]
    rows: csr_matrix
    encoder: str
    encoded: NDArray[np.float32]
    """Centred vectors of no width, without an encoder."""
    centre: NDArray[np.float32]

    @classmethod
    def of(
        cls, index: TextIndex, texts: Sequence[str] = (), encoder: str = "", progress: Progress = SILENT
    ) -> "Ranker":
        blocks = []
        for number, grams in enumerate(_grams(index)):
            progress.report("Comparing documents", number / 4)
            # A typed word may stand in one document only.
            blocks.append(Block.of(grams, 1 if number == 0 else 2))
        vectors = _encoded(encoder, texts if encoder else range(len(index)), progress)
        centre = vectors.mean(axis=0)
        return cls(index, blocks, _joined(blocks), encoder, _scaled(vectors - centre), centre)

    def fit(self, relevant: Mask, irrelevant: Mask, words: str = "") -> "Ranking":
        """`words` count as one more relevant document."""
        wanted, unwanted = _some(relevant), _some(irrelevant)
        known = np.r_[wanted, unwanted]
        rows, encoded = self.rows[known], self.encoded[known]
        if words.strip():
            row, vector = self._typed(words)
            if not (row.nnz or self.encoder or len(wanted)):
                raise BacaError("No document holds any of these words: try others.")
            rows, encoded = vstack([row, rows], "csr"), np.vstack([vector, encoded])
        positives = rows.shape[0] - len(unwanted)
        if not positives:
            raise BacaError("Screening starts from one relevant document, or from a few words.")
        # Only the features of these documents can get a weight, which makes the fit much quicker.
        used = np.flatnonzero(np.bincount(rows.indices, minlength=rows.shape[1]))
        fitted = _weights(hstack([rows[:, used], csr_matrix(encoded)], "csr"), positives)
        weights = np.zeros(rows.shape[1], np.float32)
        weights[used] = fitted[: len(used)]
        scores = self.rows @ weights + self.encoded @ fitted[len(used) :]
        return Ranking(self, weights[: len(self.blocks[0].keys)].copy(), scores)

    def _typed(self, words: str) -> tuple[csr_matrix, NDArray[np.float32]]:
        grams = _grams(TextIndex.build([words], self.index.analyzer))
        row = _joined([block.with_row(each.keys) for block, each in zip(self.blocks, grams, strict=True)])
        return row, _scaled(_encoded(self.encoder, [words], SILENT) - self.centre)


@dataclass(frozen=True, eq=False)
class Ranking:
    """A fitted ranker, with its score for every document."""

    ranker: Ranker
    word_weights: NDArray[np.float32]
    scores: NDArray[np.float32]
    """Of every document. They order the documents, and are no probabilities."""

    def order(self, among: Mask) -> NDArray[np.intp]:
        """The likeliest first."""
        rows = np.flatnonzero(among)
        return rows[np.argsort(-self.scores[rows], kind="stable")]

    def words(self, row: int, most: int) -> list[str]:
        """The document's forms that raise its score most. Numbers, letters and common words say little."""
        index, block = self.ranker.index, self.ranker.blocks[0]
        tokens = index.tokens[index.token_starts[row] : index.token_starts[row + 1]][:MAX_TOKENS]
        forms = sorted({index.forms[token] for token in tokens.tolist()})
        columns = block.columns(hashed(forms))
        gains = [
            (self.word_weights[column] * (block.idf[column] - 1) ** 2, form)
            for form, column in zip(forms, columns.tolist(), strict=True)
            if column >= 0 and not form.isdigit() and not (len(form) == 1 and form.isascii())
        ]
        return [form for gain, form in sorted(gains, reverse=True)[:most] if gain > 0]


def _grams(index: TextIndex) -> list[Grams]:
    """Words as written, their pairs, their first letters, and the stems of the opening."""
    tokens, starts = Grams(*index.plain_tokens()).first(MAX_TOKENS)  # type: ignore[arg-type]
    words = Grams(hashed(index.forms)[tokens], starts)
    prefixes = Grams(hashed(form[:PREFIX_LETTERS] for form in index.forms)[tokens], starts)
    opening = Grams(term_hashes(index)[index.form_terms][tokens], starts).first(OPENING_WORDS)
    return [words, words.pairs(), prefixes, opening]


def _joined(blocks: list[Block]) -> csr_matrix:
    words, pairs, prefixes, opening = blocks
    both = words.squares + pairs.squares
    parts = [
        scaled(words.rows, both, WORDS_AND_PAIRS),
        scaled(pairs.rows, both, WORDS_AND_PAIRS),
        scaled(prefixes.rows, prefixes.squares, PREFIXES),
        scaled(opening.rows, opening.squares, OPENING),
    ]
    return hstack(parts, "csr")


def _encoded(encoder: str, texts: Sequence[Any], progress: Progress) -> NDArray[np.float32]:
    if not encoder:
        return np.zeros((len(texts), 0), np.float32)
    from baca_gui.learning.unlabelled.encoder import encode

    return encode(encoder, texts, progress)


def _scaled(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-6)
    return np.asarray(vectors * (ENCODED**0.5 / lengths), np.float32)


def _some(wanted: Mask) -> NDArray[np.intp]:
    rows = np.flatnonzero(wanted)
    return rows[np.linspace(0, len(rows) - 1, min(len(rows), MAX_FITTED)).round().astype(np.intp)]


def _weights(rows: csr_matrix, positives: int) -> NDArray[np.float32]:
    """The first rows are the relevant ones. With no others, their mean."""
    from sklearn.svm import LinearSVC

    total, negatives = rows.shape[0], rows.shape[0] - positives
    if not (negatives and rows.nnz):
        return np.asarray(rows.mean(axis=0), np.float32).ravel()
    shares = np.array([RELEVANT_TO_OTHERS / positives, 1 / negatives]) * total / (RELEVANT_TO_OTHERS + 1)
    # The primal solver draws no random numbers. The dual one shares one generator among all threads.
    svm = LinearSVC(C=COST, dual=False, tol=0.01, intercept_scaling=INTERCEPT**0.5)
    svm.fit(rows, np.arange(total) < positives, np.repeat(shares, [positives, negatives]))
    return np.asarray(svm.coef_[0], np.float32)
