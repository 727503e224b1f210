"""Why a document got its label."""

from baca_gui.ui.explain_page.page import ExplainPage

__all__ = ["ExplainPage"]
