"""`baca train --import-rules` and `--import-lists`"""

import warnings
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace

from baca_gui.errors import BacaError, BacaWarning
from baca_gui.progress import Progress
from baca_gui.project.dictionaries.reading import DictionaryFile, as_lists
from baca_gui.project.editing.list_commands import extend_lists
from baca_gui.project.rule_import.importing import apply_import, plan_import, summary
from baca_gui.project.rule_import.rule_changes import our_side, their_side
from baca_gui.project.state import State
from baca_gui.rules.entries import as_list_name
from baca_gui.rules.merge import Difference
from baca_gui.wording import counted

_MAX_NAMED = 20


def with_imported(
    state: State, options: Namespace, is_new: bool, progress: Progress
) -> tuple[State, list[str]]:
    """The state with the file's rules, and the lines that say what was applied."""
    plan = plan_import(state, options.import_rules, progress, carry_edits=is_new)
    if plan.dictionary:
        left_out = [f"Left out “{each.rule}” in line {each.row}. {each.message}" for each in plan.errors]
        if len(plan.errors) >= plan.rows:
            raise BacaError(" ".join([f"{plan.name} has no entry that can be read.", *left_out[:1]]))
        lines = [*plan.sentences(), *left_out]
        return apply_import(state, plan, plan.changes, progress).state, lines
    if plan.errors:
        rows = _some([f"row {error.row}: {error.message.rstrip('.')}" for error in plan.errors])
        raise BacaError(f"Nothing was written, because {plan.name} has errors to mend. In {rows}.")
    if plan.conflicts and not options.on_conflict:
        raise BacaError(
            f"Nothing was written, because {counted(len(plan.conflicts), 'change')} in {plan.name} would "
            f"undo work in the project: {_some(list(map(_conflict, plan.conflicts)))}. Add --on-conflict "
            "table or --on-conflict project, or import it in the window to settle each."
        )
    takes_table = options.on_conflict == "table"
    chosen = [*plan.changes, *(plan.conflicts if takes_table else ())]
    chosen += plan.missing if options.delete_missing else ()
    lines = [f"Read {counted(plan.rows, 'row')} of {plan.name}: {summary(chosen) or 'no rule changed'}."]
    lines += [f"  {_named(each)}: {their_side(each)}" for each in chosen]
    if not takes_table:
        lines += [f"Kept the project's side of {_conflict(each)}." for each in plan.conflicts]
    if plan.missing and not options.delete_missing:
        lines.append(
            f"Kept {counted(len(plan.missing), 'rule')} that the table lacks, since it may be a filtered "
            "copy, or older than they are. To delete them, add --delete-missing."
        )
    return apply_import(state, plan, chosen, progress).state, [*lines, *plan.notices]


def with_lists(state: State, options: Namespace, progress: Progress) -> State:
    """The state with the lists of `--import-lists`, if that is given."""
    if not options.import_lists:
        return state
    lists, problems = as_lists(DictionaryFile.read(options.import_lists, progress), state.analyzer, progress)
    for problem in problems:
        warnings.warn(problem, BacaWarning, stacklevel=1)
    return extend_lists(state, [replace(each, name=as_list_name(each.name)) for each in lists]).state


def _named(difference: Difference) -> str:
    return "“{}” for {}".format(*difference.rule.wording)


def _conflict(difference: Difference) -> str:
    return f"{_named(difference)} (table: {their_side(difference)}; project: {our_side(difference)})"


def _some(parts: Sequence[str]) -> str:
    more = [f"and {len(parts) - _MAX_NAMED:,} more"] if len(parts) > _MAX_NAMED else []
    return "; ".join([*parts[:_MAX_NAMED], *more])
