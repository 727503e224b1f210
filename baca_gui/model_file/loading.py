"""Reading the model of a model file or a project, and none of the documents."""

import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from baca_gui.access import Access
from baca_gui.errors import BacaError, BacaWarning
from baca_gui.model_file.archive import SUFFIX, FilePath, reading
from baca_gui.model_file.models import read_model
from baca_gui.model_file.summary import Summary
from baca_gui.progress import SILENT, Progress
from baca_gui.rules.model import Model
from baca_gui.settings import Settings


class ModelFile(NamedTuple):
    model: Model
    settings: Settings
    text_columns: tuple[str, ...]
    label_column: str | None


def read_model_file(
    path: FilePath, refitted: Callable[[], Model | None], progress: Progress = SILENT
) -> ModelFile:
    """`refitted` is called only for a project that was saved before its refit had ended."""
    with reading(path, progress) as reader:
        summary = Summary.read(reader)
        folder = summary.models.get("final", summary.models.get("working"))
        # Figures that are still due change the model only by the margins of a target precision.
        up_to_date = ("nothing",) if summary.settings.has_target else ("nothing", "figures")
        pending = reader.kind == "project" and reader.json("project")["due"] not in up_to_date
        model = read_model(reader, folder) if folder and not pending else None
    if pending:
        model = refitted()
    if model is None:
        raise BacaError(f"{path} has no rules yet: open it in the window, press Train and save it.")
    warn(() if pending else reader.stems.notices(Path(path).name))
    return ModelFile(model, summary.settings, summary.text_columns, summary.label_column)


def warn(notices: tuple[str, ...]) -> None:
    for notice in notices:
        warnings.warn(notice, BacaWarning, stacklevel=3)


def access_of(path: FilePath) -> Access:
    """Of any file or folder. A project or a model also knows how private its sources were."""
    if Path(path).suffix.lower() == SUFFIX:
        with suppress(BacaError), reading(path, SILENT) as reader:
            return reader.access
    return Access.of(path)
