"""What widgets may ask of the application. Its one main window sets these, so that none knows the session."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from baca_gui.access import OPEN, Access

window: QWidget
start_job: Callable[..., None]
"""`Worker.start`."""
say: Callable[[str], None]
"""Shows a short confirmation."""
hold_notices: Callable[[bool], None]
"""Keeps training's notices from pushing down a document while it is being read."""
access: Callable[[], Access] = lambda: OPEN  # noqa: E731
"""Who may read a file that is made from what the window shows."""
