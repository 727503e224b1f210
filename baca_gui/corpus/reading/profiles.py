"""What a column's cells say about it."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from baca_gui.corpus.cells import cell_text
from baca_gui.corpus.reading.nested import has_objects, parsed

_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}\b.{0,22}|.{0,16}\b\d{4},? \d\d?:\d\d.{0,12}")
# Numbers, ids, addresses and links.
_CODE = re.compile(r"[\d\W]+|[A-Za-z_#-]*\d[!-~]*|[0-9a-fA-F-]{16,}|[^\s@]+@\S+|\w+://\S+")
_WIDE_LETTER = re.compile("[\u2e80-\ud7af]")
# Or a legal notice.
_SENTENCE = re.compile(r"(?i)©|^(\(c\)|copyright) .*\d{4}|^(\S+ ){4,}\S+\.$")
_START = 120


def is_code(text: str) -> bool:
    return len(text) < _START and bool(_CODE.fullmatch(text) or _DATE.fullmatch(text))


def text_length(text: str) -> int:
    """A Chinese, Japanese or Korean character says as much as three letters."""
    return len(text) if text.isascii() else len(text) + 2 * len(_WIDE_LETTER.findall(text, 0, _START))


class Profile:
    """Statistics of a sample of one column's cells."""

    def __init__(self, values: Sequence[Any]) -> None:
        texts = [text for text in (cell_text(value).strip() for value in values) if text]
        self.counts = Counter(text[:_START].casefold() for text in texts)
        self.filled = len(texts)
        self.sparse = self.filled < len(values) / 2
        some = texts[:: len(texts) // 100 + 1] or [""]
        self.mean_length = sum(map(text_length, some)) / len(some)
        # Per row, so that a column of rare long remarks weighs little.
        self.volume = self.mean_length * self.filled / max(len(values), 1)
        self.codes = sum(map(is_code, some)) > 0.8 * len(some)
        self.dates = sum(bool(_DATE.fullmatch(text[:_START])) for text in some) > 0.8 * len(some)
        self.objects = any(isinstance(value, dict) for value in values) or (
            2 * sum(has_objects(parsed(text)) for text in some) > len(some)
        )
        self.sentences = 2 * sum(bool(_SENTENCE.search(text[:_START])) for text in some) > len(some)

    @property
    def wordy(self) -> bool:
        return self.filled > 0 and not self.codes and not self.objects

    @property
    def repeats(self) -> bool:
        """Whether few values recur, as labels do."""
        return 0 < len(self.counts) <= 0.7 * self.filled

    @property
    def prose(self) -> bool:
        return self.wordy and self.mean_length >= (40 if self.repeats else 18)
