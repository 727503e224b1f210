"""Scratch files and folders, which hold users' text and so must not outlive the process."""

import os
import secrets
import shutil
import signal
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGQUIT") if hasattr(signal, name)]
_in_use: set[Path] = set()


def hidden_beside(path: Path, suffix: str) -> Path:
    return path.with_name(f".baca-{secrets.token_hex(6)}{suffix}")


@contextmanager
def removed_afterwards(path: Path) -> Iterator[Path]:
    """Whatever is at `path` goes when the block ends, or when `stop` ends the process."""
    _in_use.add(path)
    try:
        yield path
    finally:
        remove(path)
        _in_use.discard(path)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Only its owner can enter it."""
    with removed_afterwards(Path(tempfile.mkdtemp(prefix="baca-"))) as folder:
        yield folder


def remove(path: Path) -> None:
    """A file or a folder, as far as the system allows."""
    with suppress(OSError):
        if not path.is_dir():
            path.unlink()
            return
        with suppress(OSError):
            # Under another name, a thread or a worker that is still writing can add nothing to it.
            path = path.rename(hidden_beside(path, path.suffix))
        shutil.rmtree(path, ignore_errors=True)


def remove_all() -> None:
    """For a process that is about to end without unwinding."""
    for path in list(_in_use):
        remove(path)


def stop(number: int) -> None:
    """Lets the signal end the process as it would have, but with no scratch left."""
    remove_all()
    signal.signal(number, signal.SIG_DFL)
    os.kill(os.getpid(), number)


@contextmanager
def handling_signals(handler: Callable[[int], object] = stop, *more: int) -> Iterator[None]:
    """For the signals that ask a process to end. One that is ignored, as under `nohup`, stays so."""
    main = threading.current_thread() is threading.main_thread()
    numbers = [each for each in (*_STOP_SIGNALS, *more) if main and signal.getsignal(each) != signal.SIG_IGN]
    before = {each: signal.signal(each, lambda number, _: handler(number)) for each in numbers}
    try:
        yield
    finally:
        for number, previous in before.items():
            signal.signal(number, previous)
