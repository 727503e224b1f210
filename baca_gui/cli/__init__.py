"""The `baca` command. Each subcommand's module is imported only when it runs."""

import atexit
import gc
import io
import os
import sys
import warnings
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

from baca_gui.access import OPEN, Access, limited_to
from baca_gui.cli.arguments import parser
from baca_gui.errors import NO_MEMORY, BacaError, BacaWarning, lacks_memory
from baca_gui.scratch import handling_signals

BAD_INPUT = 2
INTERRUPTED = 130
_OUTPUTS = {"output", "report"}


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A pipe on Windows would otherwise get a code page that cannot hold most languages.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        options = parser().parse_args(arguments)
        with (
            _collecting_seldom(),
            handling_signals(),
            limited_to(_access_of_inputs(options)),
            warnings.catch_warnings(),
        ):
            warnings.simplefilter("default", BacaWarning)
            warnings.showwarning = lambda message, *_, **__: print(message, file=sys.stderr)
            import_module(f"{__name__}.{options.command}").run(options)
        sys.stdout.flush()
    except BacaError as error:
        print(f"baca: {error}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # The reader, such as `head`, has had enough; Python would complain again on closing.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:
        if not lacks_memory(error):
            raise
        print(f"baca: {NO_MEMORY}", file=sys.stderr)
        return BAD_INPUT
    return 0


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """Imports and rows make many objects and few cycles, and each full collection visits all of numba."""
    usual = gc.get_threshold()
    gc.set_threshold(200_000)
    # Nor need the process collect as it ends: all its files are closed by then.
    atexit.unregister(gc.freeze)
    atexit.register(gc.freeze)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def _access_of_inputs(options: Namespace) -> Access:
    """Whatever a command writes is no more readable than any file that it reads."""
    paths = {name: path for name, path in vars(options).items() if isinstance(path, Path)}
    access = OPEN
    if paths.keys() & _OUTPUTS:
        from baca_gui.model_file.loading import access_of

        for name in paths.keys() - _OUTPUTS:
            access &= access_of(paths[name])
    return access
