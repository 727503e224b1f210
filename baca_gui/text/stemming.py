"""From forms to terms, by the Snowball stemmers."""

import re

import Stemmer

from baca_gui.text.languages import UNSTEMMED

# What a stemmer would leave on: the plural of a short Persian noun, and a Catalan elided article.
_AFFIXES = {
    "fa": re.compile(
        r"ها(?<=\w\wها)(?<!^تنها)(?<!^(?:انت|اشت|منت|اژد)ها)(?:ی(?:ی|م|ت|ش|مان|تان|شان)?|ئی|ست)?$", re.M
    ),
    "ca": re.compile(r"^[dlmnst]'", re.M),
}
# The Hindi stemmer would cut "new", "not" and "May" down to a consonant each.
_MIN_STEM_LENGTH = {"hi": 2}


def stems(forms: str, language: str) -> str:
    """Forms in, terms out, one a line."""
    if language in UNSTEMMED or not forms:
        return forms
    bare = (_AFFIXES[language].sub("", forms) if language in _AFFIXES else forms).splitlines()
    # A stemmer is cheap to make, and must not be shared between threads.
    found = Stemmer.Stemmer(language, 0).stemWords(bare)
    shortest = _MIN_STEM_LENGTH.get(language, 1)
    if shortest > 1 or not all(found):
        pairs = zip(found, forms.splitlines(), strict=True)
        found = [stem if len(stem) >= shortest else form for stem, form in pairs]
    return "\n".join(found) + "\n"
