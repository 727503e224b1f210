"""The handle through which a long job reports its stage and learns that it was cancelled."""

from collections.abc import Callable

from baca_gui.errors import Cancelled

Listener = Callable[[str, float | None], None]


class Progress:
    """A job calls `report` or `check` at least five times a second; both raise once it is cancelled."""

    def __init__(self, listener: Listener | None = None) -> None:
        self._listener = listener
        # A buffer, so that a `nogil` kernel can poll it through `kernels.is_set`.
        self.cancel_flag = bytearray(1)

    def cancel(self) -> None:
        self.cancel_flag[0] = 1

    def check(self) -> None:
        if self.cancel_flag[0]:
            raise Cancelled

    def report(self, stage: str, fraction: float | None = None) -> None:
        """`stage` is in the user's words; `fraction` is the share of that stage that is done."""
        self.check()
        if self._listener:
            self._listener(stage, fraction)

    def quiet(self) -> "Progress":
        """For an inner job that is cancelled with this one, but whose stages the user need not see."""
        inner = Progress()
        inner.cancel_flag = self.cancel_flag
        return inner


# For callers that neither watch nor cancel.
SILENT = Progress()
