"""Seed words as written rules."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial

from baca_gui.corpus.column_table import ColumnTable
from baca_gui.errors import BacaError
from baca_gui.rules.conditions import Condition, WordList
from baca_gui.rules.rule_set import Flag, RuleSet
from baca_gui.rules.syntax import RuleSyntaxError, parse
from baca_gui.text.analyzer import Analyzer
from baca_gui.wording import listed


def seed_rules(
    seeds: Mapping[str, Sequence[str]],
    analyzer: Analyzer,
    columns: ColumnTable | None = None,
    lists: Sequence[WordList] = (),
) -> RuleSet:
    """One rule for each seed of each class."""
    classes, read = sorted(seeds), partial(parse, analyzer=analyzer, columns=columns, lists=lists)
    pairs = [(label, _parsed(seed, name, read)) for label, name in enumerate(classes) for seed in seeds[name]]
    rules = RuleSet.from_expressions(classes, [label for label, _ in pairs], [rule for _, rule in pairs])
    return rules.flagged(add=Flag.WRITTEN).distinct()


def _parsed(seed: str, name: str, read: Callable[[str], Condition]) -> Condition:
    """A seed may be any rule. Several plain words are a phrase."""
    words = seed.split()
    if len(words) > 1 and all(word.isalnum() and not word.isupper() for word in words):
        with suppress(RuleSyntaxError):
            return read(f'"{seed.strip()}"')
    try:
        return read(seed)
    except RuleSyntaxError as error:
        raise BacaError(f"The seed {listed([seed])} of {listed([name])} cannot be read. {error}") from error
