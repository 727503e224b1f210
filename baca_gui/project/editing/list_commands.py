"""The expert's edits to named lists. Every rule that uses a list follows it."""

from collections.abc import Sequence
from dataclasses import replace

from baca_gui.errors import BacaError
from baca_gui.project.state import Change, Due, State
from baca_gui.rules.conditions import Condition, WordList
from baca_gui.rules.conditions.lists import is_list_name
from baca_gui.rules.edits import Edits
from baca_gui.rules.rule_set import Flag
from baca_gui.wording import counted, listed


def set_lists(state: State, lists: Sequence[WordList]) -> Change:
    """Makes each list, or replaces its entries. They come from `syntax.parse_entries`."""
    known = {each.key(): each for each in state.edits.lists}
    for each in lists:
        name = known[each.key()].name if each.key() in known else _checked(each.name)
        distinct: dict[str, Condition] = {}
        for entry in each.parts:
            distinct.setdefault(entry.key(), entry)
        known[each.key()] = WordList(name, tuple(distinct.values()))
        if not known[each.key()].is_valid():
            raise BacaError("An entry of a list is a word, a wildcard, a phrase or a shape.")
    label = f"the list {listed([lists[0].name])}" if len(lists) == 1 else counted(len(lists), "list")
    return Change(f"Edit {label}", _with_lists(state, state.edits.with_lists(tuple(known.values()))))


def extend_lists(state: State, lists: Sequence[WordList]) -> Change:
    """Adds entries, and makes the lists that are missing."""
    known = {each.key(): each.parts for each in state.edits.lists}
    return set_lists(state, [each.with_parts(known.get(each.key(), ()) + each.parts) for each in lists])


def rename_list(state: State, name: str, new_name: str) -> Change:
    old = _named(state, name)
    new = replace(old, name=_checked(new_name))
    if new.key() != old.key() and any(each.key() == new.key() for each in state.edits.lists):
        raise BacaError(f"There is a list {listed([new.name])} already: choose another name.")
    edits = state.edits.with_lists(
        [new if each is old else each for each in state.edits.lists], {old.key(): new}
    )
    return Change(f"Rename the list {listed([old.name])}", _with_lists(state, edits, {old.key(): new}))


def delete_list(state: State, name: str) -> Change:
    gone, rules = _named(state, name), state.edits.rules
    using = rules.using_list(gone)
    if users := rules.take(using & ~rules.has(Flag.DELETED)).texts():
        raise BacaError(f"The list is used by {listed(users, 3)}: change or delete those rules first.")
    lists = tuple(each for each in state.edits.lists if each is not gone)
    edits = replace(state.edits, lists=lists, rules=rules.take(~using))
    return Change(f"Delete the list {listed([gone.name])}", state.edited(Due.NOTHING, edits=edits))


def _with_lists(state: State, edits: Edits, renamed: dict[str, WordList] | None = None) -> State:
    if state.working is None or edits.rules is state.edits.rules:
        return state.edited(Due.NOTHING, edits=edits)
    lists = {each.key(): each for each in edits.lists} | (renamed or {})

    def following(project: State) -> State:
        model = project.working and project.working.with_rules(project.working.rules.with_lists(lists))
        own = replace(project.edits, rules=project.edits.rules.with_lists(lists))
        return replace(project, working=model, edits=own, mined=None)

    state = replace(following(state), twin=state.twin and following(state.twin))
    return state.edited(Due.COUNTS, edits=edits)


def _named(state: State, name: str) -> WordList:
    for each in state.edits.lists:
        if each.key() == WordList(name).key():
            return each
    raise BacaError(f"There is no list {listed([name])}.")


def _checked(name: str) -> str:
    name = " ".join(name.split())
    if not is_list_name(name):
        raise BacaError("Give the list a name, without brackets.")
    return name
