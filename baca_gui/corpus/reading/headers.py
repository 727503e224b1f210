"""Headers that are not one full row: those of survey tools and Orange, and R's."""

import re

from baca_gui.corpus.reading.names import is_usual_name
from baca_gui.corpus.reading.options import ReadOptions
from baca_gui.corpus.reading.profiles import is_code

# All set by judgement.
_MAX_FURTHER_ROWS = 3
_MIN_ROWS_BELOW = 2
_TYPE_OR_ROLE = re.compile(
    r"(?i)((string|str|text|char|character|varchar(\(\d+\))?|object|discrete|continuous|nominal|ordinal|factor"
    r"|categorical|category|numeric|number|integer|int(32|64)?|float(32|64)?|double|bool|boolean|date|time|datetime"
    r"|class|meta|ignore|weight|feature|target|(open-ended )?response|\w+=\w+|<\w+>|[cdsmit])( |$))+"
)


def lacks_corner(rows: dict[int, list[str]], options: ReadOptions) -> bool:
    """Whether each row begins with its own name, for which the header has no cell."""
    if options.header_row == 0 or not rows:
        return False
    number = options.header_row or min(rows)
    header, below = rows.get(number, []), [cells for other, cells in rows.items() if other > number]
    if not (header and below and all(header)) or any(len(cells) != len(header) + 1 for cells in below):
        return False
    if any(is_code(cell) or len(cell) > 40 for cell in header) or not any(cells[-1] for cells in below):
        return False
    # A line such as "Queue,all" may stand above the real header.
    if sum(map(is_usual_name, below[0])) > 1:
        return False
    names = {cells[0] for cells in below}
    # One cell above two columns is more often a title, and a text with a comma is no row name.
    plain = len(header) > 1 and not any(" " in name for name in names) and len(set(map(is_code, names))) == 1
    return len(names) == len(below) and (plain or all(map(is_code, names)))


def last_header_row(rows: dict[int, list[str]], header_row: int) -> int:
    """Rows of questions, types or units may follow the one that names the columns."""
    header = rows[header_row]
    following = [number for number in rows if number > header_row]
    for count in range(min(_MAX_FURTHER_ROWS, len(following) - _MIN_ROWS_BELOW), 0, -1):
        number = following[count - 1]
        below = [rows[other] for other in following[count:]]
        if number <= header_row + _MAX_FURTHER_ROWS and _describes_columns(rows[number], header, below):
            return number
    return header_row


def _describes_columns(row: list[str], header: list[str], below: list[list[str]]) -> bool:
    if len(header) < 2 or row[1:] == header[1:]:
        return False
    columns = [
        [cells[place] if place < len(cells) else "" for cells in below] for place in range(len(header))
    ]
    row = row + [""] * (len(header) - len(row))
    filled = [(cell, column) for cell, column in zip(row, columns, strict=False) if cell]
    # A document shares its class, its status or the like with others.
    if any(cell in column for cell, column in filled):
        return False
    types = sum(bool(len(cell) < 60 and _TYPE_OR_ROLE.fullmatch(cell)) for cell, _ in filled)
    if types == len(filled) and (types > 1 or row.count("class") + row.count("meta")):
        return True
    if len(filled) > 1 and all(cell[0] == "{" and column[0][:1] != "{" for cell, column in filled):
        return True
    signs = max(types - 1, 0)
    for cell, name, column in zip(row, header, columns, strict=False):
        values = list(filter(None, column))
        if len(values) >= _MIN_ROWS_BELOW and all(map(is_code, values)):
            # Words above a column of numbers or dates, or a gap there beside the name of a type.
            words = not is_code(cell) and cell.lower() not in ("n/a", "na", "nan", "none", "null", "unknown")
            if words if cell else (len(values) == len(column) and types > 0):
                signs += 2
        if cell and (_letters(cell) == _letters(name) or is_usual_name(cell)):
            signs += 2
        # A question above a column of a few short answers.
        if values and len(set(values)) <= len(values) / 2 and (longest := max(map(len, values))) < len(cell):
            asks = cell.endswith(("?", ":")) and not any(value.endswith(("?", ":")) for value in values)
            wordy = len(cell) > 2 * longest and cell.count(" ") > 1
            signs += 4 if asks else 2 if wordy else 0
    return signs >= 4 or (signs >= 2 and types > 1)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text[:100]).casefold() or text
