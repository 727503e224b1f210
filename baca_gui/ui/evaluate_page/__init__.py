"""The Evaluate page: scores, mistakes, deciding only when sure, and the papers' experiments."""

from baca_gui.ui.evaluate_page.page import EvaluatePage

__all__ = ["EvaluatePage"]
