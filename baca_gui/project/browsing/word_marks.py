"""Marking given words in a document, where no rule is involved."""

from collections.abc import Collection

from baca_gui.rules.marks import Mark
from baca_gui.text.analyzer import Analyzer

# Marks are found while painting, so only a long document's opening is searched.
_SEARCHED_CHARACTERS = 20_000


def word_marks(text: str, analyzer: Analyzer, terms: Collection[str], label: str) -> list[Mark]:
    words = analyzer.words(text[:_SEARCHED_CHARACTERS]) if terms else []
    return [Mark(word.start, word.end, label, 0) for word in words if word.term in terms and not word.kind]
