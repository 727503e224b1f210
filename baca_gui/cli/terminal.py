"""What the subcommands share: progress bars, notices, tables and the reading flags."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import fields
from typing import TYPE_CHECKING, Any

from baca_gui.progress import Progress

if TYPE_CHECKING:
    from baca_gui.corpus.reading import ReadOptions


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Drawn only on a terminal."""
    if not sys.stderr.isatty():
        yield Progress()
        return
    from tqdm import tqdm

    with tqdm(total=1.0, leave=False, bar_format="{desc:<36.36} {percentage:3.0f}% |{bar}| {elapsed}") as bar:

        def show(stage: str, fraction: float | None) -> None:
            if stage != bar.desc:
                bar.set_description_str(stage)
            bar.update(min(fraction or 0.0, 1.0) - bar.n)

        yield Progress(show)


def read_options(options: Namespace) -> "ReadOptions":
    from baca_gui.corpus.reading import ReadOptions

    return ReadOptions(**{each.name: getattr(options, each.name, None) for each in fields(ReadOptions)})


def notify(sentences: Iterable[str]) -> None:
    for sentence in sentences:
        print(sentence, file=sys.stderr)


def print_json(value: Any) -> None:
    print(json.dumps(value, ensure_ascii=False, indent=2))


def _cell(value: Any) -> str:
    return "" if value is None else f"{value:.3f}" if isinstance(value, float) else str(value)


def print_table(columns: Mapping[str, Sequence[Any]]) -> None:
    shown = []
    for name, values in columns.items():
        cells = [name, *map(_cell, values)]
        numeric = any(isinstance(value, int | float) for value in values)
        width = min(max(map(len, cells)), 60)
        shown.append([cell.rjust(width) if numeric else cell.ljust(width) for cell in cells])
    print("\n".join("  ".join(row).rstrip() for row in zip(*shown, strict=True)))
