"""`baca next`"""

from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from baca_gui.cli.encoder import install_encoder
from baca_gui.cli.outputs import work_in
from baca_gui.cli.terminal import notify, progress_bar, read_options
from baca_gui.corpus.corpus import Corpus
from baca_gui.corpus.origins import CHOSEN_BY, QUEUE_CELL
from baca_gui.corpus.reading import read_corpus, read_table
from baca_gui.corpus.writing import write_table
from baca_gui.errors import BacaError
from baca_gui.files import same_file
from baca_gui.learning.unlabelled.encoder_files import usable_encoder
from baca_gui.progress import Progress
from baca_gui.project import jobs, storage
from baca_gui.project.screening import judging
from baca_gui.project.state import Due, State
from baca_gui.project.unlabelled import next_rows
from baca_gui.settings import SETTINGS, Settings
from baca_gui.wording import counted


def run(options: Namespace) -> None:
    if options.count < 1:
        raise BacaError("Ask for at least one document with -n.")
    if same_file(options.output, options.corpus):
        raise BacaError(f"{options.output} would lose its documents: choose another name.")
    with progress_bar() as progress:
        install_encoder(options, progress)
        state = _project(options, progress)
        corpus, settings = state.corpus, state.settings
        if () not in corpus.labels:
            raise BacaError("Every document has a label already: give a file in which some have none.")
        _check_output(options, corpus.label_column or "label")
        if judging.is_screening(state) and judging.can_rank(state):
            ranking = judging.rank(state, progress=progress)
            rows = ranking.order(judging.unread(state))[: options.count].tolist()
        else:
            rows = next_rows(state, options.count, progress=progress).tolist()
        notices = write_table(options.output, _columns(corpus, rows), progress)
    notify([*corpus.report.sentences()[1:], *usable_encoder(settings.encoder, state.analyzer.language)[1]])
    notify(notices)
    print(f"Wrote the {counted(len(rows), 'document')} most worth labelling to {options.output}.")


def _project(options: Namespace, progress: Progress) -> State:
    chosen = {name: value for name in SETTINGS if (value := getattr(options, name, None)) is not None}
    if options.corpus.suffix.lower() != ".baca":
        corpus = read_corpus(options.corpus, read_options(options), progress)
        state = jobs.start(corpus, Settings(**chosen), progress)
        # No figure is given, so every label may guide the choice.
        return replace(state, dataset=state.dataset.as_finished(True))
    state = replace(storage.load_project(options.corpus, progress), working=None, twin=None, due=Due.NOTHING)
    return jobs.change_settings(state, state.settings.changed(**chosen), progress).state


def _columns(corpus: Corpus, rows: Sequence[int]) -> dict[str, list[Any]]:
    """The document's number from 1, an empty label, its text, the file's other columns, and `chosen_by`."""
    text = corpus.text_columns[0] if len(corpus.text_columns) == 1 else "text"
    own: dict[str, list[Any]] = {corpus.label_column or "label": [""] * len(rows)}
    own[text] = [corpus.texts[row] for row in rows]
    others = {name: [cells[row] for row in rows] for name, cells in corpus.columns.items() if name not in own}
    number = "document"
    while number in own or number in others:
        number += "_number"
    return {number: [row + 1 for row in rows]} | own | others | {CHOSEN_BY: [QUEUE_CELL] * len(rows)}


def _check_output(options: Namespace, label_column: str) -> None:
    """An earlier queue is replaced, unless somebody has begun to label it."""
    if options.force or not options.output.is_file():
        return
    work = ""
    with suppress(BacaError, OSError):
        if not (work := work_in(options.output, None)):
            table = read_table(options.output)
            places = [place for place, name in enumerate(table.header) if name == label_column]
            work = "labels" if any(row[place] for row in table.rows for place in places) else ""
    if work:
        raise BacaError(
            f"{options.output} holds {work} that would be lost: choose another name, or add --force."
        )
