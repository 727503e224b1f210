"""The two ways in which a job stops early."""


class BacaError(ValueError):
    """Bad input. The message is one sentence for the user, naming the cause and the way out."""


class Cancelled(Exception):
    """The user cancelled the job."""
