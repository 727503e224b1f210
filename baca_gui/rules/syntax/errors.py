"""What is wrong with a typed rule, and where."""

from baca_gui.errors import BacaError


class RuleSyntaxError(BacaError):
    """`start` and `end` are the code points of the rule's text that are at fault."""

    def __init__(self, message: str, start: int = 0, end: int = 0) -> None:
        super().__init__(message)
        self.start, self.end = start, end
