"""The words of the frequent patterns. A word is in some pattern exactly when it is in a frequent pair."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.index import TextIndex
from baca_gui.kernels import is_set, kernel
from baca_gui.learning.tfp.paragraphs import Numbers, Paragraph, paragraphs
from baca_gui.progress import Progress
from baca_gui.settings import Settings

# The supports of positive and negative patterns for documents of at least `FULL_LENGTH` words.
USUAL_SUPPORTS = 4, 15
FULL_LENGTH = 100


def supports(index: TextIndex, settings: Settings) -> tuple[int, int]:
    """Of positive and of negative patterns. Where the settings leave it open, shorter texts get less."""
    share = min(1, len(index.tokens) / max(1, len(index)) / FULL_LENGTH)
    positive, negative = (round(usual * share) for usual in USUAL_SUPPORTS)
    return settings.positive_support or max(1, positive), settings.negative_support or max(2, negative)


@kernel
def _mark_paired(
    order: Any,
    word_starts: Any,
    starts: Any,
    documents: Any,
    words: Any,
    counts: Any,
    min_support: int,
    paired: Any,
    cancel_flag: Any,
) -> None:
    support = np.zeros(len(paired), np.int64)
    counted_for = np.zeros(len(paired), np.int64)
    for word in range(len(paired)):
        for place in range(word_starts[word], word_starts[word + 1]):
            if paired[word] or is_set(cancel_flag):
                break
            own = order[place]
            for entry in range(starts[documents[own]], starts[documents[own] + 1]):
                other = words[entry]
                if counted_for[other] != word:
                    counted_for[other], support[other] = word, 0
                support[other] += counts[own] if other < word else counts[entry]
                if support[other] >= min_support and other != word:
                    paired[word] = paired[other] = True
                    break


def _paired(paragraph: Paragraph, progress: Progress) -> NDArray[np.bool_]:
    paired = np.zeros(len(paragraph.terms), bool)
    entries = paragraph.starts, paragraph.documents, paragraph.words, paragraph.counts
    _mark_paired(*paragraph.by_word, *entries, int(paragraph.min_support), paired, progress.cancel_flag)
    progress.check()
    return paired


@dataclass(frozen=True, eq=False)
class Dictionary:
    """The words of the frequent patterns."""

    terms: Numbers
    """Term ids, the most telling first: by how much more one side's patterns use a word than the others'."""
    side_sizes: tuple[int, ...]
    """The words in each side's patterns. A word can be in several."""

    @classmethod
    def of(
        cls,
        index: TextIndex,
        sides: Sequence[tuple[Numbers, int]],
        length: int,
        allowed: NDArray[np.bool_],
        progress: Progress,
    ) -> "Dictionary":
        """`sides` has the rows and the minimum support of each class, or of positives and negatives."""
        highest, total = np.zeros((2, len(index.terms)))
        sizes, done, documents = [], 0, sum(len(rows) for rows, _ in sides)
        for rows, min_support in sides:
            occurrences = np.zeros(len(index.terms), np.int64)
            for part in paragraphs(index, rows, length):
                progress.report("Finding patterns", done / documents)
                paragraph = Paragraph.of(index, part, min_support, allowed)
                paired = _paired(paragraph, progress)
                occurrences[paragraph.terms[paired]] += paragraph.occurrences[paired]
                done += len(part)
            used = np.flatnonzero(occurrences)
            rates = occurrences[used] / len(rows)
            highest[used] = np.maximum(highest[used], rates)
            total[used] += rates
            sizes.append(len(used))
        terms = np.array(sorted(np.flatnonzero(total).tolist(), key=index.terms.__getitem__), np.int64)
        elsewhere = (total[terms] - highest[terms]) / max(1, len(sides) - 1)
        lead = (highest[terms] - elsewhere) / np.sqrt(total[terms])
        return cls(terms[np.argsort(-lead, kind="stable")], tuple(sizes))

    def __len__(self) -> int:
        return len(self.terms)
