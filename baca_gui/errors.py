"""The ways in which a job stops early, or has something to say."""

import errno

_SIGNS = ("can't start new thread", "failed to map segment", "cannot map zero-fill", "bad_alloc")
NO_MEMORY = "There is not enough memory for this: close other programs, or use fewer documents."


class BacaError(ValueError):
    """Bad input. The message is one sentence for the user, naming the cause and the way out."""


class BacaWarning(UserWarning):
    """One or two sentences for the user about a job that did finish."""


class Cancelled(Exception):
    """The user cancelled the job."""


def lacks_memory(error: BaseException) -> bool:
    """Libraries say so in several ways, and some wrap the error in one of their own."""
    cause: BaseException | None = error
    while cause is not None and not isinstance(cause, BacaError):
        if isinstance(cause, MemoryError) or getattr(cause, "errno", None) == errno.ENOMEM:
            return True
        if isinstance(cause, RuntimeError | ImportError | OSError) and any(map(str(cause).count, _SIGNS)):
            return True
        cause = cause.__cause__ or cause.__context__
    return False
