"""One side of a comparison: a project as it stands, one of its versions, or a model file."""

from dataclasses import dataclass, replace
from pathlib import Path

from baca_gui.errors import BacaError
from baca_gui.model_file.archive import SUFFIX, FilePath, reading
from baca_gui.progress import SILENT, Progress
from baca_gui.project import jobs
from baca_gui.project.saved_model import load_model_file
from baca_gui.project.state import State
from baca_gui.project.storage import is_model_file, load_project
from baca_gui.project.versions.naming import snapshot_of, version_like
from baca_gui.project.versions.packing import unpack
from baca_gui.project.versions.snapshot import Snapshot
from baca_gui.project.versions.version import Version, find, read_versions
from baca_gui.rules.diff import fingerprint


@dataclass(frozen=True, eq=False)
class Side:
    title: str
    snapshot: Snapshot
    project: State | None = None
    """Whose model or version it is."""
    version: Version | None = None

    @classmethod
    def current(cls, state: State, title: str, progress: Progress = SILENT) -> "Side":
        """If it equals a version, it has that name and note."""
        snapshot = snapshot_of(state, progress)
        version = version_like(snapshot, state.versions, progress)
        return cls(version.name if version else title, snapshot, state, version)

    @classmethod
    def of_version(cls, state: State, name: str, progress: Progress = SILENT) -> "Side":
        version = find(state.versions, name)
        return cls(version.name, unpack(version, progress), state, version)

    def traced_to(self, state: State | None, progress: Progress = SILENT) -> "Side":
        """A model file that was exported from this project gets back what the project knows about it."""
        if self.project is not None or state is None:
            return self
        wanted = self.snapshot.fingerprint
        version = next((each for each in state.versions if each.fingerprint == wanted), None)
        if not (version or (state.working and fingerprint(state.model) == wanted)):
            return self
        source = unpack(version, progress) if version else Snapshot.of(state)
        own = self.snapshot
        settings = own.settings.changed(encoder=source.settings.encoder)
        return replace(self, snapshot=replace(source, model=own.model, settings=settings), project=state)


class SideFiles:
    """Opens each file once, however many of its versions are asked for."""

    def __init__(self) -> None:
        self._projects: dict[tuple[Path, int], State] = {}

    def side(self, path: Path, version: str | None, progress: Progress = SILENT) -> Side:
        if is_model_file(path):
            if version is not None:
                raise BacaError(f"{path} is a model, which holds no versions: name the project.")
            return Side(path.name, Snapshot(*load_model_file(path, progress)))
        key = path.resolve(), path.stat().st_mtime_ns if path.exists() else 0
        if key not in self._projects:
            self._projects[key] = jobs.refit(load_project(path, progress), progress)
        state = self._projects[key]
        if version is not None:
            side = Side.of_version(state, version, progress)
        elif state.working is None:
            raise BacaError(f"{path} has no rules yet: open it in the window, press Train and save it.")
        else:
            side = Side.current(state, path.name, progress)
        return replace(side, title=f"{side.title}, in {path.name}") if side.version else side


def file_and_version(text: str) -> tuple[Path, str | None]:
    """`P.baca@NAME` names a version, unless a file is called just that."""
    cut = text.lower().find(f"{SUFFIX}@")
    if cut < 0 or Path(text).is_file():
        return Path(text), None
    return Path(text[: cut + len(SUFFIX)]), text[cut + len(SUFFIX) + 1 :]


def versions_in(path: FilePath) -> tuple[Version, ...]:
    with reading(path, SILENT) as reader:
        return read_versions(reader)
