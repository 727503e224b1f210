"""From text to words: cleaning, scanning, normalising and stemming."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress, repeat
from operator import ne
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.errors import BacaError
from baca_gui.progress import SILENT, Progress
from baca_gui.settings.text import TextSettings
from baca_gui.text import languages
from baca_gui.text.batches import CHUNK_CHARACTERS, Starts, chunk_bounds, joined_offsets, sample
from baca_gui.text.cleaning import may_hold_html, without_html, without_markup, without_quotes
from baca_gui.text.cues import Spellings, spelling_cues
from baca_gui.text.kinds import Kinds, KindSets, WordKind
from baca_gui.text.lexicon import LexiconMemory
from baca_gui.text.marking import Marking, kinds_and_tags
from baca_gui.text.normalising import normalised
from baca_gui.text.numbering import Ids, Numbering, StringTable
from baca_gui.text.repeats import DigestCounts, Passages, boilerplate, repeated
from baca_gui.text.scanner import Hashes, Scan, document_bounds, scan, scan_lines
from baca_gui.text.stemming import stems
from baca_gui.threads import map_threads

# The documents in which repeated lines are looked for: limits on time, not tuned for accuracy.
MAX_COMPARED = 20_000
MAX_BOILERPLATE_SAMPLE, FIRST_BOILERPLATE_SAMPLE = 1_500, 500
VERSION = 2
_END = 2_000  # Characters at each end of a long document.


class TextWord(NamedTuple):
    """A word at its place in a text."""

    term: str
    """The stem of the form."""
    form: str
    """The normalised spelling."""
    start: int
    end: int
    """The Han characters that follow their word have that word's span."""
    kind: int = WordKind.PLAIN


class Reading(NamedTuple):
    """The words of some documents, with what each is part of."""

    words: Scan
    ends: Starts
    form_hashes: Hashes
    kinds: Kinds

    def only(self, wanted: NDArray[np.bool_]) -> "Reading":
        kept = np.flatnonzero(wanted)
        ends = np.searchsorted(kept, self.ends)
        return Reading(self.words.take(kept), ends, self.form_hashes[kept], self.kinds[kept])

    def passages(self) -> Passages:
        """Of the plain words."""
        plain = self.only(self.kinds == WordKind.PLAIN) if self.kinds.any() else self
        return Passages(plain.words, plain.ends, plain.form_hashes)


