"""The Tree page, on the paper's trees of two samples."""

import pytest

from tests.ui.driving import (
    TABLE_1,
    open_sample,
    open_trained,
)
from tests.ui.pages.tree.driving import paragraphs


@pytest.fixture
def table_1(window):
    """Class C1: W6 15, W2 13, W5 13, and then W4 12, W3 6, W1 5 or else W3 1, W1 1."""
    open_sample(window, TABLE_1)
    return paragraphs(window)


@pytest.fixture
def support(window):
    open_trained(window)
    return paragraphs(window)
