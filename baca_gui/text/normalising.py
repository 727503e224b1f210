"""From the ways in which a word is written to its one form."""

import re
import unicodedata
from functools import cache

import numpy as np

from baca_gui.text.characters import APOSTROPHES, INVISIBLE, character_kinds
from baca_gui.text.languages import PERSIAN_LOOK_ALIKES, look_alikes

ZWNJ = "\u200c"

_ARABIC_MARKS = (*range(0x610, 0x61B), 0x640, *range(0x64B, 0x660), 0x670, *range(0x6D6, 0x6DD))
_HEBREW_MARKS = (*range(0x591, 0x5BE), 0x5BF, 0x5C1, 0x5C2, 0x5C7)
_ALEFS = {"أ": "ا", "إ": "ا", "ٱ": "ا"}
_PERSIAN = _ALEFS | PERSIAN_LOOK_ALIKES | {"ة": "ه", "ۀ": "ه", "ە": "ه", "ؤ": "و"}
# The Arabic stemmer reads the Arabic letters, and folds the hamzas itself.
_ARABIC = {letter: look_alikes(letter)[1] for letter in PERSIAN_LOOK_ALIKES.values()} | {"ٱ": "ا"}
# Spellings that writers of a language mix freely.
_VARIANTS = {"ro": {"ş": "ș", "ţ": "ț"}, "hi": {"\u093c": "", "\u0901": "\u0902"}}
_APOSTROPHE = re.compile(f"[{APOSTROPHES[1:]}]")
_GAP = re.compile(f"[ \xa0{ZWNJ}]+")


def normalised(text: str, language: str) -> str:
    """Spellings in, forms out, one a line. Treating many in one go is what makes it quick."""
    if text.isascii() and language != "tr":
        return text.lower().replace("`", "'")
    text = unicodedata.normalize("NFKC", _APOSTROPHE.sub("'", _without_invisibles(text)))
    if language == "tr":
        text = text.replace("I", "ı")
    text = text.casefold().replace("i\u0307", "i")  # What İ folds to.
    pattern, replacements = _folding(language)
    return unicodedata.normalize("NFC", pattern.sub(lambda found: replacements[found[0]], text))


def presentable(spelling: str) -> str:
    """The same word without spaces or needless invisible characters, so that it can stand in a rule."""
    if spelling.isascii():
        return spelling
    return unicodedata.normalize("NFC", ZWNJ.join(map(_without_invisibles, _GAP.split(spelling))))


def _without_invisibles(text: str) -> str:
    return _invisibles().sub("", text)


@cache
def _invisibles() -> re.Pattern[str]:
    codes = np.flatnonzero(character_kinds()[:0x10000] == INVISIBLE)
    return re.compile(f"[{''.join(map(chr, codes))}\U000e0100-\U000e01ef]+")


@cache
def _folding(language: str) -> tuple[re.Pattern[str], dict[str, str]]:
    replacements = dict.fromkeys(map(chr, (0x20, *_ARABIC_MARKS)), "")
    replacements |= {
        digit: str(unicodedata.decimal(digit))
        for digit in map(chr, range(0x660, 0x1100))
        if digit.isdecimal()
    }
    replacements |= _ARABIC if language == "ar" else _PERSIAN
    if language != "tr":
        replacements["ı"] = "i"  # So that IŞIK meets ışık even if the language is not known.
    if language != "yi":
        replacements |= dict.fromkeys(map(chr, _HEBREW_MARKS), "")
    replacements |= _VARIANTS.get(language, {})
    return re.compile(f"[{''.join(replacements)}]"), replacements
