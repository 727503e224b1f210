"""What a dictionary adds to a project: a written rule for each entry. It changes no rule of the expert's."""

from functools import cache, partial

from baca_gui.corpus.labels import spelling_key
from baca_gui.errors import BacaError
from baca_gui.progress import Progress
from baca_gui.project.dictionaries.reading import DictionaryFile
from baca_gui.project.editing.rule_commands import check_weight, class_named, parsed
from baca_gui.project.rule_import.rule_rows import RowError
from baca_gui.project.state import State
from baca_gui.rules.merge import Aspect, Difference, RuleState, Wording
from baca_gui.rules.rule_set import Flag, RuleSet
from baca_gui.wording import counted


def additions(
    state: State, dictionary: DictionaryFile, progress: Progress
) -> tuple[list[Difference], list[RowError], list[str]]:
    """The rules to add, the entries that cannot be expressed, and notices."""
    names, errors = dictionary.names(), []
    spelled: dict[str, str] = {}
    conditions, rules = [], []

    @cache
    def class_of(category: tuple[str, ...]) -> str:
        name = class_named(state, names[category])
        return spelled.setdefault(spelling_key(name), name)

    for entry, condition in dictionary.parsed(state.analyzer, progress, partial(parsed, state)):
        try:
            if condition is None:
                raise BacaError(entry.error)
            check_weight(entry.weight or 0)
            wording = Wording(condition.written(), class_of(entry.category))
        except BacaError as error:
            errors.append(RowError(entry.place, entry.word, str(error)))
        else:
            conditions.append(condition)
            rules.append(RuleState(wording, entry.weight, written=True))
    number = {name: label for label, name in enumerate(spelled.values())}
    labels = [number[rule.wording.label] for rule in rules]
    ids = RuleSet.from_expressions(list(number), labels, conditions).ids.tolist()

    decided = state.edits.rules
    deleted, written = (set(decided.ids[decided.has(flag)].tolist()) for flag in (Flag.DELETED, Flag.WRITTEN))
    first: dict[int, RuleState] = {}
    for rule_id, rule in zip(ids, rules, strict=True):
        first.setdefault(rule_id, rule)
    added = [
        Difference(Aspect.ADDED, rule_id, rule, rule, None, False)
        for rule_id, rule in first.items()
        if rule_id not in written and rule_id not in deleted
    ]
    skipped = {
        "that an earlier one of the same class stands for": len(ids) - len(first),
        "that you have written already": len((written - deleted).intersection(first)),
        "that you have deleted before": len(deleted.intersection(first)),
    }
    notices = [
        f"Skips {counted(count, 'entry', 'entries')} {why}." for why, count in skipped.items() if count
    ]
    return added, list(dict.fromkeys(errors)), notices
