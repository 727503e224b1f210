"""Seed words as written rules."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from baca_gui.errors import BacaError
from baca_gui.rules.conditions import Condition
from baca_gui.rules.rule_set import Flag, RuleSet
from baca_gui.rules.syntax import RuleSyntaxError, parse
from baca_gui.text.analyzer import Analyzer
from baca_gui.wording import listed


def seed_rules(seeds: Mapping[str, Sequence[str]], analyzer: Analyzer) -> RuleSet:
    """One rule for each seed of each class."""
    classes = sorted(seeds)
    pairs = [
        (label, _parsed(seed, name, analyzer)) for label, name in enumerate(classes) for seed in seeds[name]
    ]
    rules = RuleSet.from_expressions(classes, [label for label, _ in pairs], [rule for _, rule in pairs])
    return rules.flagged(add=Flag.WRITTEN).distinct()


def _parsed(seed: str, name: str, analyzer: Analyzer) -> Condition:
    """A seed may be any rule. Several plain words are a phrase."""
    words = seed.split()
    if len(words) > 1 and all(word.isalnum() and not word.isupper() for word in words):
        with suppress(RuleSyntaxError):
            return parse(f'"{seed.strip()}"', analyzer)
    try:
        return parse(seed, analyzer)
    except RuleSyntaxError as error:
        raise BacaError(f"The seed {listed([seed])} of {listed([name])} cannot be read. {error}") from error
