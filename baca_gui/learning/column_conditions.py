"""Conditions on the ticked columns, for a learner to choose from, and warnings about them."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.dates import looks_like_dates
from baca_gui.corpus.examples import Examples
from baca_gui.corpus.index import TextIndex
from baca_gui.corpus.labels import spelling_key
from baca_gui.errors import BacaError
from baca_gui.learning.person_columns import holds_persons
from baca_gui.progress import Progress
from baca_gui.rules.conditions import Compare
from baca_gui.rules.edits import terms_of
from baca_gui.rules.matching import match
from baca_gui.rules.rule_set import RuleSet
from baca_gui.wording import listed

# All set by judgement. A rarer or longer value is likelier an identifier or free text than a category.
MIN_DOCUMENTS, MAX_VALUE_LENGTH, MAX_VALUES = 5, 60, 200
QUANTILES = np.arange(1, 10) / 10
# A column gives the label away if it alone mends this share of the errors of guessing the commonest class,
MAX_ERRORS_MENDED = 0.75
# or if one condition picks out a class with this precision and recall.
MAX_PRECISION, MAX_RECALL, MIN_CLASS_SIZE = 0.98, 0.8, 20


class ColumnRules(NamedTuple):
    """Each rule is one condition, of no class yet."""

    rules: RuleSet
    notices: tuple[str, ...]


def column_rules(
    examples: Examples, names: tuple[str, ...], banned: frozenset[str], progress: Progress
) -> ColumnRules:
    """No value that holds one of the `banned` stems is offered."""
    rules, notices = RuleSet.empty(("",)), []
    for name in names:
        progress.check()
        if (column := examples.index.columns.find(name)) is None:
            known = examples.index.columns.names
            choices = f"choose from {listed(known, 20)}" if known else "the documents have no other columns"
            raise BacaError(f"There is no column {listed([name])} to learn from: {choices}.")
        conditions = [
            each
            for each in _conditions(examples.index, column)
            if not (banned and banned & terms_of(each.literals(), examples.index.analyzer))
        ]
        own = RuleSet.from_expressions(("",), [0] * len(conditions), conditions)
        rules = rules.joined(own)
        if not conditions:
            notices.append(
                f"Nothing is learnt from the column {listed([column])}: its values are all the same, "
                "too rare, or look private, as the names of persons do."
            )
        elif told := _gives_away(own, examples, progress):
            notices.append(
                f"The column {listed([column])} gives the label away: {told}. If it is filled in only "
                "after a document is labelled, the figures are too high: do not learn from it."
            )
    return ColumnRules(rules.distinct(), tuple(notices))


def _conditions(index: TextIndex, name: str) -> Iterator[Compare]:
    table, hiding = index.columns, index.analyzer.strip_private
    cells = [cell for cell in map(str.strip, table.cells(name)) if cell]
    spellings: dict[str, list[str]] = {}
    for cell in cells:
        spellings.setdefault(cell.casefold(), []).append(cell)
    commonest = sorted(spellings, key=lambda key: (-len(spellings[key]), key))[:MAX_VALUES]
    values = {
        key: " ".join(Counter(sorted(spellings[key])).most_common(1)[0][0].split()) for key in commonest
    }
    if hiding and holds_persons(index, name, list(values.values())):
        return
    numbers = table.numbers(name)[np.isfinite(table.numbers(name))]
    is_numeric = len(numbers) > 0.9 * len(cells)
    if looks_like_dates(cells):
        days = np.sort(table.dates(name)[~np.isnat(table.dates(name))].astype("datetime64[D]"))
        cuts = np.unique(days[(QUANTILES * len(days)).astype(int)])
        yield from _either_side(name, cuts[cuts > days[0]].astype(str).tolist())
    elif is_numeric and len(spellings) > 2:
        # Rounded to two digits, a threshold is easy to read and is nobody's own number.
        cuts = np.unique([float(f"{cut:.2g}") for cut in np.quantile(numbers, QUANTILES, method="lower")])
        cuts = cuts[(cuts > numbers.min()) & (cuts <= numbers.max())]
        yield from _either_side(name, [np.format_float_positional(cut, trim="-") for cut in cuts])
    if looks_like_dates(cells) or (is_numeric and len(spellings) > len(cells) / (2 * MIN_DOCUMENTS)):
        return
    for key, value in values.items():
        usable = MIN_DOCUMENTS <= len(spellings[key]) < len(index) and len(value) <= MAX_VALUE_LENGTH
        if (
            usable
            and spelling_key(value)
            and not (hiding and any(w.kind for w in index.analyzer.words(value)))
        ):
            yield Compare(name, "=", value)


def _either_side(name: str, cuts: list[str]) -> Iterator[Compare]:
    return (Compare(name, operator, cut) for cut in cuts for operator in ("<", ">="))


def _gives_away(rules: RuleSet, examples: Examples, progress: Progress) -> str:
    """How well one column's conditions alone tell the label, if that is suspiciously well."""
    found, truth = match(rules, examples.index, progress), examples.truth
    # Documents that pass the same conditions form a group, which is given its commonest class.
    signature = np.zeros(len(examples), np.uint64)
    np.add.at(signature, found.document, rules.keys[found.rule])
    right = _class_counts(np.unique(signature, return_inverse=True)[1], truth).max(axis=1).sum()
    guessed = examples.class_sizes.max()
    if right - guessed > MAX_ERRORS_MENDED * (len(examples) - guessed):
        return f"it alone tells the class of {right / len(examples):.0%} of the training documents"
    hits = _class_counts(found.rule, truth[found.document])
    precise = hits >= MAX_PRECISION * np.bincount(found.rule, minlength=len(hits))[:, None]
    complete = (hits >= MAX_RECALL * examples.class_sizes) & (hits >= MIN_CLASS_SIZE)
    for row, label in np.argwhere(precise & complete & (2 * examples.class_sizes <= len(examples))).tolist():
        return f"“{rules.text(row)}” picks out {listed([examples.classes[label]])}"
    return ""


def _class_counts(groups: NDArray[np.integer], truth: NDArray[np.bool_]) -> NDArray[np.int64]:
    """Groups by classes."""
    rows, labels = np.nonzero(truth)
    counts = np.zeros((groups.max(initial=0) + 1, truth.shape[1]), np.int64)
    np.add.at(counts, (groups[rows], labels), 1)
    return counts
