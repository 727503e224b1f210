"""The `.baca` file: a whole project, or a model alone for sharing."""

from baca_gui.model_file.archive import SUFFIX, VERSION
from baca_gui.project.storage.model_export import save_model
from baca_gui.project.storage.overwriting import edited_rules_lost, is_model_file, stamp_of
from baca_gui.project.storage.project_file import (
    FileChanged,
    Stamp,
    holds_work,
    load_dataset,
    load_project,
    open_project,
    save_project,
)

__all__ = [
    "SUFFIX",
    "VERSION",
    "FileChanged",
    "Stamp",
    "edited_rules_lost",
    "holds_work",
    "is_model_file",
    "load_dataset",
    "load_project",
    "open_project",
    "save_model",
    "save_project",
    "stamp_of",
]
