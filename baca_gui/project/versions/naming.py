"""Naming, renaming and deleting versions. Each gives the project's new list of them."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from baca_gui.errors import BacaError
from baca_gui.progress import SILENT, Progress
from baca_gui.project import jobs
from baca_gui.project.state import State
from baca_gui.project.versions.changes import differs
from baca_gui.project.versions.packing import pack, unpack
from baca_gui.project.versions.snapshot import Labelling, Snapshot
from baca_gui.project.versions.version import Version, find, free_name
from baca_gui.rules.diff import fingerprint

MAX_NAME_LENGTH = 100
# Models whose sizes differ by less than this share mostly come from one training, or from two alike.
_ALIKE_SHARE = 0.03
_MAX_BASES_TRIED = 6


def named(state: State, name: str, note: str = "", progress: Progress = SILENT) -> tuple[Version, ...]:
    name = checked_name(name, state.versions)
    state = jobs.refit(state, progress)
    snapshot = snapshot_of(state, progress)
    progress.report("Keeping the version")
    size, finished = len(snapshot.model.rules), state.dataset.finished
    packed = pack(snapshot, _likely_bases(state.versions, size, finished), progress)
    version = Version(
        name, note.strip(), datetime.now().astimezone(), snapshot.fingerprint, size, finished, packed
    )
    return (*state.versions, version)


def renamed(versions: Sequence[Version], name: str, new_name: str, note: str | None) -> tuple[Version, ...]:
    """A note of None stays as it is."""
    old = find(versions, name)
    new_name = checked_name(new_name, without(versions, name))
    new = replace(old, name=new_name, note=old.note if note is None else note.strip())
    return tuple(new if each is old else each for each in versions)


def without(versions: Sequence[Version], name: str) -> tuple[Version, ...]:
    gone = find(versions, name)
    return tuple(each for each in versions if each is not gone)


def checked_name(name: str, others: Sequence[Version]) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise BacaError(
            f"A version needs a name of 1 to {MAX_NAME_LENGTH} characters: put the rest in its note."
        )
    if free_name(name, others) != name:
        raise BacaError(f'There is already a version "{name}": choose another name.')
    return name


def snapshot_of(state: State, progress: Progress) -> Snapshot:
    """A restored model has learnt only from the documents of its time."""
    snapshot = Snapshot.of(state)
    then, now = labelling_when_named(state, progress), snapshot.labelling
    if then is None or now is None:
        return snapshot
    return replace(snapshot, labelling=replace(now, learnt=then.learnt_among(now.checksums)))


def labelling_when_named(state: State, progress: Progress) -> Labelling | None:
    """The project's documents when its model was first named. None if the model is no version."""
    own = fingerprint(state.model) if state.versions else ""
    first = next((each for each in state.versions if each.fingerprint == own), None)
    return unpack(first, progress).labelling if first else None


def version_like(snapshot: Snapshot, versions: Sequence[Version], progress: Progress) -> Version | None:
    """The latest that would bring it back."""
    same_model = (each for each in reversed(versions) if each.fingerprint == snapshot.fingerprint)
    return next((each for each in same_model if not differs(unpack(each, progress), snapshot)), None)


def _likely_bases(versions: Sequence[Version], size: int, finished: bool) -> list[Version]:
    """The latest of this size and stage. If there is none, the latest of each other."""
    kinds: list[Version] = []
    for each in reversed(versions):
        alike = (other for other in kinds if abs(other.rules - each.rules) <= _ALIKE_SHARE * each.rules)
        if all(other.finished != each.finished for other in alike):
            kinds.append(each)
    nearest = sorted(kinds, key=lambda each: (each.finished != finished, abs(each.rules - size)))
    if nearest and nearest[0].finished == finished and abs(nearest[0].rules - size) <= _ALIKE_SHARE * size:
        return nearest[:1]
    return nearest[:_MAX_BASES_TRIED]
