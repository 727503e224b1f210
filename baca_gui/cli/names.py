"""Saying which words of a shared file look like names."""

from collections.abc import Sequence
from pathlib import Path

from baca_gui.progress import Progress
from baca_gui.project import jobs
from baca_gui.project.rule_check.identifier_removal import identifiers_in, remove_identifiers
from baca_gui.project.rule_check.identifiers import Identifier, find_identifiers
from baca_gui.project.state import State
from baca_gui.project.storage import load_dataset
from baca_gui.rules.model import Model
from baca_gui.wording import counted


def without_names(state: State, progress: Progress) -> tuple[State, list[str]]:
    """The state without them, and a notice. The words of written rules stay."""
    found = [each for each in identifiers_in(state, progress) if not each.written]
    if not found:
        return state, []
    state = jobs.refit(remove_identifiers(state, found).state, progress)
    return state, [f"Removed {counted(len(found), 'word')} that may point to a person:", *_by_kind(found)]


def names_in_file(path: Path, model: Model, output: Path, progress: Progress) -> list[str]:
    """`model` is that of the file at `path`, whose documents are used if it has any."""
    dataset = load_dataset(path, progress)
    if dataset is None:
        return names_notice(find_identifiers(model, progress=progress), output)
    dataset.index.restore(progress)
    return names_notice(find_identifiers(model, dataset.index, dataset.corpus.texts, progress), output)


def names_notice(found: Sequence[Identifier], output: Path) -> list[str]:
    if not found:
        return []
    return [
        f"{output} holds {counted(len(found), 'word')} that may point to a person. To take such words out, "
        "train with --remove-names, or export from the window:",
        *_by_kind(found),
    ]


def _by_kind(found: Sequence[Identifier]) -> list[str]:
    kinds = dict.fromkeys(each.kind for each in found)
    return [f"  {kind}: {', '.join(each.spelling for each in found if each.kind == kind)}" for kind in kinds]
