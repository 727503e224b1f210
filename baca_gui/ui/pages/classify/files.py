"""Asking for the files that Classify reads and writes, and running the model over one."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from baca_gui.corpus.reading import READABLE_SUFFIXES, AmbiguousInput, ReadOptions
from baca_gui.corpus.reading.formats import corpus_name
from baca_gui.errors import BacaError
from baca_gui.evaluation.drift.report import compare
from baca_gui.evaluation.drift.sampling import Sample
from baca_gui.progress import Progress
from baca_gui.project.drift import profile_of
from baca_gui.rules.model import Model
from baca_gui.serving.classified import TooLargeToHold
from baca_gui.serving.classifying import Outcome, classify_file
from baca_gui.ui.core.page import Page
from baca_gui.ui.files.import_dialog import ask_import_options
from baca_gui.ui.widgets import dialogs
from baca_gui.wording import counted, without_flags

STRAIGHT = "Classify straight to a file…"
_FORMATS = dialogs.TABLE_FORMATS | {".parquet": "Parquet", ".ris": "RIS, for reference managers"}

Result = TypeVar("Result")


def ask_for_source(page: Page) -> Path | None:
    return dialogs.open_path(page, "Choose documents to classify", {"Documents": READABLE_SUFFIXES})


def ask_for_target(page: Page, source: Path) -> Path | None:
    return dialogs.save_path(
        page, "Save the classified documents", f"{corpus_name(source)} classified", _FORMATS
    )


def run_over(
    page: Page,
    lane: str,
    source: Path,
    options: ReadOptions | None,
    job: Callable[[Model, ReadOptions | None, Sequence[str], Progress], Result],
    done: Callable[[Result], object],
) -> None:
    """`job(model, options, trained_on, progress)` runs on the worker, and again after an ambiguity."""
    session = page.session

    def failed(error: BacaError) -> None:
        if isinstance(error, AmbiguousInput):
            if choice := ask_import_options(page, session, source, labelled=False, problem=error):
                run_over(page, lane, source, choice.options, job, done)
        elif not isinstance(error, TooLargeToHold):
            dialogs.tell(page, without_flags(str(error)), "Not classified")
        elif dialogs.confirm(page, "Too large to show", str(error), STRAIGHT):
            classify_straight(page, source, options)

    def start(model: Model) -> None:
        trained_on = session.state.corpus.text_columns
        stage = f"Reading {source.name}"
        session.worker.start(
            lane, lambda progress: job(model, options, trained_on, progress), done, stage, failed
        )

    session.with_model(start)


def classify_straight(page: Page, source: Path, options: ReadOptions | None = None) -> None:
    target = ask_for_target(page, source)
    if target is None:
        return

    def start(_: Model) -> None:
        state = page.session.state

        def job(model: Model, how: ReadOptions | None, trained_on: Sequence[str], progress: Progress) -> str:
            outcome = classify_file(model, source, target, how, trained_on, progress)
            sample, _ = Sample.read(model, source, how, trained_on, progress)
            report = compare(model, profile_of(state, progress, model), sample, progress)
            changes = [*report.warnings, *report.notices] if report.warnings else []
            return "\n\n".join(filter(None, [*written(outcome, target), " ".join(changes)]))

        run_over(
            page,
            f"export {target}",
            source,
            options,
            job,
            lambda said: dialogs.tell(page, said, "Classified"),
        )

    page.session.with_model(start)


def written(outcome: Outcome, target: Path) -> list[str]:
    """What was written, and then any notices."""
    without = f", {outcome.no_label:,} of them with no label," if outcome.no_label else ""
    wrote = f"Wrote {counted(outcome.documents, 'document')}{without} to {target.name}."
    return [wrote, *map(without_flags, outcome.notices)]
