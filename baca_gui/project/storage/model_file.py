"""The final model: written alone for sharing, and read from either kind of file."""

from pathlib import Path
from typing import NamedTuple

from baca_gui.errors import BacaError
from baca_gui.progress import SILENT, Progress
from baca_gui.project import jobs
from baca_gui.project.state import State
from baca_gui.project.storage.archive import FilePath, reading, writing
from baca_gui.project.storage.models import read_model, write_model
from baca_gui.project.storage.project_file import load_project, warn
from baca_gui.project.storage.summary import Summary
from baca_gui.rules.model import Model
from baca_gui.settings import Settings


class ModelFile(NamedTuple):
    model: Model
    settings: Settings
    text_columns: tuple[str, ...]
    label_column: str | None


def save_model(state: State, path: FilePath, progress: Progress = SILENT) -> None:
    """Writes the final model, refitted first if it is stale, and none of the documents."""
    model, corpus = _final(state, progress), state.corpus
    progress.report("Saving the model")
    with writing(path, "model", progress, access=corpus.access) as writer:
        Summary(state.settings, corpus.text_columns, corpus.label_column, {"final": "final"}).write(writer)
        write_model(writer, "final", model)


def load_model_file(path: FilePath, progress: Progress = SILENT) -> ModelFile:
    """Reads no document, unless the file is a project whose final model is stale and must be refitted."""
    with reading(path, progress) as reader:
        summary = Summary.read(reader)
        model = stored = read_model(reader, summary.models["final"]) if "final" in summary.models else None
    if model is None:
        state = load_project(path, progress)
        if state.working is None and not state.pending:
            raise BacaError(f"{path} has no rules yet: open it in the window, press Train and save it.")
        model = _final(state, progress)
    warn(reader.stems.notices(Path(path).name) if stored else ())
    return ModelFile(model, summary.settings, summary.text_columns, summary.label_column)


def _final(state: State, progress: Progress) -> Model:
    model = jobs.finish(state, progress).final
    assert model is not None
    return model
