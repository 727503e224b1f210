"""Finding an encoder's files: in a folder, in the model hub's cache on this machine, or on the hub."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib import import_module
from io import StringIO
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from baca_gui.errors import BacaError, Cancelled
from baca_gui.installation import lacking_extra
from baca_gui.progress import SILENT, Progress
from baca_gui.settings.unlabelled import SUGGESTED_ENCODER

TOKENIZER = "tokenizer.json"
# The 8-bit network is a quarter of the size, and faster.
NETWORKS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_FOR_ENGLISH = ("all-minilm-", "all-mpnet-", "multi-qa-", "e5-small-v2", "e5-base-v2", "-en-v1")


class EncoderFiles(NamedTuple):
    tokenizer: Path
    network: Path
    changed: tuple[int, ...]
    """When each was written, so that a replaced file is loaded afresh."""


@dataclass(frozen=True)
class Download:
    """What would be fetched for an encoder, and from where."""

    name: str
    files: tuple[str, ...]
    size: int
    host: str

    @property
    def sentence(self) -> str:
        return (
            f'The encoder "{self.name}" ({max(self.size / 1e6, 1):,.0f} MB) will be downloaded from '
            f"{self.host}, once. It runs on this computer, and no text is sent anywhere."
        )


def library(module: str) -> Any:
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise lacking_extra("An encoder", "meaning") from error


def at_hand(name: str) -> EncoderFiles | None:
    """None if it would have to be downloaded. This asks no server."""
    for module in ("onnxruntime", "tokenizers"):
        library(module)
    folder = Path(name).expanduser()
    if folder.is_dir():
        if files := _files([folder / each for each in (TOKENIZER, *NETWORKS)]):
            return files
        raise BacaError(f'"{name}" holds no encoder: choose a folder with {TOKENIZER} and model.onnx.')
    hub = library("huggingface_hub")
    try:
        if name.count("/") != 1:
            raise ValueError(name)
        cached = [hub.try_to_load_from_cache(name, each) for each in (TOKENIZER, *NETWORKS)]
    except ValueError as error:
        raise BacaError(
            f'The encoder "{name}" is neither a folder nor a model\'s name, such as {SUGGESTED_ENCODER}.'
        ) from error
    return _files([Path(each if isinstance(each, str) else "") for each in cached])


def _files(paths: list[Path]) -> EncoderFiles | None:
    found = [paths[0], next((each for each in paths[1:] if each.is_file()), paths[1])]
    if not all(each.is_file() for each in found):
        return None
    return EncoderFiles(found[0], found[1], tuple(each.stat().st_mtime_ns for each in found))


def needed_download(name: str) -> Download | None:
    """What `install` would fetch, if anything. The hub is asked for the sizes."""
    if not name or at_hand(name):
        return None
    hub = library("huggingface_hub")
    with _asking_hub(name):
        offered = hub.list_repo_files(name)
        network = next((each for each in NETWORKS if each in offered), None)
        if network is None or TOKENIZER not in offered:
            raise BacaError(
                f'"{name}" has no ONNX files: choose a model that has, such as {SUGGESTED_ENCODER}.'
            )
        files = (TOKENIZER, network)
        size = sum(hub.hf_hub_download(name, each, dry_run=True).file_size or 0 for each in files)
    return Download(name, files, size, urlsplit(hub.constants.ENDPOINT).netloc)


def install(name: str, progress: Progress = SILENT) -> None:
    """Downloads it if need be, so call this only for a name that the user has just given."""
    if download := needed_download(name):
        fetch(download, progress)


def fetch(download: Download, progress: Progress = SILENT) -> None:
    from tqdm import tqdm

    stage = f"Downloading {download.name} ({download.size / 1e6:,.0f} MB) from {download.host}"

    class Reporting(tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            options.pop("name", None)
            super().__init__(*arguments, **options | {"file": StringIO(), "disable": False})

        def update(self, n: float | None = 1) -> None:
            super().update(n)
            progress.report(stage, min(1, self.n / max(1, download.size)))

    progress.report(stage, 0)
    with _asking_hub(download.name):
        for each in download.files:
            library("huggingface_hub").hf_hub_download(download.name, each, tqdm_class=Reporting)


@contextmanager
def _asking_hub(name: str) -> Iterator[None]:
    # Errors come from the hub's client, from its HTTP library and from the disk.
    try:
        yield
    except (BacaError, Cancelled):
        raise
    except Exception as error:
        raise BacaError(
            f'The encoder "{name}" is no folder here, and could not be downloaded: check the name and the '
            "connection, or choose a folder that holds it."
        ) from error


def usable_encoder(name: str, language: str) -> tuple[str, tuple[str, ...]]:
    """The encoder to use, if any, and notices. A project from another machine starts no download."""
    if not name:
        return "", ()
    with suppress(BacaError):
        if at_hand(name):
            return name, _language_notices(name, language)
    return "", (
        f'The encoder "{name}" is not on this computer, so it was not used. To get it, choose it again in '
        "Settings or with --encoder.",
    )


def _language_notices(name: str, language: str) -> tuple[str, ...]:
    if language == "en" or "multilingual" in name.lower():
        return ()
    suits = "is" if any(mark in name.lower() for mark in _FOR_ENGLISH) else "may be only"
    return (
        f'The encoder "{name}" {suits} for English, and these documents are not read as English. It can then '
        "make the rules worse: turn it off, or use a multilingual one.",
    )
