"""Who besides its owner may read a file. What is written is no more readable than what it came from."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path

_GROUP, _OTHERS = 0o070, 0o007


@dataclass(frozen=True)
class Access:
    group: bool = True
    others: bool = True
    group_id: int | None = None
    """The group that is meant. None is any."""

    @classmethod
    def of(cls, path: str | os.PathLike[str]) -> "Access":
        """For a folder, that of the most private thing in it. What is not there limits nothing."""
        access = cls._of_one(Path(path))
        for folder, folders, files in os.walk(path):
            folders[:] = [name for name in folders if not name.startswith(".")]
            for name in folders + files:
                if access == PRIVATE:
                    return access
                if not name.startswith("."):
                    access &= cls._of_one(Path(folder, name))
        return access

    @classmethod
    def _of_one(cls, path: Path) -> "Access":
        try:
            found = path.stat()
        except OSError:
            return OPEN
        group, others = bool(found.st_mode & stat.S_IRGRP), bool(found.st_mode & stat.S_IROTH)
        if group and others:
            return OPEN
        with suppress(OSError, AttributeError):
            # Under an access control list, the group's bits stand for the users that it names.
            group = group and not os.getxattr(path, "system.posix_acl_access")
        return cls(True, False, found.st_gid) if group else PRIVATE

    def __and__(self, other: "Access") -> "Access":
        ids = {self.group_id, other.group_id} - {None}
        if not (self.group and other.group) or len(ids) > 1:
            return PRIVATE
        return Access(True, self.others and other.others, next(iter(ids), None))

    def limit(self, path: Path, mode: int) -> None:
        """Gives `path` what this allows of `mode`."""
        group = self.group
        if group and self.group_id not in (None, path.stat().st_gid):
            try:
                os.chown(path, -1, self.group_id or 0)
            except OSError:
                group = False
        wanted = stat.S_IMODE(mode) & ~((0 if group else _GROUP) | (0 if self.others else _OTHERS))
        # Some disks, such as a memory stick's, keep no permissions and refuse any.
        with suppress(PermissionError):
            path.chmod(wanted)


OPEN, PRIVATE = Access(), Access(False, False)
_in_force = ContextVar("access", default=OPEN)


def in_force() -> Access:
    return _in_force.get()


@contextmanager
def limited_to(access: Access, instead: bool = False) -> Iterator[None]:
    """Limits the files that this thread writes in the block, on top of an outer limit or `instead` of it."""
    token = _in_force.set(access if instead else access & in_force())
    try:
        yield
    finally:
        _in_force.reset(token)
