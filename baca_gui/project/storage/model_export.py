"""Writing a project's model alone, for sharing."""

from functools import partial
from pathlib import Path

from baca_gui.model_file.archive import FilePath, writing
from baca_gui.model_file.models import write_model
from baca_gui.model_file.profile import write_profile
from baca_gui.model_file.summary import Summary
from baca_gui.progress import SILENT, Progress
from baca_gui.project import jobs
from baca_gui.project.drift import shareable_profile
from baca_gui.project.state import State
from baca_gui.project.storage.project_file import Stamp, refuse_if_changed


def save_model(state: State, path: FilePath, progress: Progress = SILENT, stamp: Stamp | None = None) -> None:
    """Writes the model that the table shows and its profile, and none of the documents.

    `stamp` is as for projects.
    """
    state = jobs.refit(state, progress)
    model, corpus, profile = state.calibrated, state.corpus, shareable_profile(state, progress)
    # The model needs no encoder, and a folder's name may hold the user's.
    settings = state.settings.changed(encoder="")
    progress.report("Saving the model")
    check = partial(refuse_if_changed, Path(path).resolve(), stamp)
    with writing(path, "model", progress, check, access=corpus.access) as writer:
        Summary(settings, corpus.text_columns, corpus.label_column, {"final": "final"}).write(writer)
        write_model(writer, "final", model)
        write_profile(writer, profile)
