"""The `baca` command. Each subcommand's module is imported only when it runs."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from baca_gui.cli.arguments import parser
from baca_gui.errors import BacaError

BAD_INPUT = 2
INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A pipe on Windows would otherwise get a code page that cannot hold most languages.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        options = parser().parse_args(arguments)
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
    return 0
