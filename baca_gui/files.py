"""Writing files whole or not at all, and finding those that ship with the product."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from baca_gui.errors import BacaError


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` once the block has ended without error."""
    target = Path(path).resolve()
    scratch = target.with_name(f".baca-{secrets.token_hex(6)}.part")
    try:
        scratch.touch()
        if target.exists():
            # Renaming would get past a read-only file, and would widen a private one's permissions.
            target.open("r+b").close()
            shutil.copymode(target, scratch)
        yield scratch
        with scratch.open("r+b") as written:
            os.fsync(written.fileno())
        scratch.replace(target)
    except OSError as error:
        cause = error.strerror or error
        raise BacaError(f"Cannot write {path} ({cause}): choose another folder or name.") from error
    finally:
        with suppress(OSError):
            scratch.unlink()


def bundled(folder: str) -> Path:
    """`resources` or `sample_corpora`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    return package / folder if (package / folder).is_dir() else package.parent / folder


def same_file(one: str | os.PathLike[str], other: str | os.PathLike[str]) -> bool:
    """Also through a link, or in another letter case where the disk ignores that."""
    with suppress(OSError):
        return Path(one).samefile(other)
    return False
