"""Dividing Chinese, Japanese and Thai, which are written without spaces, into dictionary words."""

from collections.abc import Collection
from itertools import accumulate
from unicodedata import combining, normalize

CUT = "\0"


def divided(runs: Collection[str]) -> dict[str, str]:
    """Each run of letters with `CUT` between its words."""
    # ICU finds other words in decomposed kana than in composed.
    composed = {run: normalize("NFC", run) for run in runs}
    cut = _fully_divided(set(composed.values()))
    return {run: cut[run] if run == model else _cut_like(run, cut[model]) for run, model in composed.items()}


def _cut_like(run: str, model: str) -> str:
    letters = [at for at, character in enumerate(run) if not combining(character)]
    sizes = (sum(not combining(character) for character in word) for word in model.split(CUT))
    cuts = {letters[before] for before in accumulate(sizes) if before < len(letters)}
    return "".join(CUT + character if at in cuts else character for at, character in enumerate(run))


def _fully_divided(runs: set[str]) -> dict[str, str]:
    """Divides again until no word changes, so that a word typed alone is the one word it is in a document."""
    from icu4py.breakers import WordBreaker

    # A comprehension lets other threads run between two words, which `join` alone would not.
    pieces = [piece for piece in WordBreaker("\n".join(runs), "und")]  # noqa: C416
    result = dict(zip(runs, CUT.join(pieces).split(f"{CUT}\n{CUT}"), strict=True))
    words = {piece for piece in set(pieces) if len(piece) > 1 and result.get(piece) != piece}
    finer = {word: cut for word, cut in _fully_divided(words).items() if cut != word} if words else {}
    if not finer:
        return result
    return {run: CUT.join([finer.get(word, word) for word in cut.split(CUT)]) for run, cut in result.items()}
