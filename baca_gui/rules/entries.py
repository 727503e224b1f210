"""The entries of a dictionary or a named list, which are plain text, as conditions."""

import re
from collections.abc import Sequence

import numpy as np

from baca_gui.errors import BacaError
from baca_gui.rules.conditions import Condition, Exact, Term, WordList
from baca_gui.rules.rule_set import RuleSet
from baca_gui.rules.syntax import parse_entries
from baca_gui.text.analyzer import Analyzer

_RULE = re.compile(r".* (AND|OR|NOT|NEAR/\d+) .*|LIST\(.+\)|/.+/i?")
_ENTRY = re.compile(r'\s*("[^"\n]*"|“[^”\n]*”|[^,;،؛、，；\t\r\n]+)')
_INNER_SIGN = re.compile(r"[\[\](){}|@]|#\w|[$%€£]")
_SIGNS = "Only a rule with a /regular expression/ can match such signs."


def is_rule(entry: str) -> bool:
    """Whether it is written in rule syntax, and so says more than one entry can."""
    return bool(_RULE.fullmatch(entry))


def as_list_name(name: str) -> str:
    return " ".join(re.sub("[()（）]", " ", name).split())


def entries_among(rules: RuleSet) -> list[Condition]:
    """Those of the rules that a list can hold: words and phrases, and none that is a vote against."""
    conditions = map(rules.expression, np.flatnonzero(rules.weight >= 0).tolist())
    return [each for each in conditions if WordList("list", (each,)).is_valid()]


def split_entries(text: str) -> list[str]:
    return list(filter(None, map(str.strip, _ENTRY.findall(text))))


def typed_entries(
    texts: Sequence[str], analyzer: Analyzer, exact: bool = False
) -> list[Condition | BacaError]:
    """Each as a word or a phrase, or else its fault. With `exact`, a single word is not inflected."""
    found: list[Condition | BacaError] = [
        *parse_entries([text.replace("_", " ") for text in texts], analyzer)
    ]
    for place, (text, each) in enumerate(zip(texts, found, strict=True)):
        if is_rule(text):
            found[place] = BacaError(
                "An entry is one word or phrase: join them with AND, OR or NOT in a rule."
            )
        elif isinstance(each, Condition) and (
            sign := _INNER_SIGN.search(re.sub(r"EXACT\((.+?)\)", "", text))
        ):
            # A phrase would pass over it, and so quietly match something else.
            found[place] = BacaError(f"“{sign[0][0]}” is no part of a word. {_SIGNS}")
        elif isinstance(each, BacaError) and " is not a word" in str(each):
            # The parser's advice is on how to write rules.
            found[place] = BacaError(f"{str(each).partition(' is not a word')[0]} is not a word. {_SIGNS}")
    if exact:
        terms = {place: each.spelling for place, each in enumerate(found) if isinstance(each, Term)}
        # The characters of a Chinese word follow it, and start where it does.
        forms = {word.start: word.form for word in reversed(analyzer.typed_words("\n".join(terms.values())))}
        start = 0
        for place, spelling in terms.items():
            if start in forms:
                found[place] = Exact(forms[start], spelling)
            start += len(spelling) + 1
    return found
