"""A log of errors that holds none of the user's text. It needs no Qt, which may be what failed."""

import faulthandler
import os
import platform
import traceback
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from baca_gui import __version__
from baca_gui.project.recovery.locks import recovery_folder

_MAX_LOG_BYTES = 1_000_000


def log_path() -> Path:
    return recovery_folder() / "errors.log"


def described(error: BaseException) -> str:
    """The types and the lines of code. An exception's message can quote a document, so it is left out."""
    chain: list[BaseException] = []
    cause: BaseException | None = error
    while cause is not None and cause not in chain:
        chain.append(cause)
        cause = cause.__cause__ or cause.__context__
    return "\nwhich led to\n".join(
        "".join(traceback.format_tb(each.__traceback__)) + type(each).__name__ for each in reversed(chain)
    )


def log(report: str) -> None:
    path = log_path()
    versions = f"BACA {__version__}, Python {platform.python_version()}, {platform.platform()}"
    with suppress(OSError):
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        if path.exists() and path.stat().st_size > _MAX_LOG_BYTES:
            path.replace(path.with_suffix(".old.log"))
        with path.open("a", encoding="utf-8", errors="replace") as file:
            file.write(f"{datetime.now():%Y-%m-%d %H:%M:%S} {versions}\n{report}\n\n")


def log_fatal_errors() -> None:
    """Where each thread was when compiled code crashed. This file stays open, so it is not the log itself."""
    path = log_path().with_name("fatal.log")
    with suppress(OSError):
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        too_long = path.exists() and path.stat().st_size > _MAX_LOG_BYTES
        flags = os.O_WRONLY | os.O_CREAT | os.O_APPEND | (os.O_TRUNC if too_long else 0)
        faulthandler.enable(os.open(path, flags, 0o600))
