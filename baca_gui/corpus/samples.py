"""Corpora to try BACA on: four that ship with it, and one to download. A light import."""

from __future__ import annotations

import threading
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from baca_gui.errors import BacaError
from baca_gui.files import bundled
from baca_gui.settings import SupportRange, Thresholds

# These load NumPy, which the welcome page does not need.
if TYPE_CHECKING:
    from baca_gui.corpus.corpus import Corpus
    from baca_gui.progress import Progress


@dataclass(frozen=True)
class Sample:
    """A ready-made corpus, with the settings that suit it."""

    title: str
    description: str
    path: Path
    # Where it departs from the defaults, as keywords for `Settings`.
    settings: dict[str, Any] = field(default_factory=dict, hash=False)


_FOLDER = bundled("sample_corpora")

SAMPLES = (
    Sample(
        "Support messages",
        "300 English messages to an online shop, in six queues. Model-written and model-labelled.",
        _FOLDER / "support-messages.csv",
    ),
    Sample(
        "Persian news",
        "150 invented news briefs in five classes. Model-written and model-labelled.",
        _FOLDER / "persian-news.csv",
    ),
    Sample(
        "The paper's Table 1",
        "The BACA paper's worked example: seven documents of six words, small enough to check by hand.",
        _FOLDER / "paper-table-1.csv",
        {"method": "paper", "language": "none", "paper_support": Thresholds(SupportRange(3, 3))},
    ),
    Sample(
        "Residents' messages, without labels",
        "300 messages to a town council. Find their themes, and make your own classes. Model-written.",
        _FOLDER / "residents-messages.csv",
    ),
)

# A cancelled download runs on, and a second one would unpack into the same folder.
_ONE_DOWNLOAD = threading.Lock()


def download_newsgroups(progress: Progress) -> Corpus:
    """The 20 Newsgroups posts. scikit-learn keeps them on disk, so only the first call needs a network."""
    stage = "Downloading 20 Newsgroups (14 MB)"
    progress.report(stage)
    download: Future[Corpus] = Future()

    def run() -> None:
        try:
            with _ONE_DOWNLOAD:
                download.set_result(_load_newsgroups())
        except Exception as error:
            download.set_exception(error)

    # The loader cannot be interrupted, so neither Cancel nor quitting waits for its thread.
    threading.Thread(target=run, daemon=True).start()
    while not wait([download], timeout=0.1).done:
        progress.report(stage)
    progress.check()
    return download.result()


def _load_newsgroups() -> Corpus:
    from http.client import HTTPException

    from sklearn.datasets import fetch_20newsgroups

    from baca_gui.corpus.corpus import Corpus
    from baca_gui.corpus.report import ImportReport

    try:
        # Headers, signatures and quotes give the group away. One retry is the fewest that the loader takes.
        posts = fetch_20newsgroups(
            subset="all", remove=("headers", "footers", "quotes"), n_retries=1, delay=0.1
        )
    except (OSError, HTTPException) as error:
        raise BacaError(
            f"Cannot download 20 Newsgroups ({getattr(error, 'reason', error)}): "
            "check your internet connection and disk space, or open a built-in sample."
        ) from error

    rows = [row for row, text in enumerate(posts.data) if text.strip()]
    texts = [posts.data[row] for row in rows]
    labels: list[tuple[str, ...]] = [(posts.target_names[posts.target[row]],) for row in rows]
    note = "Headers, signatures and quoted replies were removed, and so were posts with nothing else in them."
    report = ImportReport.of(texts, labels, range(1, len(texts) + 1), unit="document", notes=[note])
    return Corpus("20 Newsgroups", texts, labels, report=report)
