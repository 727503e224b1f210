"""Known documents and a pool to search, from two files."""

from dataclasses import replace

from baca_gui.corpus.corpus import Corpus
from baca_gui.errors import BacaError
from baca_gui.learning.training import known_class
from baca_gui.wording import listed

RELEVANT = "relevant"
# A larger file without labels is hardly a list of known documents.
MAX_KNOWN_WITHOUT_LABEL = 200


def with_unread(known: Corpus, pool: Corpus, positive: str) -> Corpus:
    """If `known` has no labels, all its documents get the label `positive`, unless that is empty."""
    if positive and not known.classes:
        known = replace(known, labels=[(positive,)] * len(known))
    return known.extended(replace(pool, labels=[()] * len(pool)))


def with_pool(known: Corpus, pool: Corpus, positive: str | None = None) -> tuple[Corpus, str]:
    """One corpus, and the class to find."""
    classes = known.classes or (positive or RELEVANT,)
    if not positive and len(classes) > 1:
        raise BacaError(f"Say which class to find (--positive): {listed(classes, 10)}.")
    positive = known_class(positive or classes[0], classes)
    return with_unread(known, pool, positive), positive
