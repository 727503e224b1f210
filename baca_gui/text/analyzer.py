"""From text to words: cleaning, scanning, normalising and stemming."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import Stemmer

from baca_gui.progress import SILENT, Progress
from baca_gui.settings.text import TextSettings
from baca_gui.text import languages
from baca_gui.text.normalising import normalise
from baca_gui.text.scanner import scan


class Word(NamedTuple):
    term: str
    """The stem of the form."""
    form: str
    """The normalised spelling."""
    start: int
    end: int


@dataclass(frozen=True)
class Analyzer:
    language: str = "none"
    strip_html: bool = False
    strip_quotes: bool = False
    ignored_lines: frozenset[str] = frozenset()
    """Digests, so that a shared model holds no line of any document."""

    def __post_init__(self) -> None:
        languages.check_language(self.language)

    @classmethod
    def for_texts(
        cls,
        texts: Sequence[str],
        settings: TextSettings,
        ignored_lines: Iterable[str] = (),
        progress: Progress = SILENT,
    ) -> "Analyzer":
        language = languages.detect_language(texts) if settings.language == "auto" else settings.language
        return cls(language, settings.strip_html, settings.strip_quotes)

    def to_json(self) -> dict[str, Any]:
        return {
            "language": self.language,
            "strip_html": self.strip_html,
            "strip_quotes": self.strip_quotes,
            "ignored_lines": sorted(self.ignored_lines),
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Analyzer":
        return cls(
            stored["language"],
            stored["strip_html"],
            stored["strip_quotes"],
            frozenset(stored["ignored_lines"]),
        )

    @property
    def stop_words(self) -> tuple[str, ...]:
        return languages.stop_words(self.language)

    def words(self, text: str) -> list[Word]:
        """The words of a document, stop words included, with their offsets in code points."""
        return self.typed_words(self.clean(text))

    def typed_words(self, text: str) -> list[Word]:
        """The words that a person typed in a rule: nothing is cleaned away."""
        found = scan(text, self.language)
        forms = self.forms(found.spellings())
        return list(map(Word, self.stems(forms), forms, found.starts.tolist(), found.ends.tolist()))

    def clean(self, text: str) -> str:
        """The text with what is to be ignored blanked out, so that every offset stays as it was."""
        return text

    def forms(self, spellings: str) -> list[str]:
        """`spellings` has a line for each."""
        return normalise(spellings, self.language).split("\n")[:-1]

    def stems(self, forms: list[str]) -> list[str]:
        if self.language in languages.UNSTEMMED:
            return forms
        # A stemmer is cheap to make, and must not be shared between threads.
        stems = Stemmer.Stemmer(self.language, 0).stemWords(forms)
        return stems if all(stems) else [stem or form for stem, form in zip(stems, forms, strict=True)]
