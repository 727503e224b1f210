"""What replacing a `.baca` file would lose."""

from contextlib import suppress
from pathlib import Path

from baca_gui.errors import BacaError
from baca_gui.model_file.archive import FilePath, reading
from baca_gui.model_file.models import read_model
from baca_gui.model_file.summary import Summary
from baca_gui.progress import SILENT
from baca_gui.project.storage.project_file import Stamp
from baca_gui.rules.rule_set import EXPERTS, INACTIVE, Flag, RuleSet


def is_model_file(path: FilePath) -> bool:
    with suppress(BacaError), reading(path, SILENT) as reader:
        return reader.kind == "model"
    return False


def stamp_of(path: FilePath) -> Stamp:
    """A stamp of the file as it is now. A save that is given it refuses to overwrite later changes."""
    target = Path(path).resolve()
    with suppress(BacaError), reading(path, SILENT) as reader:
        return Stamp(target, reader.digest)
    return Stamp(target, "")


def edited_rules_lost(path: FilePath, new: RuleSet) -> int:
    """How many written or edited rules of this model file are missing from `new`, or differ there."""
    with reading(path, SILENT) as reader:
        old = read_model(reader, Summary.read(reader).models["final"]).rules
    old = old.take(old.has(EXPERTS | INACTIVE))
    rows = new.rows_of(old.ids)
    old, new, missing = old.take(rows >= 0), new.take(rows[rows >= 0]), int((rows < 0).sum())
    retyped = old.has(Flag.FIXED) & (old.weight != new.weight)
    return missing + int(((old.flags != new.flags) | (old.notes != new.notes) | retyped).sum())
