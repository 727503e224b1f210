"""From text to words: cleaning, scanning, normalising and stemming."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from baca_gui.errors import BacaError
from baca_gui.progress import SILENT, Progress
from baca_gui.settings.text import TextSettings
from baca_gui.text import languages
from baca_gui.text.batches import Starts, chunk_bounds, joined_offsets, sample
from baca_gui.text.cleaning import without_markup, without_quotes
from baca_gui.text.lexicon import LexiconMemory
from baca_gui.text.normalising import normalised
from baca_gui.text.repeats import Passages, Tally, line_digests, repeated
from baca_gui.text.scanner import Scan, scan
from baca_gui.text.stemming import stems
from baca_gui.threads import map_threads

MOST_COMPARED = 20_000  # Documents in which repeated lines are looked for.


class Word(NamedTuple):
    term: str
    """The stem of the form."""
    form: str
    """The normalised spelling."""
    start: int
    end: int
    """The Han characters that follow their word have that word's span."""


@dataclass(frozen=True)
class Analyzer:
    language: str = "none"
    strip_html: bool = False
    strip_quotes: bool = False
    ignored_lines: frozenset[str] = frozenset()
    """Digests, so that a shared model holds no line of any document."""
    memory: LexiconMemory = field(default_factory=LexiconMemory, init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        languages.check_language(self.language)

    def __reduce__(self) -> tuple[Any, ...]:
        return Analyzer.from_json, (self.to_json(),)

    @classmethod
    def for_texts(
        cls,
        texts: Sequence[str],
        settings: TextSettings,
        ignored_lines: Iterable[str] = (),
        progress: Progress = SILENT,
    ) -> "Analyzer":
        """The analyzer for these training texts. `ignored_lines` are further lines to ignore, as text."""
        progress.check()
        language = languages.language_code(settings.language)
        if language == "auto":
            language = languages.detect_language(texts)
        plain = cls(language, settings.strip_html, settings.strip_quotes)
        ignored = line_digests(ignored_lines, language)
        if settings.strip_repeated:
            ignored |= plain.repeated_lines(texts, progress)
        analyzer = replace(plain, ignored_lines=ignored)
        analyzer.memory.expect(len(texts))
        return analyzer

    def to_json(self) -> dict[str, Any]:
        return {
            "language": self.language,
            "strip_html": self.strip_html,
            "strip_quotes": self.strip_quotes,
            "ignored_lines": sorted(self.ignored_lines),
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Analyzer":
        match stored:
            case {
                "language": str(language),
                "strip_html": bool(html),
                "strip_quotes": bool(quotes),
                "ignored_lines": list(digests),
            } if all(isinstance(each, str) and re.fullmatch("[0-9a-f]{16}", each) for each in digests):
                return cls(language, html, quotes, frozenset(digests))
        raise BacaError("The stored text settings are damaged: open another copy of the file.")

    @property
    def stop_words(self) -> tuple[str, ...]:
        return languages.stop_words(self.language)

    def words(self, text: str) -> list[Word]:
        """The words of a document, stop words included, with their offsets in code points."""
        return self._described(self.scan_documents([text], joined_offsets([text]))[0])

    def typed_words(self, text: str) -> list[Word]:
        """The words that a person typed in a rule: nothing is cleaned away."""
        words = scan(text, self.language)
        # The characters of the last word add nothing: without them, one typed word is one term.
        return self._described(words)[: words.wholes().max(initial=-1) + 1]

    def scan_documents(self, texts: Sequence[str], offsets: Starts) -> tuple[Scan, Starts]:
        """The words of the texts, joined at these offsets, and how many there are up to the end of each."""
        words, ends = self._scan_all_lines(texts, offsets)
        if not self.ignored_lines:
            return words, ends
        kept = np.flatnonzero(Passages(words, ends, self.language).outside(self.ignored_lines))
        return words.take(kept), np.searchsorted(kept, ends)

    def repeated_lines(self, texts: Sequence[str], progress: Progress = SILENT) -> frozenset[str]:
        """The digests of the lines and closing phrases that many different texts share."""
        texts = sample(texts, MOST_COMPARED)

        def tally(bounds: tuple[int, int]) -> Tally:
            progress.report("Finding repeated lines", bounds[0] / max(len(texts), 1))
            return self.passages(texts[slice(*bounds)]).tally()

        return repeated(map_threads(tally, chunk_bounds(joined_offsets(texts))), len(texts))

    def repeated_line_at(self, text: str, start: int, end: int, repeated_lines: frozenset[str]) -> str | None:
        """The repeated line or closing phrase that holds this span, as `for_texts` takes it to ignore it."""
        passages = self.passages([text])
        for first in passages.first_words(repeated_lines).tolist():
            opening, closing = passages.span(first)
            if opening <= start and end <= closing:
                return passages.text(first)
        return None

    def passages(self, texts: Sequence[str]) -> Passages:
        """Those that are ignored too."""
        return Passages(*self._scan_all_lines(texts, joined_offsets(texts)), self.language)

    def _cleaned(self, text: str) -> str:
        if self.strip_html:
            text = without_markup(text)
        return without_quotes(text) if self.strip_quotes else text

    def _scan_all_lines(self, texts: Sequence[str], offsets: Starts) -> tuple[Scan, Starts]:
        cleaned = map(self._cleaned, texts) if self.strip_html or self.strip_quotes else texts
        words = scan("\n".join(cleaned), self.language)
        return words, np.searchsorted(words.starts, offsets[1:].astype(np.uint32))

    def _described(self, words: Scan) -> list[Word]:
        forms = normalised(words.spellings(), self.language)
        terms = stems(forms, self.language).splitlines()
        spans = words.take(words.wholes())
        return list(map(Word, terms, forms.splitlines(), spans.starts.tolist(), spans.ends.tolist()))
