"""The model of a saved file. The project's code is imported only if the file still needs a refit."""

from baca_gui.model_file.archive import FilePath
from baca_gui.model_file.loading import ModelFile, read_model_file
from baca_gui.progress import SILENT, Progress
from baca_gui.rules.model import Model


def load_model_file(path: FilePath, progress: Progress = SILENT) -> ModelFile:
    def refitted() -> Model | None:
        from baca_gui.project.jobs import refit
        from baca_gui.project.storage import load_project

        state = refit(load_project(path, progress), progress)
        return state.working and state.calibrated

    return read_model_file(path, refitted, progress)
