"""Known documents and a pool to search, from two files."""

from dataclasses import replace

from baca_gui.corpus.corpus import Corpus
from baca_gui.errors import BacaError
from baca_gui.learning.training import known_class
from baca_gui.wording import listed

RELEVANT = "relevant"


def with_pool(known: Corpus, pool: Corpus, positive: str | None = None) -> tuple[Corpus, str]:
    """One corpus, and the class to find. A file of known documents that has no labels is all positives."""
    if not known.classes:
        known = replace(known, labels=[(positive or RELEVANT,)] * len(known))
    if not positive and len(known.classes) > 1:
        raise BacaError(f"Say which class to find (--positive): {listed(known.classes, 10)}.")
    positive = known_class(positive or known.classes[0], known.classes)
    return known.extended(replace(pool, labels=[()] * len(pool))), positive
