"""Telling a corpus's language from its script and its function words."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from math import fsum, sqrt

import regex

from baca_gui.text.batches import sample
from baca_gui.text.languages import LANGUAGES, word_lists
from baca_gui.text.normalising import normalised

# Set by judgement; the tests check them on samples of the languages.
SAMPLED_TEXTS = 120
SAMPLED_CHARACTERS = 16_000
MIN_SHARE = 0.04  # Of the words, that are the language's function words.

# Scripts that name their language, and how many letters of an alphabet each of their characters is worth.
_SCRIPTS = {
    "zh": (r"[\p{Han}\p{Hiragana}\p{Katakana}]", 3),
    "th": (r"\p{Thai}", 1),
    "el": (r"\p{Greek}", 1),
    "hy": (r"\p{Armenian}", 1),
    "ta": (r"\p{Tamil}", 1),
}
_PUNCTUATION = '.,;:!?()"“”«»¿¡،؛؟।'


def detect(texts: Sequence[str]) -> str:
    chosen = sample(texts, SAMPLED_TEXTS)
    width = SAMPLED_CHARACTERS // max(len(chosen), 1)
    # From the middle, clear of headers and signatures.
    text = " ".join(each[max(0, len(each) - width) // 2 :][:width] for each in chosen)
    return _by_script(text) or _by_function_words(text)


def _by_script(text: str) -> str | None:
    if text.isascii():
        return None
    characters = Counter(text)
    distinct = "".join(characters)

    def count(pattern: str) -> int:
        return sum(map(characters.__getitem__, regex.findall(pattern, distinct)))

    letters = count(r"[\p{L}\p{M}]")
    for code, (pattern, worth) in _SCRIPTS.items():
        found = count(pattern)
        if found * worth > max(letters - found, 0):
            return "ja" if count(r"[\p{Hiragana}\p{Katakana}]") > found / 10 else code
    return None


def _by_function_words(text: str) -> str:
    written = [word.strip(_PUNCTUATION) for word in text.split()]
    words = Counter(normalised("\n".join(word for word in written if word[:1].isalpha()), "none").split())
    found = {code: [words[word] for word in clues if word in words] for code, clues in _clues().items()}
    # By square roots, so that many different words count for more than one frequent word.
    scores = sorted((fsum(map(sqrt, counts)), code) for code, counts in found.items())
    (second, _), (best, code) = scores[-2:]
    varied = len(found[code]) >= min(6, 2 + len(words) // 60)
    sure = best > second and varied and sum(found[code]) >= MIN_SHARE * words.total()
    return code if sure and code in LANGUAGES else "none"


@cache
def _clues() -> dict[str, set[str]]:
    clues: dict[str, set[str]] = {}
    for table in word_lists().values():
        for code, words in table.items():
            clues.setdefault(code, set()).update(normalised(words.replace(" ", "\n"), "none").split())
    return clues
