import subprocess
import sys
import threading
from collections import Counter
from datetime import date
from http.client import IncompleteRead
from types import SimpleNamespace
from unittest.mock import create_autospec
from urllib.error import URLError

import pytest
import sklearn.datasets

from baca_gui.corpus.reading import read_corpus
from baca_gui.corpus.samples import SAMPLES, download_newsgroups
from baca_gui.errors import BacaError, Cancelled
from baca_gui.progress import SILENT, Progress
from baca_gui.settings import Settings, SupportRange
from tests.learning import word_tables

SUPPORT, PERSIAN, TABLE_1, RESIDENTS = SAMPLES


@pytest.fixture(autouse=True)
def loader(monkeypatch):
    """Stands in for scikit-learn's loader in every test, so that none reaches a network."""
    posts = SimpleNamespace(
        data=["The launch slipped.", " \n", "What a save!"],
        target=[1, 1, 0],
        target_names=["rec.sport.hockey", "sci.space"],
    )
    mock = create_autospec(sklearn.datasets.fetch_20newsgroups, return_value=posts)
    monkeypatch.setattr(sklearn.datasets, "fetch_20newsgroups", mock)
    return mock


@pytest.mark.parametrize(
    ("sample", "classes"),
    [
        (SUPPORT, {"Account", "Billing", "Delivery", "Legal", "Returns", "Technical"}),
        (PERSIAN, {"اجتماعی", "اقتصادی", "فرهنگی", "سیاسی", "ورزشی"}),
    ],
    ids=["support", "persian"],
)
def test_a_written_sample_opens_cleanly_and_is_as_described(sample, classes):
    corpus = read_corpus(sample.path)
    report = corpus.report

    assert set(corpus.classes) == classes
    assert min(Counter(corpus.labels).values()) >= 20
    assert not (report.unlabelled or report.empty or report.duplicated or report.merged)
    assert sample.description.startswith(f"{len(corpus)} ")
    assert "Model-written and model-labelled" in sample.description


def test_the_sample_without_labels_has_none():
    corpus = read_corpus(RESIDENTS.path)

    assert not corpus.classes and corpus.text_columns == ("text",) and len(set(corpus.texts)) == len(corpus)
    assert RESIDENTS.description.startswith(f"{len(corpus)} ") and "Model-written" in RESIDENTS.description


@pytest.mark.parametrize("sample", [SUPPORT, PERSIAN], ids=["support", "persian"])
def test_a_written_sample_has_unique_ids_and_six_months_of_dates(sample):
    columns = read_corpus(sample.path).columns

    assert len(set(columns["id"])) == len(columns["id"])
    assert len({date.fromisoformat(day).month for day in columns["date"]}) == 6


def test_table_1_has_the_papers_counts_and_settings():
    corpus = read_corpus(TABLE_1.path)
    settings = Settings(**TABLE_1.settings)

    counts = [[text.split().count(f"W{word}") for word in range(1, 7)] for text in corpus.texts]
    assert counts == word_tables.TABLE_1
    assert corpus.labels == word_tables.TABLE_1_LABELS
    assert (settings.method, settings.language) == ("paper", "none")
    assert settings.thresholds.default == SupportRange(3, 3)


def test_listing_the_samples_loads_no_heavy_library():
    code = "import sys, baca_gui.corpus.samples; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()

    assert not {"numpy", "pandas", "sklearn"} & set(loaded)


def test_newsgroups_become_a_corpus_without_headers_or_empty_posts(loader):
    corpus = download_newsgroups(SILENT)

    assert corpus.texts == ["The launch slipped.", "What a save!"]
    assert corpus.labels == [("sci.space",), ("rec.sport.hockey",)]
    assert corpus.report.read == 2
    assert "headers" in loader.call_args.kwargs["remove"]


@pytest.mark.parametrize(
    ("failure", "cause"),
    [
        (URLError("Name or service not known"), "Name or service not known"),
        (IncompleteRead(b""), "0 bytes read"),
        (OSError(28, "No space left on device"), "No space left"),
    ],
)
def test_a_failed_download_names_the_cause_and_the_way_out(loader, failure, cause):
    loader.side_effect = failure

    with pytest.raises(BacaError, match=f"{cause}.*check your internet connection and disk space"):
        download_newsgroups(SILENT)
    assert loader.call_args.kwargs["n_retries"] == 1


def test_a_stalled_download_can_be_cancelled_and_tried_again(loader):
    progress, released, finished = Progress(), threading.Event(), threading.Event()

    def stall(**_):
        progress.cancel()
        released.wait(10)
        finished.set()
        return loader.return_value

    loader.side_effect = stall
    with pytest.raises(Cancelled):
        download_newsgroups(progress)
    assert not finished.is_set()

    released.set()
    loader.side_effect = None
    assert len(download_newsgroups(SILENT)) == 2
