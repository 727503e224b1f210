"""What the expert has decided. It outlives every model, and is applied to each new one."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.rules.conditions import Condition, Term, WordList
from baca_gui.rules.rule_set import EXPERTS, INACTIVE, Flag, RuleSet
from baca_gui.rules.syntax import RuleSyntaxError, parse, parse_entries
from baca_gui.text.analyzer import Analyzer

# A fit keeps the sign of the weight that it starts from.
_FAINTLY_AGAINST = -1e-3


class Ban(NamedTuple):
    """A word that mined rules may not use."""

    word: str
    label: str | None = None
    """None bans the word from every class."""


def terms_of(words: Iterable[str], analyzer: Analyzer) -> set[str]:
    return {word.term for word in analyzer.typed_words("\n".join(words))}


def _terms_by_class(bans: Iterable[Ban], analyzer: Analyzer) -> dict[str | None, set[str]]:
    words: dict[str | None, list[str]] = {}
    for word, label in bans:
        words.setdefault(label, []).append(word)
    return {label: terms_of(each, analyzer) for label, each in words.items()}


@dataclass(frozen=True, eq=False)
class Edits:
    rules: RuleSet = field(default_factory=RuleSet.empty)
    """Every rule that the expert wrote or touched, deleted ones included."""
    bans: tuple[Ban, ...] = ()
    stop_words_added: tuple[str, ...] = ()
    stop_words_removed: tuple[str, ...] = ()
    ignored_lines: tuple[str, ...] = ()
    lists: tuple[WordList, ...] = ()

    @property
    def shown(self) -> RuleSet:
        """The rules that stand in every model, switched on or not."""
        return self.rules.take(~self.rules.has(Flag.DELETED))

    def stop_words(self, analyzer: Analyzer) -> list[str]:
        listed = {*analyzer.stop_words, *self.stop_words_added}
        return sorted(listed.difference(self.stop_words_removed))

    def banned_terms(self, analyzer: Analyzer) -> dict[str | None, set[str]]:
        """By class; those under None, the stop words among them, are banned from all."""
        return {None: set()} | _terms_by_class([*map(Ban, self.stop_words(analyzer)), *self.bans], analyzer)

    def banned_among(self, rules: RuleSet, analyzer: Analyzer) -> NDArray[np.bool_]:
        banned = rules.holding(terms_of(self.stop_words(analyzer), analyzer))
        # The language's own stop words may stand in a phrase, or in the value of a column.
        chosen = _terms_by_class([*self.bans, *map(Ban, self.stop_words_added)], analyzer)
        values = {row: terms_of(each, analyzer) for row, each in rules.literals.items()} if chosen else {}
        for label, terms in chosen.items():
            holding = rules.holding(terms) | rules.phrases_holding(terms)
            holding[[row for row, held in values.items() if held & terms]] = True
            in_scope = np.array([label in (None, name) for name in rules.classes], bool)
            banned |= holding & in_scope[rules.labels]
        return banned

    def without_mined(self, rules: RuleSet, unwanted: NDArray[np.bool_]) -> RuleSet:
        """The expert's rules are exempt."""
        return rules.take(~(unwanted & rules.voting & ~rules.among(self.rules.ids)))

    def without_fitted_weights(self) -> "Edits":
        """With only what the expert decided: typed weights, and that a written rule is a vote against."""
        rules = self.rules
        against = rules.has(Flag.WRITTEN) & (rules.weight < 0)
        weight = np.where(rules.has(Flag.FIXED), rules.weight, np.where(against, _FAINTLY_AGAINST, 0))
        return replace(self, rules=rules.changed(weight=weight))

    def recording(self, touched: RuleSet) -> "Edits":
        """With these rules as they now stand; a rule that is back to being just mined needs no record."""
        place = self.rules.rows_of(touched.ids)
        others = np.flatnonzero(~self.rules.among(touched.ids))
        # Each keeps its place, which is the order of the "always" rules; new ones go last.
        order = np.argsort(np.r_[others, np.where(place < 0, len(self.rules), place)], kind="stable")
        rules = self.rules.take(others).joined(touched.compacted()).take(order)
        return replace(self, rules=rules.take(rules.has(EXPERTS | INACTIVE)))

    def applied_to(self, rules: RuleSet) -> RuleSet:
        """The expert's rules, then the mined ones that the expert has not touched.

        What was learnt about a touched rule, its counts and a weight that was not typed, comes from `rules`.
        """
        if not len(self.rules):
            return rules
        own = self.shown.with_classes(rules.classes)
        source = rules.rows_of(own.ids)
        found = source >= 0
        learnt = {name: getattr(rules, name)[source[found]] for name in ("support", "confidence", "fires_on")}
        fitted = found & ~own.has(Flag.FIXED)
        own = own.changed(found, **learnt).changed(fitted, weight=rules.weight[source[fitted]])
        return own.joined(rules.take(~rules.among(self.rules.ids)))

    def with_lists(self, lists: Sequence[WordList], renamed: Mapping[str, WordList] | None = None) -> "Edits":
        """The rules follow. `renamed` has lists by their old keys."""
        by_key = {each.key(): each for each in lists} | dict(renamed or {})
        return replace(self, lists=tuple(lists), rules=self.rules.with_lists(by_key))

    def parsed_again(self, analyzer: Analyzer) -> "Edits":
        """For another language, in which the same text can mean other stems."""
        old = self.rules
        columns = {name: getattr(old, name) for name in ("weight", "flags", "notes")}
        lists = tuple(_list_parsed_again(each, analyzer) for each in self.lists)
        expressions = [_parsed_or_dead(text, analyzer, lists) for text in old.texts()]
        rules = RuleSet.from_expressions(old.classes, old.labels, expressions, **columns)
        return replace(self, rules=merged_duplicates(rules), lists=lists)

    def with_classes_mapped(self, mapping: Mapping[str, str | None]) -> "Edits":
        """After classes were renamed, merged or, if mapped to None, dropped."""
        bans = (
            Ban(word, mapping.get(label, label) if label else None)
            for word, label in self.bans
            if label is None or mapping.get(label, label)
        )
        names = tuple(mapping.get(name, name) or "" for name in self.rules.classes)
        rules = replace(self.rules, classes=names).with_classes(sorted(set(names) - {""}))
        return replace(self, rules=merged_duplicates(rules), bans=tuple(dict.fromkeys(bans)))


