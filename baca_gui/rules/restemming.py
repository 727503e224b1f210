"""Deriving stems again from their spellings, for rules that another stemmer made."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate

import numpy as np

from baca_gui.rules.edits import merged_duplicates
from baca_gui.rules.expression import (
    And,
    Expression,
    Near,
    Negated,
    Not,
    Or,
    Phrase,
    Prefix,
    Shape,
    Term,
    canonical,
    combined,
    leaves,
)
from baca_gui.rules.model import Model
from baca_gui.rules.rule_set import RuleSet
from baca_gui.rules.strength import LengthFactor
from baca_gui.rules.syntax import RuleSyntaxError, parse
from baca_gui.text.analyzer import Analyzer, Word

_KEPT = ("weight", "support", "confidence", "fires_on", "flags", "notes", "typed")


class Restemmer:
    def __init__(self) -> None:
        self.changed: set[str] = set()
        """The spellings whose stems were not the stored ones."""
        self._fresh: dict[Term, Expression] = {}

    def model(self, model: Model) -> Model:
        rules, factor = self.rules(model.rules, model.analyzer), model.length_factor
        if factor and factor.importance is not None:
            factor = self._importance(factor, model)
        same = rules is model.rules and factor is model.length_factor
        return model if same else replace(model, rules=rules, length_factor=factor)

    def rules(self, rules: RuleSet, analyzer: Analyzer) -> RuleSet:
        """In the same order. Rules that have become the same are merged."""
        fresh = self._terms(rules.terms, rules.spellings, analyzer)
        stale = [old for old, new in zip(rules.terms, fresh, strict=True) if canonical(new) != repr(old)]
        # In one go, because a model can have thousands of phrases.
        trees_leaves = (leaf for tree in rules.expressions[rules.lengths == 0] for leaf in leaves(tree))
        inner = list({leaf for leaf in trees_leaves if isinstance(leaf, Term)})
        derived_inner = self._terms(
            [each.term for each in inner], [each.spelling for each in inner], analyzer
        )
        self._fresh = dict(zip(inner, derived_inner, strict=True))
        suspects = rules.holding(stale) | (rules.typed != "") | (rules.lengths == 0)
        trees = {row: self._rule(rules, row, fresh, analyzer) for row in np.flatnonzero(suspects).tolist()}
        trees = {row: new for row, new in trees.items() if canonical(new) != canonical(rules.expression(row))}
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

    def _rule(self, rules: RuleSet, row: int, fresh: Sequence[Expression], analyzer: Analyzer) -> Expression:
        if not rules.lengths[row]:
            return self._tree(rules.expressions[row], analyzer)
        if rules.typed[row]:
            # Word sets share one spelling of each stem, which need not be the one typed in this rule.
            with suppress(RuleSyntaxError):
                typed = parse(rules.typed[row], analyzer)
                old = {rules.terms[word] for word in rules.words[row] if word >= 0}
                terms = (leaf for leaf in leaves(typed) if isinstance(leaf, Term))
                self.changed.update(leaf.spelling for leaf in terms if leaf.term not in old)
                return typed
            return rules.expression(row)
        return combined(And, [fresh[word] for word in rules.words[row] if word >= 0])

    def _tree(self, node: Expression, analyzer: Analyzer) -> Expression:
        match node:
            case Term():
                return self._fresh[node]
            case Prefix(form, spelling):
                words = analyzer.typed_words(spelling)
                if len(words) == 1 and words[0].form != form:
                    self.changed.add(spelling)
                    return Prefix(words[0].form, spelling)
            case Phrase(parts, spelling):
                inner: list[Term | Prefix | Shape] = []
                for part in parts:
                    inner += [part] if isinstance(part, Shape) else leaves(self._tree(part, analyzer))
                return Phrase(tuple(inner), spelling)
            case Near((left, right), distance):
                return Near((self._tree(left, analyzer), self._tree(right, analyzer)), distance)
            case And(parts) | Or(parts):
                return combined(type(node), [self._tree(part, analyzer) for part in parts])
            case Not(part) | Negated(part):
                return type(node)(self._tree(part, analyzer))
        return node

    def _terms(self, terms: Sequence[str], spellings: Sequence[str], analyzer: Analyzer) -> list[Expression]:
        """A word that is now several is a phrase. What is no word stays as it was."""
        starts = [0, *accumulate(len(spelling) + 1 for spelling in spellings)]
        text = "\n".join(spellings)
        found: list[dict[int, Word]] = [{} for _ in spellings]
        words = analyzer.typed_words(text)
        for place, word in zip(
            np.searchsorted(starts, [w.start for w in words], "right"), words, strict=True
        ):
            # The Han characters that follow their word have its start.
            found[place - 1].setdefault(word.start, word)
        fresh: list[Expression] = []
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
