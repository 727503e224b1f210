"""From raw texts to predictions with no index between: the kernels of indexing, matching and counting votes,
called from one kernel. A model keeps it, so that one text costs little more than its share of a batch."""

from collections.abc import Callable, Sequence
from operator import itemgetter
from threading import local
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numba import typeof
from numpy.typing import NDArray

from baca_gui.corpus.indexing import count_terms
from baca_gui.kernels import kernel, steps
from baca_gui.progress import SILENT, Progress
from baca_gui.rules.matching import CompiledRules, add_phrases, add_word_sets, first_matches, room_for_matches
from baca_gui.rules.strength import STRENGTH, LengthFactor, length_factors
from baca_gui.rules.trie import Trie
from baca_gui.rules.vote_table import VoteTable
from baca_gui.rules.votes import Predictions, count_votes
from baca_gui.rules.word_sets import WordSets
from baca_gui.text.analyzer import Analyzer
from baca_gui.text.batches import Starts, chunk_bounds, joined_offsets
from baca_gui.text.cues import Spellings
from baca_gui.text.lexicon import Lexicon
from baca_gui.text.marking import Marking, kinds_and_tags
from baca_gui.text.scanner import Scan, document_bounds, scan
from baca_gui.text.spelling_table import SpellingTable
from baca_gui.threads import map_threads

Result = TypeVar("Result")
_label_of = itemgetter(2)

CHUNK_CHARACTERS = 1 << 17  # Smaller ones wait for the GIL too often, and larger ones miss the cache.
MIN_SHARED_CHARACTERS = 1 << 14  # Less is done before another thread would have woken.


class _Tables(NamedTuple):
    """A model, bound to the numbers that its spelling table gives to terms."""

    marking: Marking
    mined_sets: WordSets
    written_sets: WordSets
    word_of: NDArray[np.int32]
    trie: Trie
    phrase_places: NDArray[np.int32]
    symbol_of: NDArray[np.int32]
    has_length_factor: bool
    strength: NDArray[np.float64]
    importance: NDArray[np.float64]
    scale: float
    floor: float
    vote_table: VoteTable
    several: int
    min_margins: NDArray[np.float64]


class _Scratch(local):
    """A thread's zeros for `count_terms`: clearing one for each term would take longer than a text."""

    tallies = np.zeros(0, np.int32)


_scratch = _Scratch()


