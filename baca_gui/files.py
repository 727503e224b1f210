"""Writing files whole or not at all, and finding those that ship with the product."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from baca_gui.access import OPEN, Access, in_force
from baca_gui.errors import BacaError
from baca_gui.scratch import hidden_beside, removed_afterwards

_OPEN_FILES = Path("/proc/self/fd")


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` once the block has ended without error.

    Where the system allows, the file has no name until then, so that even a kill leaves nothing behind.
    It is no more readable than the file that it replaces, nor than `access.limited_to` allows.
    """
    target = Path(path).resolve()
    try:
        with ExitStack() as closing:
            part = closing.enter_context(removed_afterwards(hidden_beside(target, ".part")))
            unnamed = _unnamed_file(target.parent, closing)
            scratch = part if unnamed is None else _OPEN_FILES / str(unnamed)
            _set_permissions(scratch, target, named=unnamed is None)
            yield scratch
            with scratch.open("r+b") as written:
                os.fsync(written.fileno())
            if unnamed is not None:
                # The path is absolute: the descriptor only makes Python follow the link.
                os.link(scratch, part, src_dir_fd=unnamed)
            part.replace(target)
    except OSError as error:
        cause = error.strerror or error
        raise BacaError(f"Cannot write {path} ({cause}): choose another folder or name.") from error


def _unnamed_file(folder: Path, closing: ExitStack) -> int | None:
    """None except on Linux, and there on disks that have no such files."""
    if not (hasattr(os, "O_TMPFILE") and _OPEN_FILES.is_dir()):
        return None
    try:
        descriptor = os.open(folder, os.O_TMPFILE | os.O_RDWR, 0o666)
    except OSError:
        return None
    closing.callback(os.close, descriptor)
    return descriptor


def _set_permissions(scratch: Path, target: Path, named: bool) -> None:
    access = in_force()
    if named:
        scratch.touch()
    mode = scratch.stat().st_mode
    if access == OPEN and not target.exists():
        return
    if named:
        # That one only showed the usual permissions: whoever had opened it could go on reading.
        scratch.unlink()
        scratch.touch(0o600)
    if target.exists():
        # Renaming would get past a read-only file, and would widen a private one's permissions.
        target.open("r+b").close()
        access, mode = access & Access.of(target), target.stat().st_mode
    access.limit(scratch, mode)


def bundled(folder: str) -> Path:
    """`resources` or `sample_corpora`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    return package / folder if (package / folder).is_dir() else package.parent / folder


def same_file(one: str | os.PathLike[str], other: str | os.PathLike[str]) -> bool:
    """Also through a link, or in another letter case where the disk ignores that."""
    with suppress(OSError):
        return Path(one).samefile(other)
    return False