def joined_notes(notes: Iterable[str]) -> str:
    return "\n".join(dict.fromkeys(filter(None, notes)))


def merged_duplicates(rules: RuleSet) -> RuleSet:
    """Where rules have become one, the one that has most say stays, with the notes of all that stood."""
    deleted = rules.has(Flag.DELETED)
    order = np.lexsort((~rules.has(Flag.FIXED), ~rules.has(Flag.ALWAYS), rules.has(Flag.OFF), deleted))
    merged = rules.take(np.sort(order[np.unique(rules.ids[order], return_index=True)[1]]))
    notes = [[note] for note in merged.notes]
    for row, note in zip(merged.rows_of(rules.ids[~deleted]), rules.notes[~deleted], strict=True):
        notes[row].append(note)
    return merged.changed(notes=list(map(joined_notes, notes)))


def _list_parsed_again(old: WordList, analyzer: Analyzer) -> WordList:
    fresh = parse_entries([entry.written() for entry in old.parts], analyzer)
    pairs = zip(old.parts, fresh, strict=True)
    return old.with_parts([new if isinstance(new, Condition) else entry for entry, new in pairs])


def _parsed_or_dead(text: str, analyzer: Analyzer, lists: Sequence[WordList]) -> Condition:
    try:
        return parse(text, analyzer, lists=lists)
    except RuleSyntaxError:
        # It matches nothing, but keeps its text for the expert to mend.
        return Term(text, text)
