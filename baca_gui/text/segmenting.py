"""Dividing Chinese, Japanese and Thai, which are written without spaces, into dictionary words."""

from collections.abc import Iterable
from itertools import accumulate
from unicodedata import combining, normalize

CUT = "\0"
_BREAK = f"{CUT}\n{CUT}"


def divided(runs: str) -> str:
    """Runs of letters, one a line, with `CUT` between their words and on either side of a line break."""
    # ICU finds other words in decomposed kana than in composed.
    composed = normalize("NFC", runs)
    cut = _fully_divided(_pieces(composed))
    if composed == runs:
        return cut
    pairs = zip(runs.split("\n"), cut.split(_BREAK), strict=True)
    return _BREAK.join(
        model if model.replace(CUT, "") == run else _cut_like(run, model) for run, model in pairs
    )


def _cut_like(run: str, model: str) -> str:
    letters = [at for at, character in enumerate(run) if not combining(character)]
    sizes = (sum(not combining(character) for character in word) for word in model.split(CUT))
    cuts = {letters[before] for before in accumulate(sizes) if before < len(letters)}
    return "".join(CUT + character if at in cuts else character for at, character in enumerate(run))


def _pieces(text: str) -> list[str]:
    from icu4py.breakers import WordBreaker

    # A comprehension lets other threads run between two words, which `list` would not.
    return [piece for piece in WordBreaker(text, "und")]  # noqa: C416


def _fully_divided(pieces: list[str]) -> str:
    """Divides again until no word changes, so that a word typed alone is the one word it is in a document."""
    finer = _finer(pieces)
    return CUT.join(map(finer.get, pieces, pieces) if finer else pieces)


def _finer(pieces: Iterable[str]) -> dict[str, str]:
    """Those that are divided further when they stand alone."""
    words = [piece for piece in set(pieces) if len(piece) > 1]
    alone = _pieces("\n".join(words)) if words else []
    if len(alone) < 2 * len(words) or not words:
        return {}
    changed = {
        word: cut for word, cut in zip(words, CUT.join(alone).split(_BREAK), strict=True) if cut != word
    }
    cuts = _fully_divided(_BREAK.join(changed.values()).split(CUT)).split(_BREAK)
    return dict(zip(changed, cuts, strict=True))
