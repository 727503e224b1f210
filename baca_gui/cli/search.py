"""`baca search`"""

from argparse import Namespace
from dataclasses import replace

from baca_gui.cli.terminal import notify, print_json, progress_bar, read_options
from baca_gui.corpus.index import TextIndex
from baca_gui.corpus.reading import read_corpus
from baca_gui.progress import Progress
from baca_gui.rules.conditions import WordList
from baca_gui.rules.search import Search
from baca_gui.rules.syntax import parse
from baca_gui.settings import Settings
from baca_gui.text.analyzer import Analyzer
from baca_gui.wording import counted

_BEFORE, _WIDTH = 40, 120  # Characters of a document: before its first match, and in all.


def run(options: Namespace) -> None:
    with progress_bar() as progress:
        index, lists = _indexed(options, progress)
        search = Search(parse(options.rule, index.analyzer, index.columns, lists), index)
        rows = search.rows(progress)
    rule = search.condition.written()
    if options.json:
        numbers = (rows + 1).tolist()
        print_json(
            {"documents": numbers, "searched": len(index), "rule": rule, "language": index.analyzer.language}
        )
        return
    for row, found in zip(rows.tolist(), search.starts(rows), strict=True):
        start = max(0, found - _BEFORE)
        words = index.source.texts[row][start : start + 4 * _WIDTH].split()
        shown = "".join(filter(str.isprintable, " ".join(words)))[:_WIDTH]
        print(f"{row + 1}\t{'…' if start else ''}{shown}")
    notify([f"{rule} matches {len(rows):,} of {counted(len(index), 'document')}."])


def _indexed(options: Namespace, progress: Progress) -> tuple[TextIndex, tuple[WordList, ...]]:
    if options.corpus.suffix.lower() == ".baca":
        from baca_gui.project.storage import load_project

        state = load_project(options.corpus, progress)
        return state.dataset.index, state.edits.lists
    # A search needs no label, so no column is taken for one unless it is named.
    reading = read_options(options)
    corpus = read_corpus(options.corpus, replace(reading, label_column=reading.label_column or ""), progress)
    cells = dict(corpus.cells)
    if corpus.label_column:
        cells[corpus.label_column] = ["; ".join(labels) for labels in corpus.labels]
    analyzer = Analyzer.for_texts(corpus.texts, Settings(language=options.language))
    return TextIndex.build(corpus.texts, analyzer, progress, cells), ()
