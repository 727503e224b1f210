"""Reading any sheet of words and categories, and telling how it is laid out."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from baca_gui.corpus.labels import spelling_key
from baca_gui.corpus.reading import PlainTable
from baca_gui.corpus.reading.names import is_unnamed
from baca_gui.project.dictionaries.formats import Entry
from baca_gui.serving.rule_cells import number_in

# Choices that are no column. No header is read with a line break in it.
EVERY_COLUMN, TICKED_COLUMNS = "\nevery", "\nticked"
_WORDS = re.compile(r"(dic ?|key ?|search )?(words?|terms?|phrases?|entry|entries|tokens?|patterns?|lemmas?)")
_CATEGORIES = re.compile(
    r"categor(y|ies)|class|label|topic|theme|code|key|sentiment|emotion|group|queue|list"
)
_DOCUMENTS = re.compile(r"text|body|message|content|abstract|document|sentence")
_WEIGHTS = re.compile(r"weight|score|value|association|valence")
_UNTICKED = ("", "0", "false", "no", "n")
_TICKED = ("x", "true", "yes", "y", "✓")


class SheetLayout(NamedTuple):
    """The columns of a sheet, by name."""

    words: str
    """Or `EVERY_COLUMN`: each column holds the words of the category that heads it."""
    category: str = ""
    """Or `TICKED_COLUMNS`: a mark in a category's column. With none, the file's name is the category."""
    weight: str = ""
    header: bool = True


def holds_documents(table: PlainTable) -> bool:
    names = list(map(spelling_key, table.header))
    return any(map(_DOCUMENTS.fullmatch, names)) and not any(map(_WORDS.fullmatch, names))


def detected_layout(table: PlainTable) -> SheetLayout:
    """By the columns' names where they tell, or else by their cells."""
    cells = {name: [row[at].strip() for row in table.rows] for at, name in enumerate(table.header)}
    words, category, weight = (
        next((name for name in cells if known.fullmatch(spelling_key(name))), "")
        for known in (_WORDS, _CATEGORIES, _WEIGHTS)
    )
    marks = [name for name in cells if _are_marks(cells[name]) and name not in (words, category)]
    texts = [name for name in cells if name not in marks]
    named = bool(words or category or weight)
    if len(cells) == 1:
        return SheetLayout(table.header[0], header=named)
    # With the first row, which may be no header.
    filled = {name: list(filter(None, [_as_cell(name), *cells[name]])) for name in texts}
    repeating = [name for name in texts if len(set(filled[name])) < len(filled[name])]
    # Two columns are a word and its category, or else the words of two categories.
    is_long = any(len(set(filled[name][1:])) <= 0.7 * len(filled[name]) for name in repeating)
    if not named and not marks and len(texts) > 1 and (len(texts) > 2 or not is_long):
        return SheetLayout(EVERY_COLUMN)
    by_variety = sorted(texts, key=lambda name: -len(set(cells[name])))
    words = words or next((name for name in by_variety if name != category), table.header[0])
    category = category or next((name for name in repeating if name != words), "")
    numbers = [name for name in marks if number_in(name) is not None]
    header = named or not (numbers or _as_cell(category) in filter(None, cells.get(category, ())))
    if marks and header and not (category or weight):
        return SheetLayout(words, TICKED_COLUMNS)
    return SheetLayout(words, category, weight or next(iter(numbers), ""), header)


def _as_cell(name: str) -> str:
    """What stood there before the reader named an empty cell, or numbered a repeated one."""
    return "" if is_unnamed(name) else re.sub(r" \(\d+\)$", "", name)


def _are_marks(cells: Sequence[str]) -> bool:
    marks = {cell.lower() for cell in cells}.difference(_TICKED, _UNTICKED)
    return all(number_in(cell) is not None for cell in marks)


def sheet_entries(table: PlainTable, layout: SheetLayout, name: str) -> Iterator[Entry]:
    """`name` is the category of words that have none."""
    rows = list(zip(table.numbers, table.rows, strict=True))
    if not layout.header:
        rows.insert(0, (1, list(map(_as_cell, table.header))))
    ticking = [
        title
        for at, title in enumerate(table.header if layout.category == TICKED_COLUMNS else ())
        if title not in (layout.words, layout.weight) and _are_marks([row[at].strip() for row in table.rows])
    ]
    for place, values in rows:
        cells = dict(zip(table.header, map(str.strip, values), strict=True))
        if layout.words == EVERY_COLUMN:
            for title, cell in cells.items():
                yield from (Entry(place, word, (title,)) for word in _several(cell, ",;،、\n"))
            continue
        if layout.category == TICKED_COLUMNS:
            categories = [title for title in ticking if _is_ticked(cells[title])]
        else:
            categories = _several(cells[layout.category], ";|\n") if layout.category else [name]
        weight = number_in(cells[layout.weight]) if cells.get(layout.weight) else None
        for word in _several(cells[layout.words], ",;،、\n"):
            if weight is None and cells.get(layout.weight):
                yield Entry(place, word, error="Its weight is not a number: write one, or leave it empty.")
            elif not categories and layout.category != TICKED_COLUMNS:
                yield Entry(place, word, error="It has no category: fill one in.")
            elif weight != 0:
                yield from (Entry(place, word, (each,), weight) for each in categories)


def _is_ticked(cell: str) -> bool:
    return cell.lower() in _TICKED or (number_in(cell) or 0) > 0


def _several(cell: str, separators: str) -> list[str]:
    return list(filter(None, map(str.strip, re.split(f"[{separators}]", cell))))
