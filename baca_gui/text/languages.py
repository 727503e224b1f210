"""The languages that words can be found and stemmed in, and telling which one a corpus is written in."""

import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from baca_gui.errors import BacaError

LANGUAGES_WITH_CAPITAL_NOUNS = ("de",)
LANGUAGES = {
    "ar": "Arabic",
    "hy": "Armenian",
    "eu": "Basque",
    "ca": "Catalan",
    "zh": "Chinese",
    "cs": "Czech",
    "da": "Danish",
    "nl": "Dutch",
    "en": "English",
    "eo": "Esperanto",
    "et": "Estonian",
    "fi": "Finnish",
    "fr": "French",
    "de": "German",
    "el": "Greek",
    "hi": "Hindi",
    "hu": "Hungarian",
    "id": "Indonesian",
    "ga": "Irish",
    "it": "Italian",
    "ja": "Japanese",
    "lt": "Lithuanian",
    "ne": "Nepali",
    "no": "Norwegian",
    "fa": "Persian",
    "pl": "Polish",
    "pt": "Portuguese",
    "ro": "Romanian",
    "ru": "Russian",
    "sr": "Serbian",
    "st": "Sesotho",
    "es": "Spanish",
    "sv": "Swedish",
    "ta": "Tamil",
    "th": "Thai",
    "tr": "Turkish",
    "yi": "Yiddish",
}
UNSTEMMED = ("none", "zh", "ja", "th")
# Arabic keyboards and Windows-1256 have other code points for Persian yeh and kaf.
PERSIAN_LOOK_ALIKES = {"ي": "ی", "ى": "ی", "ك": "ک"}
# Persian writes these joined to their word, after a ZWNJ or after a space.
PERSIAN_PREFIXES = "می نمی"
PERSIAN_SUFFIXES = "ها های هایی هائی هایم هایت هایش هایمان هایتان هایشان هاست"


def look_alikes(letter: str) -> str:
    """A Persian letter, then those that stand for it."""
    return letter + "".join(other for other, persian in PERSIAN_LOOK_ALIKES.items() if persian == letter)


def language_code(typed: str) -> str:
    """The code for a name such as Persian, FA or fa-IR."""
    name = typed.strip().lower()
    codes = {language.lower(): code for code, language in LANGUAGES.items()}
    return codes.get(name) or name.replace("_", "-").partition("-")[0]


def check_language(code: str) -> None:
    if code != "none" and code not in LANGUAGES:
        raise BacaError(
            f'Language "{code}" is not known: use auto, none or one of {", ".join(sorted(LANGUAGES))}.'
        )


@cache
def word_lists(name: str = "stop_words") -> dict[str, dict[str, str]]:
    return tomllib.loads(files(__package__).joinpath(f"{name}.toml").read_text("utf-8"))


def stop_words(language: str) -> tuple[str, ...]:
    return tuple(sorted(word_lists()["stop_words"].get(language, "").split()))


def function_words(language: str) -> tuple[str, ...]:
    """Those beyond the stop list."""
    return tuple(word_lists("function_words")["function_words"].get(language, "").split())


def number_words(language: str) -> tuple[str, ...]:
    return tuple(word_lists("number_words")["number_words"].get(language, "").split())


def negations(language: str) -> tuple[str, ...]:
    return tuple(word_lists("function_words")["negations"].get(language, "").split())


def detect_language(texts: Sequence[str]) -> str:
    """The code of the language, or "none" if unsure."""
    from baca_gui.text.detection import detect  # Here, so that listing the languages loads no NumPy.

    return detect(texts)
