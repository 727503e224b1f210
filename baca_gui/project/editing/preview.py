"""What a rule would do, worked out while it is being typed."""

from collections.abc import Iterator
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.bit_table import as_bits, as_rows
from baca_gui.corpus.column_table import ColumnTable
from baca_gui.corpus.splits import Part
from baca_gui.evaluation.results import Effect
from baca_gui.project.editing.effects import effect_of
from baca_gui.project.editing.rule_commands import rewrite_rule, set_always, typed_rule, write_rule
from baca_gui.project.state import Change, State
from baca_gui.rules.conditions import Compare, Condition, Prefix, Term, Within, Word, WordList
from baca_gui.rules.conditions.columns import written_column, written_value
from baca_gui.rules.conditions.words import written_word
from baca_gui.rules.edits import terms_of
from baca_gui.rules.matching import documents_matching, match
from baca_gui.rules.rule_set import Flag, RuleSet
from baca_gui.rules.votes import DecisionKind
from baca_gui.wording import listed

MAX_PHRASE_LENGTH = 3
MAX_SELECTED_WORDS = 8
_UNLIKELY = 0.25  # By judgement: below this confidence, the preview names a likelier class.


class Draft(NamedTuple):
    """A rule that is being typed."""

    text: str
    label: str
    always: bool = False
    replacing: int | None = None
    """The id of the rule that is being edited."""


class RulePreview(NamedTuple):
    rule: RuleSet
    """One rule, with its counts on the training documents and its starting weight."""
    matches: NDArray[np.intp]
    effect: Effect
    remarks: list[str]
    change: Change
    """What saving the draft gives, already measured."""


def save_draft(state: State, draft: Draft) -> Change:
    """The command that the editor runs, and so the one that its preview measures."""
    if draft.replacing is None:
        label, state = write_rule(state, draft.text, draft.label, draft.always)
    else:
        label, state = rewrite_rule(state, draft.replacing, draft.text, draft.label)
    saved = _in_model(state, draft)
    if saved.has(Flag.ALWAYS)[0] != draft.always:
        state = set_always(state, saved.ids, draft.always).state
    return Change(label, state)


def preview(state: State, draft: Draft) -> RulePreview:
    change = save_draft(state, draft)
    after = change.state
    rule = _in_model(after, draft)
    remarks = word_remarks(state, typed_rule(state, draft.text, draft.label).expression(0))
    if rule.label(0) not in state.classes:
        remarks.append(f"{listed([rule.label(0)])} is a new class.")
    elif rule.ids[0] != draft.replacing and state.model.rules.among(rule.ids).any():
        remarks.append("The model has this rule already: saving makes it your own.")
    elif (
        (likely := likely_class(state, draft.text))
        and likely != rule.label(0)
        and rule.confidence[0] < _UNLIKELY
    ):
        remarks.append(f"It matches more documents of {listed([likely])} than of its own class.")
    return RulePreview(rule, matching_rows(after, rule), effect_of(state, after), remarks, change)


def likely_class(state: State, text: str) -> str | None:
    """The class of most of the training documents that a rule matches. A search has only one to offer."""
    rule, examples = typed_rule(state, text, state.classes[0]), state.dataset.training
    if state.dataset.positive or rule.has(Flag.OTHERWISE)[0]:
        return None
    sizes = examples.truth[match(rule, examples.index).document].sum(axis=0)
    return examples.classes[int(sizes.argmax())] if sizes.any() else None


def matching_rows(state: State, rule: RuleSet) -> NDArray[np.intp]:
    """The corpus rows that one rule matches, leaving out the test set."""
    dataset = state.dataset
    if rule.has(Flag.OTHERWISE)[0]:
        basis = state.model.classify(dataset.index).basis
        matched = as_bits(np.isin(basis, (DecisionKind.OTHERWISE, DecisionKind.NO_MATCH, DecisionKind.WEAK)))
    else:
        matched = documents_matching(rule, dataset.index)
    return as_rows(matched & ~as_bits((dataset.split.parts == Part.TEST) & dataset.examples.labelled))


