"""The Classify page: new documents in, labels out."""

from baca_gui.ui.classify_page.page import ClassifyPage

__all__ = ["ClassifyPage"]
