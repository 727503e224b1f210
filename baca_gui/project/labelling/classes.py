"""Making classes of themes and of seed words."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from baca_gui.arrays import distinct
from baca_gui.corpus.labels import spelling_key
from baca_gui.errors import BacaError
from baca_gui.learning.unlabelled.use import seeds_among
from baca_gui.progress import SILENT, Progress
from baca_gui.project.editing.rule_commands import class_named
from baca_gui.project.labelling.overview import ThemeWithSeeds
from baca_gui.project.state import Change, State
from baca_gui.project.unlabelled import seeds_of, set_seeds
from baca_gui.rules.matching import match
from baca_gui.wording import counted, listed

# Up to the next comma that is outside quotes, brackets and patterns, in any script.
_ENTRY = re.compile(r'(?:"[^"]*"|“[^”]*”|\([^)]*\)|\[[^]]*\]|(?<!\w)/[^/]+/|[^,;،؛，、\n])+')
_PLAIN_WORD = re.compile(r"[\w\u200c*'’-]+")


def typed_seeds(text: str) -> list[str]:
    """Commas part them. Where there is no comma, plain words are a seed each."""
    entries = [entry.strip() for entry in _ENTRY.findall(text) if entry.strip()]
    words = text.split()
    operators = {"AND", "OR", "NOT", "NEAR"}.intersection(words)
    return words if not operators and all(map(_PLAIN_WORD.fullmatch, words)) else entries


def class_of(theme: ThemeWithSeeds, seeds: Mapping[str, Sequence[str]]) -> str | None:
    """The class that has most of its seed words."""
    own = set(theme.seeds)
    return next((name for name, words in seeds.items() if 2 * len(own.intersection(words)) > len(own)), None)


def name_themes(state: State, themes: Sequence[ThemeWithSeeds], name: str) -> Change:
    """Their words become seeds of that class, and of no other. An empty name drops the themes."""
    words = [word for each in themes for word in each.seeds]
    if name.strip() and not words:
        raise BacaError("No word sets this theme apart. Add the class with seed words of your own.")
    present = seeds_of(state)
    owners = {class_of(each, present) for each in themes}
    seeds = {
        old: [each for each in own if each not in words] for old, own in present.items() if old in owners
    }
    what = counted(len(themes), "theme")
    if not name.strip():
        return Change(f"Drop {what}", set_seeds(state, seeds).state if seeds else state)
    name = class_named(state, name)
    seeds[name] = [*seeds.get(name, present.get(name, ())), *words]
    return Change(f"Name {what} {listed([name])}", set_seeds(state, seeds).state)


def add_seeds(state: State, name: str, words: Sequence[str]) -> Change:
    """To a class that may be new."""
    if not spelling_key(name):
        raise BacaError("A class needs a name: type one.")
    if not words:
        raise BacaError("Type a few words that are typical of the class, with commas between them.")
    name = class_named(state, name)
    return set_seeds(state, {name: [*seeds_of(state).get(name, ()), *words]})


def seed_matches(state: State, progress: Progress = SILENT) -> dict[str, int]:
    """By class, the documents that hold any of its seeds."""
    rules, size = seeds_among(state.edits).compacted(), len(state.corpus)
    found = match(rules, state.dataset.index, progress)
    labels = distinct(rules.labels[found.rule].astype(np.int64) * size + found.document) // size
    return dict(zip(rules.classes, np.bincount(labels, minlength=len(rules.classes)).tolist(), strict=True))
