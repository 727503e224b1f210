"""Which stretches of a text are ignored, and why."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from baca_gui.text.analyzer import Analyzer
from baca_gui.text.characters import encode
from baca_gui.text.cleaning import tag_spans, without_quotes
from baca_gui.text.kinds import WordKind


class Ignored(NamedTuple):
    """A stretch of text that is ignored, and why."""

    start: int
    end: int
    kind: WordKind


def ignored_spans(text: str, analyzer: Analyzer) -> list[Ignored]:
    """In order, and apart from each other."""
    reading = analyzer.read([text])
    kinds = np.zeros(len(text), np.uint8)
    words, edges = reading.words, _edges(reading.kinds)
    for first, end in pairwise(edges):
        kinds[words.starts[first] : words.ends[first:end].max()] = reading.kinds[first]
    plain = analyzer.without_html(text)
    if plain is not text:
        for start, end in tag_spans(text, analyzer.version):
            kinds[start:end] = WordKind.MARKUP
    if analyzer.strip_quotes:
        kinds[encode(without_quotes(plain)) != encode(plain)] = WordKind.QUOTE
    edges = _edges(kinds)
    spans = pairwise(edges)
    return [Ignored(start, end, WordKind(kinds[start])) for start, end in spans if kinds[start]]


def _edges(values: np.ndarray) -> list[int]:
    """Where each run of equal values starts, then the end."""
    return [0, *(np.flatnonzero(values[1:] != values[:-1]) + 1).tolist(), len(values)] if len(values) else []
