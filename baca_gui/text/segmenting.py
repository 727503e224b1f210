"""Dividing Chinese, Japanese and Thai, which are written without spaces, into dictionary words."""

from collections.abc import Collection

CUT = "\0"


def divided(runs: Collection[str]) -> dict[str, str]:
    """Each run of letters with `CUT` between its words.

    The words are divided again until none changes, so that a word typed alone stays the one word that it
    is in a document.
    """
    from icu4py.breakers import WordBreaker

    # A comprehension lets other threads run between two words, which `join` alone would not.
    pieces = [piece for piece in WordBreaker("\n".join(runs), "und")]  # noqa: C416
    result = dict(zip(runs, CUT.join(pieces).split(f"{CUT}\n{CUT}"), strict=True))
    words = {piece for piece in set(pieces) if len(piece) > 1 and result.get(piece) != piece}
    finer = {word: cut for word, cut in divided(words).items() if cut != word} if words else {}
    if not finer:
        return result
    return {run: CUT.join([finer.get(word, word) for word in cut.split(CUT)]) for run, cut in result.items()}
