"""A snapshot as a few kilobytes: the members that a file would hold, less all that an earlier one has."""

import json
import lzma
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from typing import NamedTuple

import numpy as np

from baca_gui.errors import BacaError
from baca_gui.model_file.archive import DAMAGE, VERSION, Reader, Writer, require, strings
from baca_gui.model_file.models import read_model, write_model
from baca_gui.model_file.stems import StoredStems
from baca_gui.model_file.summary import Summary
from baca_gui.model_file.versions import Versions
from baca_gui.progress import SILENT, Progress
from baca_gui.project.storage.stored_edits import read_edits, restemmed, write_edits
from baca_gui.project.themes.codebook import Codebook
from baca_gui.project.versions.rule_deltas import read_difference, write_difference
from baca_gui.project.versions.snapshot import Labelling, Snapshot
from baca_gui.project.versions.version import Packed, Version
from baca_gui.rules.rule_set import RuleSet

Members = Mapping[str, bytes]
_HEADER = "baca"
# Small numbers follow no alignment, and this dictionary holds any but a huge model.
_FILTERS = [{"id": lzma.FILTER_LZMA2, "preset": 6, "dict_size": 1 << 22, "lc": 3, "pb": 0}]
# A member that agrees with the base's in this share of its bytes is stored as their XOR.
_MIN_AGREEMENT = 0.8


class _Unpacked(NamedTuple):
    members: Members
    mined: RuleSet


class _MemberWriter(Writer):
    """Collects the members uncompressed, so that they can be compared."""

    def __init__(self, members: Members) -> None:
        self._progress = SILENT
        self.members = dict(members)

    def packed(self, name: str, data: bytes, size: int) -> None:
        self.members[name] = zlib.decompress(data, zlib.MAX_WBITS | 16)


class _MemberReader(Reader):
    """It leaves stems as they were stored, since later versions build on those."""

    def __init__(self, members: Members) -> None:
        self._members, self._progress = members, SILENT
        header = json.loads(self._unpacked(f"{_HEADER}.json.gz"))
        self.version, self.saved_with = header["version"], Versions(**header["versions"])
        self.stems = StoredStems(Versions.installed())

    def names_under(self, folder: str) -> list[str]:
        return [name for name in self._members if name.startswith(f"{folder}/")]

    def _unpacked(self, name: str) -> bytes:
        return self._members[name]


def pack(snapshot: Snapshot, bases: Iterable[Version], progress: Progress = SILENT) -> Packed:
    """As a difference from whichever of `bases` makes it smallest."""
    model, labelling = snapshot.model, snapshot.labelling
    assert labelling and snapshot.edits
    own = (model.rules.flags != 0) | (model.rules.notes != "")
    writer = _MemberWriter({})
    writer.json(_HEADER, {"version": VERSION, "versions": asdict(Versions.installed())})
    Summary(snapshot.settings, snapshot.text_columns, snapshot.label_column, {}).write(writer)
    write_model(writer, "final", replace(model, rules=model.rules.take(own)))
    write_edits(writer, snapshot.edits)
    writer.json("codebook", snapshot.codebook.to_json())
    _write_labelling(writer, labelling)
    known: dict[Packed, _Unpacked] = {}

    def against(base: Packed | None) -> tuple[bytes, Packed | None]:
        earlier, whole = _unpacked(base, known, progress), _MemberWriter(writer.members)
        write_difference(whole, model.rules.take(~own), earlier.mined)
        return _difference(whole.members, earlier.members), base

    choices: list[Packed | None] = [each.packed for each in bases]
    # A quick compression is enough to choose by.
    data, base = min(map(against, choices or [None]), key=lambda each: len(zlib.compress(each[0], 1)))
    return Packed(lzma.compress(data, filters=_FILTERS), len(data), base)


def unpack(version: Version, progress: Progress = SILENT) -> Snapshot:
    try:
        members, mined = _unpacked(version.packed, {}, progress)
        reader = _MemberReader(members)
        summary, model, edits = Summary.read(reader), read_model(reader, "final"), read_edits(reader)
        labelling, codebook = _read_labelling(reader), Codebook.from_json(reader.json("codebook"))
    except (*DAMAGE, lzma.LZMAError) as error:
        raise BacaError(f'The version "{version.name}" is damaged: open a backup of the project.') from error
    stems = StoredStems(reader.saved_with)
    rules = model.rules.joined(mined.with_classes(model.classes).compacted().ranked())
    model, edits = stems.model(replace(model, rules=rules)), restemmed(edits, stems, model.analyzer)
    return Snapshot(
        model, summary.settings, summary.text_columns, summary.label_column, edits, labelling, codebook
    )


def _unpacked(packed: Packed | None, known: dict[Packed, _Unpacked], progress: Progress) -> _Unpacked:
    """Starts from the nearest that is `known`, and adds this one to those."""
    if packed is None:
        return _Unpacked({}, RuleSet.empty())
    chain = packed.chain()
    done = max((place for place, each in enumerate(chain) if each in known), default=-1)
    result = known[chain[done]] if done >= 0 else _Unpacked({}, RuleSet.empty())
    for each in chain[done + 1 :]:
        progress.check()
        data = lzma.LZMADecompressor().decompress(each.data, each.size + 1)
        require(len(data) == each.size)
        members = _applied(data, result.members)
        result = _Unpacked(members, read_difference(_MemberReader(members), result.mined))
    known[packed] = result
    return result


def _difference(members: Members, base: Members) -> bytes:
    """A line of JSON that lists the members which are gone or differ, and then the bytes of the latter."""
    listing, parts = [], []
    for name, data in members.items():
        if data != base.get(name):
            mixed = _xor(data, base.get(name, b""))
            shared = min(len(data), len(base.get(name, b"")))
            alike = not name.startswith("mined/") and mixed[:shared].count(0) > _MIN_AGREEMENT * shared
            listing.append((name, len(data), alike))
            parts.append(mixed if alike else data)
    head = json.dumps([[name for name in base if name not in members], listing], separators=(",", ":"))
    return b"".join([head.encode(), b"\n", *parts])


def _applied(difference: bytes, base: Members) -> Members:
    head, _, rest = difference.partition(b"\n")
    gone, listing = json.loads(head)
    members, start = {name: data for name, data in base.items() if name not in gone}, 0
    for name, size, alike in listing:
        data, start = rest[start : start + size], start + size
        members[name] = _xor(data, base[name]) if alike else data
    return members


def _xor(data: bytes, other: bytes) -> bytes:
    padded = other[: len(data)].ljust(len(data), b"\0")
    return (np.frombuffer(data, np.uint8) ^ np.frombuffer(padded, np.uint8)).tobytes()


def _write_labelling(writer: Writer, labelling: Labelling) -> None:
    numbers = {labels: number for number, labels in enumerate(dict.fromkeys(labelling.labels))}
    writer.items("labels/sets", list(numbers))
    writer.array("labels/numbers", np.array([*map(numbers.__getitem__, labelling.labels)]), np.uint32)
    writer.array("checksums", labelling.checksums, np.uint32)
    writer.array("learnt", np.packbits(labelling.learnt), np.uint8)


def _read_labelling(reader: Reader) -> Labelling:
    sets = [tuple(strings(each)) for each in reader.items("labels/sets")]
    labels = [sets[number] for number in reader.array("labels/numbers", np.uint32).tolist()]
    checksums = reader.array("checksums", np.uint32)
    require(len(checksums) == len(labels) > 0)
    learnt = np.unpackbits(reader.array("learnt", np.uint8), count=len(labels))
    return Labelling(checksums, labels, learnt.astype(bool))
