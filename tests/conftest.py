import gc
import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if "PYTEST_XDIST_WORKER" in os.environ:
    # The workers fill the cores, and idle BLAS threads would spin on them.
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(name, "1")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_xdist_auto_num_workers(config):
    """Named files run in this process. Each worker compiles kernels of its own, so many gain little."""
    runs_folders = any(Path(each).is_dir() for each in config.args)
    return min(os.cpu_count() or 1, 4) if runs_folders else 0


@pytest.fixture(autouse=True, scope="module")
def collect_garbage_between_files():
    """As in the application: a collection on a worker, or inside one of Qt's locks, can crash or hang."""
    gc.disable()
    yield
    gc.collect()


@pytest.fixture
def encoder(tmp_path, monkeypatch):
    """The folder of a tiny encoder, whose vectors are cached under `tmp_path`."""
    from baca_gui.learning.unlabelled import vector_store
    from tests.learning.unlabelled.tiny_encoder import write_encoder

    monkeypatch.setattr(vector_store, "user_cache_path", lambda *_, **__: tmp_path / "cache")
    return write_encoder(tmp_path / "encoder")


@pytest.fixture
def hub(encoder, monkeypatch):
    """Stands in for the model hub, which offers the tiny encoder under any name."""
    from tests.learning.unlabelled.tiny_encoder import Hub

    return Hub(encoder, monkeypatch)
