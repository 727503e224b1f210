"""The documents that an import report speaks of, as they stand now."""

from typing import NamedTuple, cast

from baca_gui.corpus.corpus import Corpus
from baca_gui.corpus.report import ImportReport
from baca_gui.progress import SILENT, Progress


class DocumentProblem(NamedTuple):
    what: str
    documents: int
    rows: list[int]
    """Corpus rows. Copies come with the documents that they repeat, so that they can be compared."""
    are_copies: bool = False


def find_problems(corpus: Corpus, progress: Progress = SILENT) -> list[DocumentProblem]:
    """The stored report numbers rows as the file did, and knows nothing of labels changed since."""
    report = ImportReport.of(corpus.texts, corpus.labels, range(len(corpus)), progress)
    unlabelled, empty, duplicated, conflicting = cast(
        list[list[int]], [report.unlabelled, report.empty, report.duplicated, report.conflicting]
    )

    def copies(what: str, rows: list[int]) -> DocumentProblem:
        texts = {corpus.texts[row].strip() for row in rows}
        alike = [row for row, text in enumerate(corpus.texts) if text.strip() in texts] if rows else []
        return DocumentProblem(what, len(rows), alike, are_copies=True)

    return [
        DocumentProblem("No label", len(unlabelled), unlabelled),
        DocumentProblem("No text", len(empty), empty),
        copies("Same text as an earlier document", duplicated),
        copies("Same text, but another label", conflicting),
    ]
