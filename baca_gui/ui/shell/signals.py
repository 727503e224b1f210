"""Ending the window on SIGTERM, SIGHUP or Ctrl-C, with its work autosaved and no scratch left."""

import signal
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import QSocketNotifier, QTimer

from baca_gui.scratch import handling_signals, stop


@contextmanager
def stopping_on_signals(keep_work: Callable[[], object]) -> Iterator[None]:
    """A second signal does not wait for `keep_work`."""
    received: list[int] = []

    def finish() -> None:
        try:
            keep_work()
        finally:
            stop(received[0])

    def handle(number: int) -> None:
        if received:
            stop(number)
        received.append(number)
        # A handler runs in the middle of any code, which may hold the autosave's lock.
        QTimer.singleShot(0, finish)

    # Python runs a handler only while it runs code, so the signal must wake Qt's loop.
    reader, writer = socket.socketpair()
    writer.setblocking(False)
    notifier = QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read)
    notifier.activated.connect(lambda: reader.recv(64))
    before = signal.set_wakeup_fd(writer.fileno())
    with reader, writer, handling_signals(handle, signal.SIGINT):
        try:
            yield
        finally:
            notifier.setEnabled(False)
            signal.set_wakeup_fd(before)
