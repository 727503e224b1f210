"""The forms of its words that a rule covers, and leaving one out."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.arrays import distinct
from baca_gui.corpus.index import TextIndex
from baca_gui.progress import SILENT, Progress
from baca_gui.project.editing import rule_commands
from baca_gui.project.state import Change, State
from baca_gui.rules.conditions import And, Condition, Exact, Except, Near, Negated, Or, Phrase, Term, Word
from baca_gui.rules.conditions.batch import Batch
from baca_gui.rules.matching import map_batches
from baca_gui.rules.rule_set import RuleSet


class Form(NamedTuple):
    """One form of a word, and the documents in which the rule matches it."""

    word: Exact
    documents: int
    """Those in which the rule matches this form, or would if it were not left out."""
    share: float
    """Of the labelled ones among them, those of the rule's class; NaN if none has a label."""
    left_out: bool


def forms_of(state: State, rule: RuleSet, progress: Progress = SILENT) -> list[Form]:
    """The commonest first, for each word that the documents have in several forms or that has lost one."""
    index, examples, condition = state.dataset.index, state.dataset.examples, rule.expression(0)
    units = list(_units(condition))
    left_out = {
        each.text
        for unit in units
        if isinstance(unit, Except)
        for each in unit.parts[1:]
        if isinstance(each, Exact)
    }
    whole = _with_units(condition, lambda unit: unit.parts[0] if isinstance(unit, Except) else unit)
    families = [word.forms(index) for unit in _units(whole) for word in unit.words()]
    if not families:
        return []
    documents, forms = _occurrences(whole, index, progress)
    counts = np.bincount(forms, minlength=len(index.forms))
    label = rule.label(0)
    inside = (
        examples.truth[:, examples.classes.index(label)]
        if label in examples.classes
        else np.zeros(len(index))
    )
    right, labelled = (
        np.bincount(forms, each[documents], len(counts)) for each in (inside, examples.labelled)
    )
    found: dict[int, Form] = {}
    for family in families:
        seen = [each for each in family.tolist() if counts[each] or index.forms[each] in left_out]
        if len(seen) > 1 or any(index.forms[each] in left_out for each in seen):
            for each in sorted(seen, key=lambda each: (-counts[each], index.forms[each])):
                word = Exact(index.forms[each], index.form_spelling(each))
                share = right[each] / labelled[each] if labelled[each] else np.nan
                found[each] = Form(word, int(counts[each]), float(share), word.text in left_out)
    return list(found.values())


def set_form(state: State, rule: RuleSet, form: Exact, covered: bool) -> Change:
    """Leaves a form out of a rule, or takes it in again. That makes it a rule of the expert's own."""
    text = text_with_form(state, rule, form, covered)
    step = f"{'Take in' if covered else 'Leave out'} the form “{form.spelling}”"
    return Change(step, rule_commands.rewrite_rule(state, int(rule.ids[0]), text).state)


def text_with_form(state: State, rule: RuleSet, form: Exact, covered: bool) -> str:
    index = state.dataset.index

    def changed(unit: Condition) -> Condition:
        inner, *others = unit.parts if isinstance(unit, Except) else (unit,)
        others = [each for each in others if each.key() != form.key()]
        if not covered and any(np.isin(form.forms(index), word.forms(index)).any() for word in inner.words()):
            others.append(form)
        return Except((_respelled(inner, others, index), *others)) if others else inner

    return _with_units(rule_commands.parsed(state, rule.text(0)), changed).written()


def _respelled(unit: Condition, left_out: list[Condition], index: TextIndex) -> Condition:
    """A word that is spelled as a form that it has lost takes the shortest that it keeps."""
    lost = {word.text for each in left_out for word in each.words()}
    if isinstance(unit, Term) and any(
        word.form in lost for word in index.analyzer.typed_words(unit.spelling)
    ):
        kept = [
            index.form_spelling(each) for each in unit.forms(index).tolist() if index.forms[each] not in lost
        ]
        return Term(unit.text, min(sorted(kept), key=len, default=unit.spelling))
    return unit


# Nothing else loses a form: under NOT that would match more, and a list has its own editor.
_JOINING, _UNITS = (And, Or, Near, Negated), (Word, Phrase, Except)


def _units(condition: Condition) -> Iterator[Condition]:
    if isinstance(condition, _UNITS):
        yield condition
    elif isinstance(condition, _JOINING):
        for part in condition.parts:
            yield from _units(part)


def _with_units(condition: Condition, change: Callable[[Condition], Condition]) -> Condition:
    if isinstance(condition, _JOINING):
        return condition.with_parts([_with_units(part, change) for part in condition.parts])
    return change(condition) if isinstance(condition, _UNITS) else condition


def _occurrences(
    condition: Condition, index: TextIndex, progress: Progress
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Each pair of a document and a form that makes the condition hold in it, once."""

    def pairs(start: int, stop: int) -> NDArray[np.int64]:
        batch = Batch([condition], index, start, stop)
        first, last = condition.evidence(batch)
        lengths = last - first + 1
        tokens = np.repeat(last - np.cumsum(lengths) + 1, lengths) + np.arange(lengths.sum())
        return distinct((batch.documents(tokens) + start) * len(index.forms) + index.tokens[tokens])

    return np.divmod(np.concatenate(map_batches(pairs, len(index), progress)), len(index.forms))
