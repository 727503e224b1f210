"""What a word is part of. Only plain words are learnt from."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

Kinds = NDArray[np.uint8]
KindSets = NDArray[np.uint16]  # A bit for each kind.


class WordKind(IntEnum):
    PLAIN = 0
    # Shapes, which are told by their characters.
    EMAIL = 1
    PHONE = 2
    NUMBER = 3
    ID = 4
    DATE = 5
    # Told by where they stand.
    NAME = 6
    SIGNATURE = 7
    HEADER = 8
    SHORT_BOILERPLATE = 9
    # From here on, not even a written rule sees them.
    BOILERPLATE = 10
    MARKUP = 11
    QUOTE = 12


DESCRIPTIONS = {
    WordKind.EMAIL: "an e-mail address",
    WordKind.PHONE: "a phone or account number",
    WordKind.NUMBER: "a card, account or other long number",
    WordKind.ID: "an identifier",
    WordKind.DATE: "a date or number",
    WordKind.NAME: "a name",
    WordKind.SIGNATURE: "a signature",
    WordKind.HEADER: "a mail header",
    WordKind.SHORT_BOILERPLATE: "a repeated line",
    WordKind.BOILERPLATE: "a repeated line",
    WordKind.MARKUP: "HTML",
    WordKind.QUOTE: "a quoted reply",
}
