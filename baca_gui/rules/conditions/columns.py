"""Conditions on the other columns, and regular expressions on the original text."""

import operator
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np
import re2

from baca_gui.corpus.index import TextIndex
from baca_gui.corpus.labels import spelling_key
from baca_gui.corpus.numbers import parse_numbers
from baca_gui.rules.conditions.base import Leaf, Unary
from baca_gui.rules.conditions.batch import Batch, Outcome, Span
from baca_gui.rules.conditions.logic import Not, Placeless
from baca_gui.rules.conditions.words import written_word

OPERATORS = {"=": operator.eq, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
ISO_DATE = r"\d{4}-\d\d(?:-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?)?)?"
_PLAIN = re.compile(r"[^\W\d][\w.-]*")
_MAX_EXACT = 10**15  # Longer numbers are identifiers, which a float would round.
_MAX_SPANS = 500
_TEXTS_AT_ONCE = 32
_FEW_DOCUMENTS = 16


def written_column(name: str) -> str:
    plain = _PLAIN.fullmatch(name) and written_word(name) == name
    return name if plain else f"[{name.replace(']', ']]')}]"


def written_value(value: str) -> str:
    plain = re.fullmatch(rf"[\w.-]+|{ISO_DATE}", value) and written_word(value) == value
    return value if plain else '"{}"'.format(value.replace('"', '""'))


@dataclass(frozen=True)
class Compare(Leaf, Placeless):
    """A cell against a value, which is a date if written as 2026-03-01, else a number, else text."""

    tag = "compare"
    column: str
    operator: str
    value: str

    @property
    def date(self) -> np.datetime64 | None:
        try:
            return np.datetime64(self.value) if re.fullmatch(ISO_DATE, self.value) else None
        except ValueError:
            return None

    @property
    def number(self) -> float | None:
        number = float(parse_numbers([self.value])[0])
        return number if abs(number) < (_MAX_EXACT if self.operator == "=" else np.inf) else None

    def written(self) -> str:
        return f"{written_column(self.column)} {self.operator} {written_value(self.value)}"

    def key(self) -> str:
        value = spelling_key(self.value) if self.number is None else self.number
        return f"({spelling_key(self.column)!r}{self.operator}{value!r})"

    def is_valid(self) -> bool:
        ordered = self.date is not None or self.number is not None
        return self.operator == "=" or (self.operator in OPERATORS and ordered)

    def columns(self) -> Iterator[str]:
        yield self.column

    def literals(self) -> Iterator[str]:
        if self.operator == "=":
            yield self.value

    def evaluate(self, batch: Batch) -> Outcome:
        table, compare, date, number = batch.columns, OPERATORS[self.operator], self.date, self.number
        if date is not None:
            # As finely as it was typed, so that a day is the whole of that day.
            holds = compare(table.dates(self.column).astype(date.dtype), date)
        elif number is not None:
            holds = compare(table.numbers(self.column), number)
        else:
            holds = table.equal_to(self.column, self.value)
        return holds, np.zeros(len(holds), np.int64)


@dataclass(frozen=True)
class Within(Unary, Placeless):
    """Its part, with one column as the text."""

    tag = "within"
    column: str

    def written(self) -> str:
        part = f"({self.part.written()})" if isinstance(self.part, Not) else self.part.operand()
        return f"{written_column(self.column)}: {part}"

    def key(self) -> str:
        return f"({spelling_key(self.column)!r}:{self.part.key()})"

    def is_valid(self) -> bool:
        return not any(self.part.columns())

    def columns(self) -> Iterator[str]:
        yield self.column

    def units(self) -> Iterator[Any]:
        return iter(())

    def evaluate(self, batch: Batch) -> Outcome:
        return self.part.evaluate(self._inner(batch))

    def spans(self, batch: Batch) -> list[Span]:
        """Only a column that is part of the text has any."""
        cell = batch.columns.cells(self.column)[0]
        start = batch.source.copied()[0].find(cell)
        spans = self._inner(batch).spans_of(self.part) if start >= 0 else []
        return [(start + first, start + end) for first, end in spans]

    def _inner(self, batch: Batch) -> Batch:
        table = batch.columns
        if table.whole(self.column) is batch.source.texts and not batch.index.analyzer.ignored_lines:
            return Batch([self.part], batch.index, batch.start, batch.stop)
        # A cell such as "Urgent" is often a repeated line of the text.
        analyzer = replace(batch.index.analyzer, ignored_lines=frozenset())
        if len(table.rows) <= _FEW_DOCUMENTS:
            index = TextIndex.build(table.cells(self.column), analyzer)
        else:
            whole = table.derived(self.column, analyzer, lambda cells: TextIndex.build(cells[:], analyzer))
            index = whole.take(table.rows)
        return Batch([self.part], index, 0, len(index))


@dataclass(frozen=True)
class Regex(Leaf, Placeless):
    """By RE2, which takes time in proportion to the text, whatever the pattern."""

    tag = "regex"
    pattern: str
    ignores_case: bool

    def written(self) -> str:
        return f"/{self.pattern}/{'i' if self.ignores_case else ''}"

    key = written

    def literals(self) -> Iterator[str]:
        yield re.sub(r"\\[pPx]\{.*?\}|\\.|\[.*?\]|\{.*?\}|\(\?\w*", " ", self.pattern)

    def fault(self) -> str:
        """Why RE2 refuses it, if it does."""
        try:
            _compiled(self.pattern, self.ignores_case)
        except re2.error as error:
            return error.args[0].decode(errors="replace").replace("(?m)", "")
        return ""

    def is_valid(self) -> bool:
        return not self.fault()

    def evaluate(self, batch: Batch) -> Outcome:
        holds = batch.source.passing(self, self._found_in)
        return holds, np.zeros(len(holds), np.int64)

    def spans(self, batch: Batch) -> list[Span]:
        text = batch.source.copied()[0]
        found = _compiled(self.pattern, self.ignores_case).finditer(_encoded(text).decode())
        dropped = [each.start() - count for count, each in enumerate(re.finditer("\r\n", text))]
        return [
            (start + bisect_left(dropped, start), end + bisect_left(dropped, end))
            for start, end in (each.span() for each in islice(found, _MAX_SPANS))
            if end > start
        ]

    def _found_in(self, texts: list[str]) -> Sequence[bool]:
        search = _compiled(self.pattern, self.ignores_case).search
        # A call costs more than a short text does, so texts are first tried together, unless the pattern
        # can tell the ends of a text from those of a line.
        together = not re.search(r"\\[Az]|\(\?\w*-", self.pattern)
        found: list[bool] = []
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            some = texts[start : start + _TEXTS_AT_ONCE]
            possible = not together or any(found[-_TEXTS_AT_ONCE:]) or search(_encoded("\n".join(some)))
            found += [bool(possible and search(_encoded(text))) for text in some]
        return found


def _encoded(text: str) -> bytes:
    """RE2's $ does not know Windows' line ends."""
    return (text.replace("\r\n", "\n") if "\r" in text else text).encode(errors="replace")


@lru_cache(maxsize=256)
def _compiled(pattern: str, ignores_case: bool) -> Any:
    options = re2.Options()
    options.log_errors, options.never_capture, options.case_sensitive = False, True, not ignores_case
    return re2.compile(_encoded(f"(?m){pattern}"), options)
