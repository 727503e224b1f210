"""A named version, and a project's list of them in its file."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from hashlib import blake2b
from itertools import count

from baca_gui.corpus.labels import spelling_key
from baca_gui.errors import BacaError
from baca_gui.model_file.archive import Reader, Writer, checked, require
from baca_gui.rules.edits import joined_notes
from baca_gui.wording import listed


@dataclass(frozen=True, eq=False)
class Packed:
    """A snapshot as its difference from `base`. It never changes, so a save only copies it."""

    data: bytes = field(repr=False)
    size: int
    """Once unpacked."""
    base: "Packed | None" = field(repr=False)

    @cached_property
    def digest(self) -> str:
        return blake2b(b"".join(each.data for each in self.chain()), digest_size=16).hexdigest()

    def chain(self) -> list["Packed"]:
        """All that unpacking needs, ending with this one."""
        chain = [self]
        while chain[-1].base is not None:
            chain.append(chain[-1].base)
        return chain[::-1]


@dataclass(frozen=True)
class Version:
    name: str
    note: str
    named_at: datetime
    fingerprint: str
    """Of its model."""
    rules: int
    finished: bool
    packed: Packed

    @property
    def when(self) -> str:
        return f"{self.named_at.astimezone():%Y-%m-%d %H:%M}"


def find(versions: Sequence[Version], name: str) -> Version:
    for each in versions:
        if spelling_key(each.name) == spelling_key(name):
            return each
    known = f"choose one of {listed([each.name for each in versions], 10)}" if versions else "name one first"
    raise BacaError(f'There is no version "{name}": {known}.')


def free_name(name: str, versions: Iterable[Version]) -> str:
    """The name itself, or else with a number."""
    taken = {spelling_key(each.name) for each in versions}
    numbered = (f"{name} ({number})" if number > 1 else name for number in count(1))
    return next(each for each in numbered if spelling_key(each) not in taken)


def joined(ours: tuple[Version, ...], theirs: Iterable[Version]) -> tuple[Version, ...]:
    """The versions of two copies, oldest first. One that both have keeps our name, and both notes."""
    versions = {(each.named_at, each.fingerprint): each for each in ours}
    for each in theirs:
        key = each.named_at, each.fingerprint
        if (known := versions.get(key)) is None:
            versions[key] = replace(each, name=free_name(each.name, list(versions.values())))
            continue
        other_name = f"Also named {each.name}" if each.name != known.name else ""
        note = joined_notes([*known.note.splitlines(), *each.note.splitlines(), other_name])
        if (each.name, each.note) != (known.name, known.note):
            versions[key] = replace(known, note=note)
    both = tuple(sorted(versions.values(), key=lambda each: each.named_at))
    return ours if both == ours else both


def write_versions(writer: Writer, versions: Sequence[Version]) -> None:
    """A deleted version's data stays for as long as a later one is stored as a difference from it."""
    needed = {each.digest: each for version in versions for each in version.packed.chain()}
    numbers = {digest: number for number, digest in enumerate(needed)}
    for number, each in enumerate(needed.values()):
        writer.packed(f"versions/{number}.xz", each.data, each.size)
    entries = [
        vars(each) | {"named_at": each.named_at.isoformat(), "packed": numbers[each.packed.digest]}
        for each in versions
    ]
    bases = [each.base and numbers[each.base.digest] for each in needed.values()]
    if versions:
        writer.json("versions/list", {"versions": entries, "bases": bases})


def read_versions(reader: Reader) -> tuple[Version, ...]:
    """Nothing is unpacked until it is compared or restored."""
    if not reader.names_under("versions"):
        return ()
    stored = reader.json("versions/list")
    packed: list[Packed] = []
    for number, base in enumerate(stored["bases"]):
        data, size = reader.packed(f"versions/{number}.xz")
        require(size >= 0)
        packed.append(Packed(data, size, None if base is None else packed[base]))
    return tuple(
        Version(
            checked(each["name"], str),
            checked(each["note"], str),
            datetime.fromisoformat(each["named_at"]).astimezone(),
            checked(each["fingerprint"], str),
            checked(each["rules"], int),
            checked(each["finished"], bool),
            packed[each["packed"]],
        )
        for each in stored["versions"]
    )
