"""What could follow in a rule that is being typed: words, columns, their values, lists and shapes."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
import regex

from baca_gui.corpus.labels import spelling_key
from baca_gui.project.editing.rule_builder import SHAPE_NAMES, column_kind
from baca_gui.project.state import State
from baca_gui.rules.conditions.columns import written_column, written_value
from baca_gui.rules.conditions.words import CAPITAL_KEYWORDS, KEYWORDS, written_word
from baca_gui.wording import counted

MAX_OFFERS = 8
# A column's values are counted among this many evenly spread cells, so that typing never waits.
_MAX_CELLS = 20_000
_OPERATORS = [*map(str.upper, KEYWORDS), *CAPITAL_KEYWORDS]
_VALUE = regex.compile(
    r'(?r)(?:\[(?P<name>[^\]]+)\]|(?P<name>\w[\w.-]*))\s*!?=\s*(?P<typed>"[^"]*|[\w.-]*)\Z'
)
_LIST = regex.compile(r"(?ri)\bLIST\((?P<name>[^()]*)\Z")
_SHAPE = regex.compile(r"(?r)<(?P<name>[A-Za-z]*)\Z")
_COLUMN = regex.compile(r"(?r)\[(?P<name>[^\]]*)\Z")
_WORD = regex.compile(r"(?r)\w{2,}\Z")


class Completion(NamedTuple):
    text: str
    detail: str
    start: int
    """It replaces what was typed from this code point on."""


def offers(state: State, typed: str) -> list[Completion]:
    """For the text before the cursor. None once what was typed is itself the first offer."""
    found = list(islice(_offers(state, typed), MAX_OFFERS))
    return [] if found and found[0].text.casefold() == typed[found[0].start :].casefold() else found


def column_values(state: State, name: str) -> list[tuple[str, float]]:
    """With the share of the documents that have each, the commonest first."""
    whole = state.dataset.index.columns.whole(name)
    cells = np.array([cell.strip()[:200] for cell in whole[:: len(whole) // _MAX_CELLS + 1]], object)
    values, counts = np.unique(cells, return_counts=True)
    shares: dict[str, tuple[str, float]] = {}
    for place in np.argsort(-counts, kind="stable")[:1000]:
        value, share = shares.get(spelling_key(values[place]), (values[place], 0.0))
        shares[spelling_key(value)] = value, share + counts[place] / len(cells)
    return [each for key, each in shares.items() if key]


def _starts(name: str, typed: str) -> bool:
    return spelling_key(name).startswith(spelling_key(typed))


def _offers(state: State, typed: str) -> Iterator[Completion]:
    columns = state.dataset.index.columns
    if (found := _VALUE.search(typed)) and (name := columns.find(found["name"])):
        for value, share in column_values(state, name):
            if _starts(value, found["typed"].lstrip('"')):
                yield Completion(written_value(value), f"{share:.1%} of the documents", found.start("typed"))
    elif found := _LIST.search(typed):
        yield from _lists(state, found["name"], found.start())
    elif found := _SHAPE.search(typed):
        # After a column, a lone < is a comparison.
        before = typed[: found.start()].rstrip()
        if found["name"] or not (before.endswith("]") or columns.find(before.rpartition(" ")[2])):
            for shape, meaning in SHAPE_NAMES.items():
                if _starts(shape, found["name"]):
                    yield Completion(f"<{shape}>", meaning, found.start())
    elif (found := _COLUMN.search(typed)) and not typed.count("/") % 2:
        yield from _columns(state, found["name"], found.start())
    elif found := _WORD.search(typed):
        word, in_phrase = found[0], typed.count('"') % 2
        if word.lower() in KEYWORDS or any(each.startswith(word) for each in _OPERATORS):
            return
        if not in_phrase:
            yield from _columns(state, word, found.start())
            yield from _lists(state, "" if "LIST".startswith(word) else word, found.start())
        for spelling, documents in _words(state, word):
            text = spelling if in_phrase else written_word(spelling)
            yield Completion(text, counted(documents, "document"), found.start())


def _lists(state: State, typed: str, start: int) -> Iterator[Completion]:
    for each in state.edits.lists:
        if _starts(each.name, typed):
            yield Completion(each.written(), counted(len(each.parts), "entry", "entries"), start)


def _columns(state: State, typed: str, start: int) -> Iterator[Completion]:
    """With the sign that suits the column. One that is the whole text adds nothing to a plain word."""
    columns = state.dataset.index.columns
    for name in columns.names:
        if _starts(name, typed) and (name,) != state.corpus.text_columns:
            sign = {"text": ": ", "category": " = "}.get(column_kind(columns, name), " >= ")
            yield Completion(written_column(name) + sign, "column", start)


def _words(state: State, typed: str) -> Iterator[tuple[str, int]]:
    """The commonest words that start as `typed` does, each with its number of documents."""
    index = state.dataset.index
    words = state.analyzer.typed_words(typed)
    if len(words) != 1:
        return
    forms = index.forms_with_prefix(words[0].form)
    terms, firsts = np.unique(index.form_terms[forms], return_index=True)
    frequency = index.document_frequency[terms]
    for place in np.argsort(-frequency, kind="stable")[: np.count_nonzero(frequency)]:
        spelling = index.spelling(terms[place])
        if not spelling.casefold().startswith(typed.casefold()):
            spelling = index.forms[forms[firsts[place]]]
        yield spelling, int(frequency[place])
