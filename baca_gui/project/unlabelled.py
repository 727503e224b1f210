"""Starting from no labels: a project's themes, its seed words, and the documents to label next."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.examples import Examples
from baca_gui.errors import BacaError
from baca_gui.learning.unlabelled import similar_words
from baca_gui.learning.unlabelled.encoder_files import usable_encoder
from baca_gui.learning.unlabelled.pool import pool_of
from baca_gui.learning.unlabelled.queue import worth_labelling
from baca_gui.learning.unlabelled.seeds import seed_rules
from baca_gui.learning.unlabelled.themes import Theme, find_themes
from baca_gui.learning.unlabelled.use import learns_from_pool, seeds_among
from baca_gui.progress import SILENT, Progress
from baca_gui.project.editing.rule_commands import class_named, recorded, with_written
from baca_gui.project.state import Change, Due, State
from baca_gui.rules.rule_set import Flag
from baca_gui.wording import counted, listed


def themes(state: State, count: int = 0, progress: Progress = SILENT) -> list[Theme]:
    """Slow the first time. Training and `next_rows` then reuse its work."""
    corpus = _examples(state).unlabelled
    assert corpus is not None
    return find_themes(pool_of(corpus, _encoder(state), progress), corpus.index, count, progress)


def next_rows(
    state: State, count: int, skipped: Iterable[int] = (), progress: Progress = SILENT
) -> NDArray[np.intp]:
    """The unlabelled rows most worth labelling, the best first. It needs no model and no label."""
    left_out = np.fromiter({*skipped, *state.unsure}, np.intp)
    seeds = seeds_among(state.edits)
    return worth_labelling(_examples(state), seeds, count, _encoder(state), left_out, progress)


def seeds_of(state: State) -> dict[str, list[str]]:
    """By class: its seed words, and the other rules that the expert wrote for it."""
    rules = seeds_among(state.edits)
    found: dict[str, list[str]] = {}
    for row, text in enumerate(rules.texts()):
        found.setdefault(rules.label(row), []).append(text)
    return found


def set_seeds(state: State, seeds: Mapping[str, Sequence[str]]) -> Change:
    """These classes get just these seeds, as written rules. A class may be new, and needs no model."""
    named: dict[str, list[str]] = {}
    for name, words in seeds.items():
        named.setdefault(class_named(state, name), []).extend(filter(str.strip, words))
    present, staying = seeds_among(state.edits), {(name, each) for name in named for each in named[name]}
    # Those that stay are not parsed again: a dictionary has thousands.
    pairs = [(present.label(row), text) for row, text in enumerate(present.texts())]
    had = set(pairs)
    added = {name: [each for each in words if (name, each) not in had] for name, words in named.items()}
    wanted = seed_rules(added, state.analyzer, state.dataset.index.columns, state.edits.lists)
    own = np.array([pair[0] in named and pair not in staying for pair in pairs], bool)
    gone, new = present.take(own & ~present.among(wanted.ids)), wanted.take(~wanted.among(present.ids))
    if state.working is not None and len(gone):
        state = recorded(state, gone.flagged(add=Flag.DELETED))
    # Unlike a deleted rule, a word that is no longer a seed may be mined.
    edits = replace(state.edits, rules=state.edits.rules.take(~state.edits.rules.among(gone.ids)))
    if state.working is None:
        state = state.edited(Due.NOTHING, edits=edits.recording(new))
    else:
        state = state.edited(Due.WEIGHTS, edits=edits)
        state = (with_written(state, new) if len(new) else state).awaiting_training()
    return Change(f"Seed words for {listed(named)}", state)


def similar(state: State, words: Sequence[str], count: int = 20, progress: Progress = SILENT) -> list[str]:
    """Words of the corpus that mean much the same, to add to a list or to a class's seeds."""
    if not (encoder := _encoder(state)):
        raise BacaError("Words of like meaning are found by an encoder: choose one in Settings.")
    return similar_words.similar_words(state.dataset.index, words, encoder, count, progress)


def has_encoder(state: State) -> bool:
    return bool(_encoder(state))


def learnt_from(state: State) -> str:
    """The documents that the rules were learnt from, in words."""
    dataset = state.dataset
    if not learns_from_pool(dataset.training, state.settings):
        return counted(len(dataset.training_rows), "document")
    unlabelled = counted(len(dataset.pool_rows), "unlabelled document")
    return (
        f"{len(dataset.training_rows):,} labelled and {unlabelled}" if len(dataset.training) else unlabelled
    )


def _examples(state: State) -> Examples:
    return state.dataset.with_unlabelled(state.dataset.training, state.dataset.training_rows)


def _encoder(state: State) -> str:
    return usable_encoder(state.settings.encoder, state.analyzer.language)[0]
