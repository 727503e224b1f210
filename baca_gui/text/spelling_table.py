"""What classifying needs to know of each spelling, so that Python normalises and stems it only once."""

from threading import Lock

import numpy as np

from baca_gui.text.cues import Cues, spelling_cues
from baca_gui.text.lexicon import Lexicon
from baca_gui.text.normalising import normalised
from baca_gui.text.numbering import Ids, Numbering, hashes_of
from baca_gui.text.scanner import Hashes, Scan, scan_lines
from baca_gui.text.stemming import stems

MAX_LEARNT = 500_000  # Spellings beyond the first ones: about 40 MB. The table then starts again.


class _Entries:
    """By spelling. An entry never changes, so a reader may go on using arrays that have been replaced."""

    def __init__(self, lexicon: Lexicon, terms: Hashes) -> None:
        self.spelling_numbers = lexicon.spellings.copied_numbering()
        self.limit = len(lexicon.spellings) + MAX_LEARNT
        self.term_numbers = Numbering()
        self.term_numbers.add(terms)
        term_ids, _ = self.term_numbers.add(lexicon.terms.hashes(np.arange(len(lexicon.terms))))
        forms = lexicon.spelling_forms
        self.cues, self.form_hashes = lexicon.cues(np.arange(len(forms))), lexicon.forms.hashes(forms)
        self.terms = term_ids.take(lexicon.form_terms.take(forms))

    def append(self, cues: Cues, form_hashes: Hashes, term_hashes: Hashes) -> None:
        """Of the spellings that were numbered last."""
        end = self.spelling_numbers.size
        if end > len(self.cues):
            self.cues, self.terms = np.resize(self.cues, 2 * end), np.resize(self.terms, 2 * end)
            self.form_hashes = np.resize(self.form_hashes, 2 * end)
        new = slice(end - len(cues), end)
        self.cues[new], self.form_hashes[new] = cues, form_hashes
        self.terms[new] = self.term_numbers.add(term_hashes)[0]


class SpellingTable:
    """It holds hashes, and no text. What it was asked before changes no answer but the numbers it gives."""

    def __init__(self, lexicon: Lexicon, terms: tuple[str, ...]) -> None:
        """It starts with what `lexicon` knows. The distinct `terms` are numbered 0, 1, 2..."""
        self._lexicon, self._lock = lexicon, Lock()
        self._terms = hashes_of(terms)
        self._entries: _Entries | None = None

    def look_up(self, words: Scan) -> tuple[Ids, Cues, Hashes, Ids, int]:
        """Each word's spelling; by spelling its cues, form's hash and term; and the number of terms."""
        with self._lock:
            # Put back only when complete, so that an interruption leaves no spelling without its entry.
            entries, self._entries = self._entries or _Entries(self._lexicon, self._terms), None
            numbers, firsts = entries.spelling_numbers.add(words.hashes)
            if count := len(firsts):
                language = self._lexicon.language
                spellings = words.spellings(firsts)
                forms = normalised(spellings, language)
                lines = scan_lines(
                    spellings + forms + stems(forms, language, self._lexicon.version), 3 * count
                )
                form_hashes = lines.hashes[count : 2 * count]
                entries.append(
                    spelling_cues(lines, form_hashes, language), form_hashes, lines.hashes[2 * count :]
                )
            if entries.spelling_numbers.size <= entries.limit:
                self._entries = entries
            return numbers, entries.cues, entries.form_hashes, entries.terms, entries.term_numbers.size
