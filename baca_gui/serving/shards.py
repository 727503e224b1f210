"""Classifying a folder of Parquet or JSON Lines shards, here or on a Dask cluster that the user names."""

from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, closing
from functools import partial
from importlib import metadata
from pathlib import Path
from typing import Any

from baca_gui import __version__
from baca_gui.access import Access, in_force, limited_to
from baca_gui.corpus.reading import ReadOptions
from baca_gui.corpus.reading.formats import explained
from baca_gui.corpus.reading.shards import is_blank, shard_names
from baca_gui.errors import BacaError
from baca_gui.installation import lacking_extra
from baca_gui.progress import SILENT, Progress
from baca_gui.rules.model import Model
from baca_gui.scratch import hidden_beside, removed_afterwards
from baca_gui.serving.classifying import Outcome, classify_file

_SECONDS_TO_CONNECT = 10
_SECONDS_FOR_A_WORKER = 60
_SECONDS_BETWEEN_CHECKS = 0.2

Task = Callable[[Model, Path, Path], Outcome]


def find_shards(source: Path) -> dict[Path, Path]:
    """Each shard, and the place of its result within the output folder."""
    if not source.exists():
        raise BacaError(f"There is no {source}: check the path.")
    root, files = (source, sorted(source.rglob("*"))) if source.is_dir() else (source.parent, [source])
    shards: dict[Path, Path] = {}
    for name in shard_names(file.relative_to(root) for file in files if file.is_file()):
        file = root / name
        with explained(file):
            # Spark leaves such a file for a partition that has no rows.
            if is_blank(file):
                continue
        name = name.with_suffix("") if name.suffix.lower() == ".gz" else name
        shards[file] = name if name.suffix.lower() == ".parquet" else name.with_suffix(".jsonl")
    if not shards:
        raise BacaError(
            f"{source} has no Parquet or JSON Lines shard: for other input, give -o a table's name, "
            "such as result.csv, and no scheduler."
        )
    if len(set(shards.values())) < len(shards):
        raise BacaError(f"Some shards in {source} differ only in their suffix: rename or remove the copies.")
    return shards


def classify_shards(
    model: Model,
    source: Path,
    target: Path,
    options: ReadOptions | None = None,
    trained_on: Sequence[str] = (),
    scheduler: str | None = None,
    progress: Progress = SILENT,
) -> Outcome:
    """`target` is a new folder, which appears only when every shard is done.

    Workers read and write the shards themselves, so they must see both folders at the same paths.
    """
    source, target = source.resolve(), target.resolve()
    shards = find_shards(source)
    if target.is_relative_to(source) or (target.exists() and (target.is_file() or any(target.iterdir()))):
        raise BacaError(f"{target} is in use: give -o a new folder, outside the input.")
    staging = hidden_beside(target, ".shards")
    paths = [(shard, staging / name) for shard, name in shards.items()]
    access = Access.of(source)
    task = partial(_classify_shard, access=access, options=options, trained_on=trained_on)
    total = Outcome()
    cleaning = ExitStack()
    try:
        cleaning.enter_context(removed_afterwards(staging)).mkdir()
        access.limit(staging, staging.stat().st_mode)
        for _, result in paths:
            result.parent.mkdir(parents=True, exist_ok=True)
        progress.report("Classifying shards", 0)
        here = (task(model, *each) for each in paths)
        with closing(_on_cluster(scheduler, task, model, paths, progress) if scheduler else here) as outcomes:
            for done, outcome in enumerate(outcomes, 1):
                total.add(outcome)
                progress.report("Classifying shards", done / len(paths))
        if typed := [result for _, result in paths if result.suffix.lower() == ".parquet"]:
            from baca_gui.corpus.writing.parquet import give_one_schema

            with limited_to(access):
                give_one_schema(typed, progress)
        # What a killed worker had begun, on a disk that has no unnamed files.
        for part in list(staging.rglob(".baca-*.part")):
            part.unlink()
        (in_force() & Access.of(target)).limit(staging, staging.stat().st_mode)
        if target.exists():
            target.rmdir()
        staging.rename(target)
    except OSError as error:
        raise BacaError(f"Cannot write {target} ({error.strerror}): choose another folder.") from error
    finally:
        cleaning.close()
    return total


def _classify_shard(
    model: Model,
    shard: Path,
    result: Path,
    access: Access,
    options: ReadOptions | None,
    trained_on: Sequence[str],
) -> Outcome:
    if not (shard.exists() and result.parent.is_dir()):
        raise BacaError(f"A worker cannot see {shard} or the output: put both on storage that all share.")
    with limited_to(access):
        return classify_file(model, shard, result, options, trained_on)


def _on_cluster(
    scheduler: str, task: Task, model: Model, paths: list[tuple[Path, Path]], progress: Progress
) -> Generator[Outcome, None, None]:
    try:
        import distributed
    except ImportError:
        raise lacking_extra("A Dask cluster", "cluster") from None
    try:
        client: Any = distributed.Client(scheduler, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise BacaError(f"No Dask scheduler answers at {scheduler}: check the address.") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_SECONDS_FOR_A_WORKER)
        except TimeoutError as error:
            raise BacaError(
                f"The cluster at {scheduler} has no worker: start one, then try again."
            ) from error
        try:
            # Dask itself would fail obscurely on unpacking a task that a worker cannot import.
            if set(client.run(metadata.version, "baca-gui").values()) != {__version__}:
                raise BacaError(f"A worker has another BACA: install {__version__} on all of them.")
            # Sent once, and as a task, so that a lost worker does not take the only copy with it.
            shared = client.submit(lambda: model, pure=False)
            for future in [client.submit(task, shared, *each, pure=False) for each in paths]:
                yield _result(future, progress)
        except ImportError as error:
            raise BacaError("A worker lacks BACA: install it on all of them.") from error
        except (distributed.KilledWorker, distributed.CancelledError, OSError) as error:
            raise BacaError(
                f"The cluster at {scheduler} lost the job: see its log, then try again."
            ) from error


def _result(future: Any, progress: Progress) -> Outcome:
    while True:
        progress.check()
        try:
            return future.result(timeout=_SECONDS_BETWEEN_CHECKS)
        except TimeoutError:
            continue