@dataclass(frozen=True)
class Analyzer:
    language: str = "none"
    strip_html: bool = False
    strip_quotes: bool = False
    ignored_lines: frozenset[str] = frozenset()
    """Digests, so that a shared model holds no line of any document."""
    strip_private: bool = False
    version: int = VERSION
    """Version 1 takes anything in angle brackets for markup, hides short lines from written rules too, has no
    emoji or C++ among its words, and sees through fewer clitics."""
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
        version: int = VERSION,
    ) -> "Analyzer":
        """The analyzer for these training texts. `ignored_lines` are further lines to ignore, as text."""
        progress.check()
        language = languages.language_code(settings.language)
        # Both steps look only at a sample, and that of a sample is that of all the texts.
        few = sample(texts, MAX_BOILERPLATE_SAMPLE)
        if language == "auto":
            language = languages.detect_language(few)
        plain = cls(
            language,
            settings.strip_html,
            settings.strip_quotes,
            strip_private=settings.strip_private,
            version=version,
        )
        ignored = plain.line_digests(ignored_lines)
        if settings.strip_repeated:
            ignored |= plain.boilerplate(few)
        analyzer = replace(plain, ignored_lines=ignored)
        analyzer.memory.expect(len(texts))
        return analyzer

    def to_json(self) -> dict[str, Any]:
        return {
            "language": self.language,
            "strip_html": self.strip_html,
            "strip_quotes": self.strip_quotes,
            "ignored_lines": sorted(self.ignored_lines),
            "strip_private": self.strip_private,
            "version": self.version,
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Analyzer":
        match stored:
            case {
                "language": str(language),
                "strip_html": bool(html),
                "strip_quotes": bool(quotes),
                "ignored_lines": list(digests),
                "strip_private": bool(private),
                "version": 1 | 2 as version,
            } if all(isinstance(each, str) and re.fullmatch("[0-9a-f]{16}", each) for each in digests):
                return cls(language, html, quotes, frozenset(digests), private, version)
        raise BacaError("The stored text settings are damaged: open another copy of the file.")

    @property
    def stop_words(self) -> tuple[str, ...]:
        return languages.stop_words(self.language)

    def words(self, text: str) -> list[TextWord]:
        """The words of a document that an index holds, with their offsets in code points."""
        reading = self.indexed([text])
        return self._described(reading.words, reading.kinds.tolist())

    def indexed(self, texts: Sequence[str]) -> Reading:
        """The words that an index of these texts holds, in the order of its tokens."""
        reading = self.read(texts)
        return reading.only(reading.kinds < WordKind.BOILERPLATE)

    def typed_words(self, text: str) -> list[TextWord]:
        """The words that a person typed in a rule: nothing is cleaned away."""
        words = scan(text, self.language, self.version)
        # The characters of the last word add nothing: without them, one typed word is one term.
        return self._described(words)[: words.wholes().max(initial=-1) + 1]

    def cleaned(self, texts: Sequence[str]) -> tuple[str, dict[int, int]]:
        """The texts joined by line breaks, without markup and quotes; and by row, which of those it had."""
        text = "\n".join(texts)
        removed: dict[int, int] = {}
        rows = (
            ()
            if not self.strip_html
            else may_hold_html(text, texts)
            if self.version > 1
            else range(len(texts))
        )
        if not (rows or self.strip_quotes):
            return text, removed
        cleaned = list(texts)
        for row in rows:
            cleaned[row] = self.without_html(texts[row])
            if cleaned[row] != texts[row]:
                removed[row] = 1 << WordKind.MARKUP
        if self.strip_quotes:
            quoting, cleaned = cleaned, list(map(without_quotes, cleaned))
            for row in compress(range(len(texts)), map(ne, quoting, cleaned)):
                removed[row] = removed.get(row, 0) | 1 << WordKind.QUOTE
        return "\n".join(cleaned) if removed else text, removed

    def scan_documents(self, texts: Sequence[str], offsets: Starts) -> tuple[Scan, Starts, KindSets]:
        """The words of the texts, joined at these offsets; how many there are up to the end of each; and
        which texts had markup or quotes."""
        text, removed = self.cleaned(texts)
        ignored = np.zeros(len(texts), np.uint16)
        ignored[list(removed)] = list(removed.values())
        words = scan(text, self.language, self.version)
        return words, document_bounds(words.starts, offsets)[1:], ignored

    @cached_property
    def marking(self) -> Marking:
        return Marking.of(self.strip_private, self.ignored_lines, self.version)

    def read(self, texts: Sequence[str]) -> Reading:
        return self._read_chunks([texts])[0]

    def _read_chunks(self, chunks: Sequence[Sequence[str]]) -> list[Reading]:
        """Side by side. A spelling is normalised once for all of them, since that holds the GIL."""

        def scanned(texts: Sequence[str]) -> tuple[Scan, Starts, Ids, Ids]:
            words, ends, _ = self.scan_documents(texts, joined_offsets(texts))
            return words, ends, *Numbering().add(words.hashes)

        scans, table = map_threads(scanned, chunks), StringTable()
        ids = [table.add(words.take(firsts))[0] for words, _, _, firsts in scans]
        forms = scan_lines(normalised(table.lines, self.language)).hashes
        cues = spelling_cues(scan_lines(table.lines), forms, self.language)

        def marked(chunk: int) -> Reading:
            words, ends, numbers, _ = scans[chunk]
            spellings = Spellings(numbers, cues.take(ids[chunk]), forms.take(ids[chunk]))
            kinds, _ = kinds_and_tags(self.marking, words, ends, spellings)
            return Reading(words, ends, spellings.form_hashes.take(numbers), kinds)

        return map_threads(marked, range(len(chunks)))

    def without_html(self, text: str) -> str:
        if not self.strip_html:
            return text
        return without_html(text) if self.version > 1 else without_markup(text)

    def line_digests(self, lines: Iterable[str]) -> frozenset[str]:
        lines = list(lines)
        as_typed = replace(self, strip_html=False, strip_quotes=False)
        return as_typed.passages(lines).line_digests() if lines else frozenset()

    def boilerplate(self, texts: Sequence[str]) -> frozenset[str]:
        """The digests of those repeated lines that are ignored without asking."""
        texts = sample(texts, MAX_BOILERPLATE_SAMPLE)
        # In a long document it stands at either end.
        texts = [text if len(text) <= 2 * _END else f"{text[:_END]}\n{text[-_END:]}" for text in texts]
        plain = replace(self, ignored_lines=frozenset())

        def parts(texts: list[str]) -> list[Passages]:
            chunks = [texts[first:last] for first, last in chunk_bounds(joined_offsets(texts))]
            return map_threads(Reading.passages, plain._read_chunks(chunks))

        step = len(texts) // FIRST_BOILERPLATE_SAMPLE
        if step < 2 or sum(map(len, texts)) < CHUNK_CHARACTERS:
            return boilerplate(parts(texts), len(texts))
        # Most corpora have none, as a part shows: in 500 texts, a line that 2% have is missed once in 35.
        first = parts(texts[::step])
        if not boilerplate(first, len(texts[::step])):
            return frozenset()
        return boilerplate(first + parts([text for row, text in enumerate(texts) if row % step]), len(texts))

    def repeated_lines(self, texts: Sequence[str], progress: Progress = SILENT) -> frozenset[str]:
        """The digests of the lines and closing phrases that many different texts share."""
        texts = sample(texts, MAX_COMPARED)

        def tally(bounds: tuple[int, int]) -> DigestCounts:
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
        """The lines and closing phrases of these texts, ignored or not."""
        return replace(self, ignored_lines=frozenset()).read(texts).passages()

    def _described(self, words: Scan, kinds: Iterable[int] = repeat(WordKind.PLAIN)) -> list[TextWord]:
        forms = normalised(words.spellings(), self.language)
        terms = stems(forms, self.language, self.version).splitlines()
        spans = words.take(words.wholes())
        return list(
            map(TextWord, terms, forms.splitlines(), spans.starts.tolist(), spans.ends.tolist(), kinds)
        )
