"""Deriving stems again from their spellings, for rules that another stemmer made."""

from bisect import bisect
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate
from typing import Any

import numpy as np

from baca_gui.rules.conditions import And, Condition, Phrase, Term, Word, WordList
from baca_gui.rules.edits import merged_duplicates
from baca_gui.rules.model import Model
from baca_gui.rules.rule_set import RuleSet
from baca_gui.rules.strength import LengthFactor
from baca_gui.rules.syntax import RuleSyntaxError, parse
from baca_gui.text.analyzer import Analyzer

_KEPT = ("weight", "support", "confidence", "fires_on", "flags", "notes", "typed")


def _differs(new: Condition, old: Condition) -> bool:
    return new.key() != old.key() or list(new.lists()) != list(old.lists())


class Restemmer:
    def __init__(self) -> None:
        self.changed: set[str] = set()
        """The spellings whose stems were not the stored ones."""
        self._fresh: dict[Term, Condition] = {}

    def model(self, model: Model) -> Model:
        rules, factor = self.rules(model.rules, model.analyzer), model.length_factor
        if factor and factor.importance is not None:
            factor = self._importance(factor, model)
        same = rules is model.rules and factor is model.length_factor
        return model if same else replace(model, rules=rules, length_factor=factor)

    def rules(self, rules: RuleSet, analyzer: Analyzer) -> RuleSet:
        """In the same order. Rules that have become the same are merged."""
        fresh = self._terms(rules.terms, rules.spellings, analyzer)
        stale = [old for old, new in zip(rules.terms, fresh, strict=True) if new.key() != repr(old)]
        self._derive(rules.expressions[rules.lengths == 0], analyzer)
        suspects = rules.holding(stale) | (rules.typed != "") | (rules.lengths == 0)
        trees = {row: self._rule(rules, row, fresh, analyzer) for row in np.flatnonzero(suspects).tolist()}
        trees = {row: new for row, new in trees.items() if _differs(new, rules.expression(row))}
        if not trees:
            return rules
        rows = np.array(list(trees))
        derived = RuleSet.from_expressions(rules.classes, rules.labels[rows], list(trees.values()))
        derived = derived.changed(**{name: getattr(rules, name)[rows] for name in _KEPT})
        # Only a plain word set can do without its text.
        untyped = np.flatnonzero((derived.typed == "") & (derived.lengths == 0))
        derived = derived.changed(untyped, typed=[rules.text(row) for row in rows[untyped]])
        others = np.setdiff1d(np.arange(len(rules)), rows)
        joined = rules.take(others).compacted().joined(derived)
        return merged_duplicates(joined.take(np.argsort(np.r_[others, rows])))

    def word_list(self, old: WordList, analyzer: Analyzer) -> WordList:
        self._derive([old], analyzer)
        return old.with_parts(
            [part.with_words(lambda word: self._word(word, analyzer)) for part in old.parts]
        )

    def _derive(self, trees: Iterable[Condition], analyzer: Analyzer) -> None:
        """In one go, because a model can have thousands of phrases."""
        words = [word for word in {word for tree in trees for word in tree.words()} if isinstance(word, Term)]
        stems = self._terms([each.term for each in words], [each.spelling for each in words], analyzer)
        self._fresh = dict(zip(words, stems, strict=True))

    def _rule(self, rules: RuleSet, row: int, fresh: Sequence[Condition], analyzer: Analyzer) -> Condition:
        if not rules.lengths[row]:
            return rules.expression(row).with_words(lambda word: self._word(word, analyzer))
        if rules.typed[row]:
            # Word sets share one spelling of each stem, which need not be the one typed in this rule.
            with suppress(RuleSyntaxError):
                typed = parse(rules.typed[row], analyzer)
                old = {rules.terms[word] for word in rules.words[row] if word >= 0}
                terms = (leaf for leaf in typed.words() if isinstance(leaf, Term))
                self.changed.update(leaf.spelling for leaf in terms if leaf.term not in old)
                return typed
            return rules.expression(row)
        return And.of([fresh[word] for word in rules.words[row] if word >= 0])

    def _word(self, word: Word, analyzer: Analyzer) -> Condition:
        fresh = self._fresh[word] if isinstance(word, Term) else word.restemmed(analyzer)
        if fresh != word:
            self.changed.add(word.spelling)
        return fresh

    def _terms(self, terms: Sequence[str], spellings: Sequence[str], analyzer: Analyzer) -> list[Condition]:
        """A word that is now several is a phrase. What is no word stays as it was."""
        starts = [0, *accumulate(len(spelling) + 1 for spelling in spellings)]
        text = "\n".join(spellings)
        found: list[dict[int, Any]] = [{} for _ in spellings]
        words = analyzer.typed_words(text)
        for word in words:
            # The Han characters that follow their word have its start.
            found[bisect(starts, word.start) - 1].setdefault(word.start, word)
        fresh: list[Condition] = []
        for term, spelling, own in zip(terms, spellings, found, strict=True):
            parts = tuple(Term(word.term, text[word.start : word.end]) for word in own.values())
            if not parts or "".join(part.spelling for part in parts) != spelling:
                parts = (Term(term, spelling),)
            if parts != (Term(term, spelling),):
                self.changed.add(spelling)
            fresh.append(parts[0] if len(parts) == 1 else Phrase(parts, spelling))
        return fresh

    def _importance(self, factor: LengthFactor, model: Model) -> LengthFactor:
        assert factor.importance is not None
        spelt = dict(zip(model.rules.terms, model.rules.spellings, strict=True))
        terms = [term for term, _ in factor.importance]
        spellings = factor.spellings or [spelt.get(term, "") for term in terms]
        entries: dict[str, tuple[float, str]] = {}
        fresh = self._terms(terms, spellings, model.analyzer)
        for node, (term, value), spelling in zip(fresh, factor.importance, spellings, strict=True):
            term = node.term if isinstance(node, Term) else term
            # Words that have become one are at least as common as the commonest of them.
            entries[term] = min(entries.get(term, (value, spelling)), (value, spelling))
        if list(entries) == terms:
            return factor
        importance = tuple((term, value) for term, (value, _) in entries.items())
        return replace(factor, importance=importance, spellings=tuple(each for _, each in entries.values()))
