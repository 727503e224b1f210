"""New documents with their answers, held in memory so that a person can read and correct them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from baca_gui.access import Access, limited_to
from baca_gui.corpus.cells import cell_texts
from baca_gui.corpus.column_table import ColumnTable, check_columns
from baca_gui.corpus.corpus import Corpus
from baca_gui.corpus.labels import Labels
from baca_gui.corpus.reading import ReadOptions, open_batches
from baca_gui.corpus.reading.columns import text_lengths
from baca_gui.errors import BacaError
from baca_gui.progress import SILENT, Progress
from baca_gui.rules.model import Model
from baca_gui.serving.classifying import Answer, Answers, Outcome, answered, answers_for, write_answers

MAX_DOCUMENTS = 500_000
MAX_CHARACTERS = 1_000_000_000
CORRECTED = "corrected by hand"
_CHUNK = 10_000


class TooLargeToHold(BacaError):
    """The file is too large to keep in memory. `classify_file` can still stream it."""


@dataclass(frozen=True, eq=False)
class Classified:
    source: Path
    options: ReadOptions | None
    model: Model
    values: dict[str, list[Any]]
    """Every column of the file, with the types that the file gave its cells."""
    types: Any
    text_columns: tuple[str, ...]
    texts: list[str]
    carried: dict[str, list[str]]
    """The columns other than the text's, as text."""
    answers: list[Answer]
    notices: list[str]
    access: Access
    text_lengths: dict[str, list[int]] = field(default_factory=dict)
    """As in `Corpus`."""

    @cached_property
    def columns(self) -> ColumnTable:
        corpus = Corpus("", self.texts, [], self.carried, self.text_columns, text_lengths=self.text_lengths)
        return ColumnTable(corpus.cells, len(self.texts))

    @classmethod
    def of(
        cls,
        model: Model,
        source: Path,
        options: ReadOptions | None = None,
        trained_on: Sequence[str] = (),
        progress: Progress = SILENT,
    ) -> "Classified":
        with open_batches(source, options, trained_on, progress.quiet()) as batches:
            values: dict[str, list[Any]] = {name: [] for name in batches.columns}
            carried: dict[str, list[str]] = {name: [] for name in values if name not in batches.text_columns}
            texts: list[str] = []
            answers: list[Answer] = []
            lengths: dict[str, list[int]] = {}
            characters = 0
            for batch, more in answered(model, batches, progress):
                for place, name in enumerate(batches.columns):
                    cells = [row[place] for row in batch.rows]
                    values[name] += cells
                    if name in carried:
                        carried[name] += cell_texts(cells)
                    characters += sum(len(cell) if type(cell) is str else 8 for cell in cells)
                texts += batch.texts
                for name, own in text_lengths(batch.text_parts, batches.text_columns).items():
                    lengths.setdefault(name, []).extend(own)
                answers += more.rows()
                if len(texts) > MAX_DOCUMENTS or characters > MAX_CHARACTERS:
                    raise TooLargeToHold(
                        f"{source.name} has more than {MAX_DOCUMENTS:,} documents or "
                        f"{MAX_CHARACTERS // 10**9} GB of text, too much to show: "
                        "classify it straight to a file."
                    )
            read = batches.types, batches.text_columns, texts, carried
            return cls(
                source, options, model, values, *read, answers, batches.notices(), Access.of(source), lengths
            )

    def again(self, model: Model, progress: Progress = SILENT) -> "Classified":
        """The same rows, whatever has become of the file, so that corrections stay with their documents."""
        check_columns(model.rules.columns, self.columns.names, self.source.name)
        answers: list[Answer] = []
        for start in range(0, len(self.texts), _CHUNK):
            progress.report("Classifying", start / len(self.texts))
            part = slice(start, start + _CHUNK)
            answers += answers_for(model, self.texts[part], progress.quiet(), self.columns.take(part))
        return replace(self, model=model, answers=answers)

    def corrected(self, corrections: Mapping[int, Labels]) -> list[Answer]:
        answers = list(self.answers)
        for row, labels in corrections.items():
            answers[row] = Answer(labels, None, CORRECTED)
        return answers

    def write(self, target: Path, corrections: Mapping[int, Labels], progress: Progress = SILENT) -> Outcome:
        answers = self.corrected(corrections)

        def pieces() -> Iterator[tuple[list[list[Any]], Answers]]:
            for start in range(0, len(answers), _CHUNK):
                progress.report(f"Writing {target.name}", start / len(answers))
                part = slice(start, start + _CHUNK)
                theirs = Answers._make(zip(*answers[part], strict=True))
                yield [cells[part] for cells in self.values.values()], theirs

        multi_label = self.model.multi_label or any(len(labels) > 1 for labels in corrections.values())
        with limited_to(self.access):
            return write_answers(
                self.source, target, list(self.values), pieces(), multi_label, self.types, progress
            )