def word_remarks(state: State, expression: Condition) -> list[str]:
    """Points out the words that do not do what a person may expect."""
    index = state.dataset.index.as_written
    stopped = state.edits.banned_terms(state.analyzer)[None]
    compared = {
        leaf.column for leaf in _tests(expression) if isinstance(leaf, Compare) and leaf.operator == "="
    }
    remarks = []
    for leaf in _tests(expression):
        if isinstance(leaf, Compare):
            remarks += _value_remarks(index.columns, leaf)
        elif isinstance(leaf, WordList) and not leaf.parts:
            remarks.append(f"The list “{leaf.name}” is empty.")
        elif not isinstance(leaf, Term):
            if isinstance(leaf, Word) and not len(leaf.forms(index)):
                kind = (
                    f"starts with “{leaf.spelling}”" if isinstance(leaf, Prefix) else f"fits {leaf.written()}"
                )
                remarks.append(f"No document holds a word that {kind}.")
        elif column := next(
            (each for each in compared if index.columns.equal_to(each, leaf.spelling).any()), ""
        ):
            both = f"{written_column(column)} = (one OR {written_value(leaf.spelling)})"
            remarks.append(
                f"“{leaf.spelling}” is sought in the text. For a value of that column, write {both}."
            )
        elif index.term_id(leaf.term) < 0:
            remarks.append(f"No document holds “{leaf.spelling}”.")
        elif not index.document_frequency[index.term_id(leaf.term)]:
            remarks.append(f"“{leaf.spelling}” stands only in ignored lines: see Ignored on the Corpus page.")
        elif leaf.term in stopped:
            remarks.append(_stopped_remark(state, leaf))
    return list(dict.fromkeys(remarks))


def _tests(condition: Condition) -> Iterator[Condition]:
    """The innermost conditions, without the entries of lists and the words of other columns."""
    if not condition.parts or isinstance(condition, WordList | Within):
        yield condition
    else:
        for part in condition.parts:
            yield from _tests(part)


def _value_remarks(columns: ColumnTable, compare: Compare) -> list[str]:
    is_text = compare.number is None and compare.date is None
    if not is_text or columns.equal_to(compare.column, compare.value).any():
        return []
    common = listed([value[:30] for value in islice(filter(None, columns.values(compare.column)), 5)])
    return [f"No document has “{compare.value}” under “{compare.column}”, which has {common or 'nothing'}."]


def rule_from_selection(state: State, selected: str) -> str:
    """A few words make a phrase. From a longer stretch, the rarest words are joined by AND."""
    # The Han characters that follow a word share its span, and are no further words of the selection.
    words = [next(same) for _, same in groupby(state.analyzer.typed_words(selected), lambda word: word.start)]
    spelled = [selected[word.start : word.end] for word in words]
    if 1 < len(words) <= MAX_PHRASE_LENGTH:
        return f'"{" ".join(spelled)}"'
    stopped = state.edits.banned_terms(state.analyzer)[None]
    by_term = dict(zip((word.term for word in words), spelled, strict=True))
    telling = [term for term in by_term if term not in stopped] or list(by_term)
    index = state.dataset.index
    rarest = sorted(telling, key=lambda term: index.document_frequency[index.term_id(term)])
    kept = set(rarest[:MAX_SELECTED_WORDS])
    return " AND ".join(written_word(by_term[term]) for term in telling if term in kept)


def _stopped_remark(state: State, word: Term) -> str:
    on_list = word.term in terms_of(state.edits.stop_words(state.analyzer), state.analyzer)
    where = "on the stop list" if on_list else "banned"
    return f"“{word.spelling}” is {where}. That only keeps it out of mined rules: yours still matches it."


def _in_model(state: State, draft: Draft) -> RuleSet:
    rules = state.model.rules
    return rules.take(rules.among(typed_rule(state, draft.text, draft.label).ids))
