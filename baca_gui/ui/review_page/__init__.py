"""Finding more documents like the few that are known."""

from baca_gui.ui.review_page.page import ReviewPage

__all__ = ["ReviewPage"]
