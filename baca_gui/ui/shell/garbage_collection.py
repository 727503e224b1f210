"""Collecting garbage on the UI thread only, and in short pauses."""

import gc

from PySide6.QtCore import QObject, QTimer

_INTERVAL_MS = 100
# Fewer new objects than this are not worth a collection.
_YOUNG_OBJECTS = 2000
# How many collections of a generation pass before the next older one is included.
_ROUNDS = 10


class GarbageCollector(QObject):
    """Python would collect on whichever thread is running, and a Qt object destroyed on a worker crashes."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._libraries_exempt = False
        gc.disable()
        timer = QTimer(self, interval=_INTERVAL_MS)
        timer.timeout.connect(self._collect)
        timer.start()

    def exempt_survivors(self) -> None:
        """Once the libraries are loaded: going through their objects would stall every full collection."""
        gc.collect(1)
        gc.freeze()
        self._libraries_exempt = True

    def _collect(self) -> None:
        young, middle, old = gc.get_count()
        if young < _YOUNG_OBJECTS:
            return
        if old >= _ROUNDS and self._libraries_exempt:
            gc.collect()
        else:
            gc.collect(1 if middle >= _ROUNDS else 0)
