"""In an archive: which save last changed each decision and label."""

from dataclasses import replace

import numpy as np

from baca_gui.model_file.archive import Reader, Writer, checked, require, strings
from baca_gui.project.merging.decisions import Key
from baca_gui.project.merging.provenance import NEVER, Provenance, Renaming, Revision, SaveKind
from baca_gui.project.state import State

_FOLDER = "provenance"


def write_provenance(writer: Writer, state: State, private: bool) -> None:
    """Nobody else gets a `private` save, such as an autosave, so the next save need not follow from it."""
    revision = state.provenance.revision_of(state) if private else state.provenance.record(state)
    place = {save: number for number, save in enumerate(sorted(revision.saves))}
    about = {
        "saves": [[f"{save:x}", int(revision.saves[save])] for save in place],
        "renamings": [[f"{each.id:x}", dict(each.names)] for each in revision.renamings],
    }
    writer.json(f"{_FOLDER}/about", about)
    writer.items(f"{_FOLDER}/decided", [[*key, place[save]] for key, save in revision.decided_in.items()])
    for name, saves in (("labelled", revision.labelled_in), ("added", revision.added_in)):
        writer.array(f"{_FOLDER}/{name}", np.searchsorted(np.array(list(place), np.int64), saves), np.int32)


class StoredProvenance:
    def __init__(self, reader: Reader, documents: int) -> None:
        # Those who start from the same untracked file have that much in common.
        self._untracked = 1 + int(reader.digest[:15], 16)
        self._revision = _read(reader, documents) if reader.names_under(_FOLDER) else None

    def attached_to(self, state: State) -> State:
        revision = self._revision.holding(state) if self._revision else Revision()
        # A rule also loses its record if a newer stemmer has given it another key.
        tracked = {key: each for key, each in revision.decisions.items() if key in revision.decided_in}
        if not self._revision or len(tracked) < len(revision.decisions):
            revision = replace(revision, decisions=tracked)
            revision = revision.followed_by(state, self._untracked, SaveKind.UNTRACKED)
        return replace(state, provenance=Provenance(revision))


def _read(reader: Reader, documents: int) -> Revision:
    about = reader.json(f"{_FOLDER}/about")
    saves = {int(save, 16): SaveKind(kind) for save, kind in about["saves"]}
    ids = np.array(list(saves), np.int64)
    labelled, added = (ids[reader.array(f"{_FOLDER}/{name}", np.int32)] for name in ("labelled", "added"))
    require(NEVER in saves and len(labelled) == len(added) == documents)
    renamings = tuple(
        Renaming(int(each, 16), dict(zip(names, strings([*names.values()]), strict=True)))
        for each, names in about["renamings"]
    )
    decided = {
        Key(*strings(key)): int(ids[checked(save, int)]) for *key, save in reader.items(f"{_FOLDER}/decided")
    }
    return Revision(saves, renamings, decided_in=decided, labelled_in=labelled, added_in=added)