class TextClassifier:
    """For rules that are all word sets or mined phrases. Threads may share it."""

    def __init__(
        self,
        analyzer: Analyzer,
        rules: CompiledRules,
        factor: LengthFactor | None,
        votes: tuple[VoteTable, int, NDArray[np.float64]],
    ) -> None:
        """`votes` are the arguments of `count_votes` that a model fixes."""
        self._analyzer = analyzer
        length = factor or LengthFactor()
        weighed = dict(length.importance or ())
        terms = tuple(dict.fromkeys([*rules.terms.strings, *rules.phrase_terms.strings, *weighed]))
        known = analyzer.memory.lexicon or Lexicon(analyzer.language, analyzer.version)
        self._spellings = SpellingTable(known, terms)
        importance = [] if length.importance is None else [*(weighed.get(term, 0) for term in terms), 0]
        self._tables = _Tables(
            analyzer.marking,
            rules.mined_sets,
            rules.written_sets,
            rules.terms.places_of(terms),
            rules.trie,
            rules.phrase_places,
            rules.phrase_terms.places_of(terms),
            factor is not None,
            STRENGTH,
            np.array(importance, float),
            float(length.scale),
            float(length.floor),
            *votes,
        )
        self._compiled: Callable[..., Any] = self._first_call

    def predictions(self, texts: Sequence[str], progress: Progress, reasons: bool) -> Predictions:
        return Predictions.joined(self._map(lambda fields: Predictions(*fields), texts, progress, reasons))

    def first_labels(self, texts: Sequence[str]) -> NDArray[np.int32]:
        parts = self._map(_label_of, texts, SILENT, False)
        return parts[0] if len(parts) == 1 else np.concatenate(parts)

    def _map(
        self, function: Callable[[Any], Result], texts: Sequence[str], progress: Progress, reasons: bool
    ) -> list[Result]:
        """`function` of what `count_votes` gives for each chunk of the texts, side by side."""
        offsets = joined_offsets(texts)
        if offsets[-1] < MIN_SHARED_CHARACTERS:
            progress.check()
            return [function(self._classify(texts, offsets, reasons))]

        def run(bounds: tuple[int, int]) -> Result:
            first, last = bounds
            progress.report("Classifying", first / len(texts))
            return function(
                self._classify(texts[first:last], offsets[first : last + 1] - offsets[first], reasons)
            )

        # A text takes room for its scores, however short it is.
        sizes = offsets + np.arange(len(offsets)) * (len(self._tables.min_margins) // 4)
        return map_threads(run, chunk_bounds(sizes, min(CHUNK_CHARACTERS, int(sizes[-1]) // 2 + 1)))

    def _classify(self, texts: Sequence[str], offsets: Starts, reasons: bool) -> Any:
        analyzer = self._analyzer
        words = scan(analyzer.cleaned(texts)[0], analyzer.language, analyzer.version)
        numbers, cues, form_hashes, terms, term_count = self._spellings.look_up(words)
        if len(tallies := _scratch.tallies) < term_count:
            tallies = _scratch.tallies = np.zeros(2 * term_count, np.int32)
        text = words, offsets, numbers, cues, form_hashes, terms, tallies
        return self._compiled(self._tables, text, reasons)

    def _first_call(self, *arguments: Any) -> Any:
        """The types are always the same, and telling them again would take longer than a short text."""
        self._compiled = _classify.compile(tuple(map(typeof, arguments)))  # type: ignore[attr-defined]
        return self._compiled(*arguments)


@steps
def _counted(tokens: Any, kinds: Any, tags: Any, bounds: Any, terms: Any, tallies: Any) -> Any:
    """The table of documents by terms. Boilerplate is taken out of the first four."""
    documents, none = len(bounds) - 1, np.empty(0, np.int32)
    starts, ignored = np.zeros(documents + 1, np.int64), np.zeros(documents, np.uint16)
    term_ids, counts = np.empty(len(tokens), np.int32), np.empty(len(tokens), np.uint16)
    count_terms(
        tokens, kinds, tags, bounds[1:], ignored, none, terms, tallies, none, term_ids, counts, starts[1:]
    )
    return starts, term_ids, counts


@kernel
def _classify(model: _Tables, text: Any, reasons: bool) -> Any:
    words: Scan
    words, offsets, tokens, cues, form_hashes, terms, tallies = text
    bounds = document_bounds(words.starts, offsets)
    kinds, tags = kinds_and_tags(model.marking, words, bounds[1:], Spellings(tokens, cues, form_hashes))
    table = _counted(tokens, kinds, tags, bounds, terms, tallies)
    counting = model.has_length_factor
    if counting:
        factor = length_factors(
            table[0], table[1], table[2], model.strength, model.importance, model.scale, model.floor
        )
    else:
        factor = np.full(len(bounds) - 1, 1.0)

    out, found = room_for_matches(3 * len(tokens) + len(model.phrase_places) + 256), 0
    out, found = add_word_sets(model.mined_sets, table, model.word_of, counting, out, found)
    if model.written_sets.max_sharing or model.written_sets.rows:
        as_written = _counted(tokens, np.zeros(len(tokens), np.uint8), tags, bounds, terms, tallies)
        out, found = add_word_sets(model.written_sets, as_written, model.word_of, counting, out, found)
    in_order = bounds, tokens, kinds, tags, terms
    out, found = add_phrases(model.trie, model.phrase_places, in_order, model.symbol_of, out, found)
    return count_votes(
        first_matches(out, found), factor, model.vote_table, model.several, model.min_margins, reasons
    )
