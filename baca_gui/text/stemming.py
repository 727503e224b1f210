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
# The stemmer leaves "and" on before the article. In "parent" and "governor" those letters are the word's own.
_ARABIC_CONJUNCTION = re.compile(
    r"^(?!والد(?:ة|ا|ان|ين|[تي]?(?:ي|ه|ها|هم|هما|ك|كم|نا))$|والي[اه]$)[وف](?=ال\w\w)", re.M
)
# The words within forms that the stemmers see through: each pattern's group, in lines of forms.
_ELIDED = r"^[a-z]{1,6}'(.+)"
_POSSESSIVE = r"^([^'\n]++)'"
_BEHIND_CLITICS = {
    **dict.fromkeys(("fr", "it", "ca", "ga"), (_ELIDED,)),
    **dict.fromkeys(("en", "nl", "tr"), (_POSSESSIVE,)),
    "ar": (r"^[وف]?(?:[بك]?ال|لل)(..+)", r"^[وف]?[بل](.{4,})", r"^[وف](.{4,})"),
}
# The Hindi stemmer would cut "new", "not" and "May" down to a consonant each.
_MIN_STEM_LENGTH = {"hi": 2}


def stems(forms: str, language: str, version: int) -> str:
    """Forms in, terms out, one a line."""
    if language in UNSTEMMED or not forms:
        return forms
    if language == "ar" and version > 1:
        forms = _ARABIC_CONJUNCTION.sub("", forms)
    bare = (_AFFIXES[language].sub("", forms) if language in _AFFIXES else forms).splitlines()
    # A stemmer is cheap to make, and must not be shared between threads.
    found = Stemmer.Stemmer(language, 0).stemWords(bare)
    shortest = _MIN_STEM_LENGTH.get(language, 1)
    if shortest > 1 or not all(found):
        pairs = zip(found, forms.splitlines(), strict=True)
        found = [stem if len(stem) >= shortest else form for stem, form in pairs]
    return "\n".join(found) + "\n"


def words_behind_clitics(forms: str, language: str) -> list[tuple[int, int]]:
    """The spans of "abonnement" in "l'abonnement" and the like, in forms that stand one a line."""
    patterns = _BEHIND_CLITICS.get(language, ())
    return [found.span(1) for pattern in patterns for found in re.finditer(pattern, forms, re.M)]
