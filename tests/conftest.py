import gc
import os

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="module")
def collect_garbage_between_files():
    """As in the application: a collection on a worker, or inside one of Qt's locks, can crash or hang."""
    gc.disable()
    yield
    gc.collect()
