"""Spellings with their forms and terms, so that each is normalised and stemmed only once."""

import numpy as np
from numpy.typing import NDArray

from baca_gui.text.cues import Cues, spelling_cues
from baca_gui.text.normalising import normalised
from baca_gui.text.numbering import Ids, StringTable
from baca_gui.text.scanner import Scan, scan_lines
from baca_gui.text.stemming import stems

MAX_REMEMBERED = 2_000_000  # Spellings.


class Lexicon:
    """Every spelling seen so far, after those of `base`. It grows while documents are indexed."""

    def __init__(self, language: str, version: int, base: "Lexicon | None" = None) -> None:
        self.language, self.version = language, version
        self.spellings: StringTable = StringTable(base.spellings if base else None)
        self.forms: StringTable = StringTable(base.forms if base else None)
        self.terms: StringTable = StringTable(base.terms if base else None)
        self._spelling_forms: bytearray = bytearray(base._spelling_forms if base else 0)
        self._form_terms: bytearray = bytearray(base._form_terms if base else 0)
        self._cues: bytearray = bytearray(base._cues if base else 0)

    @property
    def spelling_forms(self) -> Ids:
        return np.frombuffer(self._spelling_forms, np.int32)

    @property
    def form_terms(self) -> Ids:
        return np.frombuffer(self._form_terms, np.int32)

    def cues(self, spellings: NDArray[np.integer]) -> Cues:
        return np.frombuffer(self._cues, np.int64).take(spellings)

    def add(self, words: Scan) -> tuple[Ids, Ids, Ids]:
        """The spelling, form and term id of each word."""
        spellings, new_spellings = self.spellings.add(words)
        if new_spellings:
            their_forms = scan_lines(normalised(new_spellings, self.language))
            forms, new_forms = self.forms.add(their_forms)
            self._cues += spelling_cues(scan_lines(new_spellings), their_forms.hashes, self.language).data
            terms, _ = self.terms.add(scan_lines(stems(new_forms, self.language, self.version)))
            self._spelling_forms += forms.data
            self._form_terms += terms.data
        forms = self.spelling_forms.take(spellings)
        return spellings, forms, self.form_terms.take(forms)


class LexiconMemory:
    """Keeps the lexicon of an analyzer's training documents, so that new documents stem only new words.

    It learns nothing from those new documents, and is never stored.
    """

    def __init__(self) -> None:
        self._training_documents: int | None = None
        self.lexicon: Lexicon | None = None

    def expect(self, training_documents: int) -> None:
        self._training_documents, self.lexicon = training_documents, None

    def offer(self, lexicon: Lexicon, documents: int) -> None:
        if documents == self._training_documents and len(lexicon.spellings) <= MAX_REMEMBERED:
            self._training_documents, self.lexicon = None, lexicon

    def base_for(self, characters: int) -> Lexicon | None:
        """For little text, stemming it all is quicker than copying the tables."""
        known = self.lexicon
        return known if known and characters >= len(known.spellings) else None
