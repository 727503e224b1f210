"""The model: written alone for sharing, and read from either kind of file."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from baca_gui.errors import BacaError
from baca_gui.model_file.archive import FilePath, reading, writing
from baca_gui.model_file.models import read_model, write_model
from baca_gui.model_file.summary import Summary
from baca_gui.progress import SILENT, Progress
from baca_gui.project import jobs
from baca_gui.project.state import Due, State
from baca_gui.project.storage.project_file import Stamp, load_project, refuse_if_changed, warn
from baca_gui.rules.model import Model
from baca_gui.settings import Settings


class ModelFile(NamedTuple):
    model: Model
    settings: Settings
    text_columns: tuple[str, ...]
    label_column: str | None


def save_model(state: State, path: FilePath, progress: Progress = SILENT, stamp: Stamp | None = None) -> None:
    """Writes the model that the table shows, and none of the documents. `stamp` is as for projects."""
    model, corpus = jobs.refit(state, progress).model, state.corpus
    progress.report("Saving the model")
    check = partial(refuse_if_changed, Path(path).resolve(), stamp)
    with writing(path, "model", progress, check, access=corpus.access) as writer:
        Summary(state.settings, corpus.text_columns, corpus.label_column, {"final": "final"}).write(writer)
        write_model(writer, "final", model)


def load_model_file(path: FilePath, progress: Progress = SILENT) -> ModelFile:
    """Reads no document, unless the file is a project that was saved before its refit had ended."""
    with reading(path, progress) as reader:
        summary = Summary.read(reader)
        folder = summary.models.get("final", summary.models.get("working"))
        stale = Due.FIGURES if summary.settings.has_target else Due.WEIGHTS
        pending = reader.kind == "project" and Due[reader.json("project")["due"].upper()] >= stale
        model = read_model(reader, folder) if folder and not pending else None
    if pending:
        model = jobs.refit(load_project(path, progress), progress).working
    if model is None:
        raise BacaError(f"{path} has no rules yet: open it in the window, press Train and save it.")
    warn(() if pending else reader.stems.notices(Path(path).name))
    return ModelFile(model, summary.settings, summary.text_columns, summary.label_column)
