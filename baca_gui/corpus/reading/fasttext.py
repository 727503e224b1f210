"""fastText's lines, in which each label is a word that begins with `__label__`."""

import re
from collections.abc import Iterator
from dataclasses import replace

from baca_gui.corpus.reading.streams import TextFile
from baca_gui.corpus.reading.table import Request, Row, SourceTable

_LABEL = re.compile(r"(?<!\S)__label__(\S+?),?(?!\S)(?: ,(?!\S))?\s*")


def is_fasttext(start: str, declared: bool) -> bool:
    lines = [line for line in start.splitlines() if line.strip()][:50]
    if declared:
        return bool(lines and re.match(r"__label__[^\s,;|]+ ", lines[0]))
    # Unless it is a table with a header.
    marked = [bool(_LABEL.search(line)) for line in lines]
    return any(marked) and 2 * sum(marked) >= len(lines) and (marked[0] or "\t" not in lines[0])


def open_fasttext(request: Request, file: TextFile) -> SourceTable:
    def rows() -> Iterator[Row]:
        for number, line in enumerate(file.lines(), 1):
            if line.strip():
                yield number, [_LABEL.sub("", line).strip(), _LABEL.findall(line)]

    options = replace(request.options, text_columns=request.options.text_columns or ("text",))
    return SourceTable(file.name, ["text", "label"], rows(), options, lambda _: file.fraction(), unit="line")
