"""`baca suspects`"""

from argparse import Namespace
from contextlib import suppress
from typing import Any

from baca_gui.cli.terminal import notify, progress_bar, read_options
from baca_gui.corpus.corpus import Corpus
from baca_gui.corpus.examples import Examples
from baca_gui.corpus.index import TextIndex
from baca_gui.corpus.reading import read_corpus, read_table
from baca_gui.corpus.writing import write_table
from baca_gui.errors import BacaError
from baca_gui.evaluation.suspects import Suspects, find_suspects
from baca_gui.files import same_file
from baca_gui.progress import Progress
from baca_gui.project.editing.suspect_labels import suspect_table, suspects_of, unchecked
from baca_gui.project.storage import load_project
from baca_gui.settings import Settings
from baca_gui.text.analyzer import Analyzer
from baca_gui.wording import counted

_MEASURE_ELSEWHERE = (
    "Correcting only the labels that a model disagrees with flatters any accuracy measured on them: "
    "measure on other documents, or open the corpus in the window, which sets some aside."
)


def run(options: Namespace) -> None:
    if same_file(options.output, options.corpus):
        raise BacaError(
            f"The list would overwrite {options.output}, which it is made from: choose another name."
        )
    with progress_bar() as progress:
        corpus, found, notices = _found(options, progress)
        table = suspect_table(corpus, found)
        if options.output.is_file() and not (options.force or _is_earlier_list(options, corpus, table)):
            raise BacaError(
                f"{options.output} may hold work that would be lost: choose another name, or add --force."
            )
        notices += write_table(options.output, table, progress)
    notify(filter(None, notices))
    print(
        f"Wrote {counted(len(found), 'suspect label')} to {options.output}, the likeliest first. "
        f"About {found.scores.sum():,.0f} of them look wrong."
    )


def _found(options: Namespace, progress: Progress) -> tuple[Corpus, Suspects, list[str]]:
    if options.corpus.suffix.lower() == ".baca":
        state = load_project(options.corpus, progress)
        result = suspects_of(state, progress)
        return state.corpus, unchecked(state, result.listed), [result.scoring_notice]
    corpus = read_corpus(options.corpus, read_options(options), progress)
    index = TextIndex.build(corpus.texts, Analyzer.for_texts(corpus.texts, Settings()), progress)
    found = find_suspects(Examples.of(index, corpus.labels), progress=progress)
    return corpus, found, [*corpus.report.sentences()[1:], _MEASURE_ELSEWHERE if found else ""]


def _is_earlier_list(options: Namespace, corpus: Corpus, table: dict[str, list[Any]]) -> bool:
    """One in which nobody has added a column or changed a label."""
    with suppress(BacaError, OSError, ValueError, IndexError):
        earlier = read_table(options.output)
        return earlier.header == list(table) and all(
            "; ".join(corpus.labels[int(number) - 1]) == label for number, label, *_ in earlier.rows
        )
    return not options.output.stat().st_size
