"""Which columns hold the text, and which the label."""

import random
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

from baca_gui.corpus.cells import cell_text, cell_texts
from baca_gui.corpus.reading.label_cells import listed_labels
from baca_gui.corpus.reading.label_columns import JOIN, flag_columns, flags_are_labels, label_parts
from baca_gui.corpus.reading.names import Role, is_unnamed, is_usual_name, role_of
from baca_gui.corpus.reading.nested import path_columns, path_name, path_role
from baca_gui.corpus.reading.options import AmbiguousInput, ReadOptions, find_name, matching_name
from baca_gui.corpus.reading.profiles import Profile
from baca_gui.corpus.reading.table import SAMPLE_ROWS
from baca_gui.wording import listed

_LABEL_ROLES = (Role.LABEL, Role.CATEGORY, Role.GROUPING)
# So few rows cannot show whether a column's values recur.
_FEW_ROWS = 8  # By judgement.
# Annotation tools call a list or an object of labels so.
_LABEL_LISTS = ("cats", "accept")
_OF_A_REFERENCE = re.compile(r"(?i)\b(doi|issn|pmid|journal|publisher|publication|copyright|authors)\b")
_DECISION = re.compile(r"(?i)includ|exclu|relevan|decision|screen|eligib")


class Columns:
    """Picks the text and label columns: by their names if it can, or else by a sample of their cells."""

    def __init__(self, file_name: str, cells: Mapping[str, Sequence[Any]]) -> None:
        self._file_name = file_name
        self.paths = path_columns(cells)
        # The file's own columns, then what is nested in them.
        self.cells = {**cells, **self.paths}
        self._names = list(self.cells)
        self._roles = {name: role_of(name) for name in cells}
        for name in filter(cells.__contains__, _LABEL_LISTS):
            if isinstance(next(filter(None, cells[name]), None), list) or name in self._sources:
                self._roles[name] = Role.LABEL
        if Role.PREDICTION in self._roles.values():
            # An earlier run's output: its "reason" is ours too.
            self._roles |= {name: Role.PREDICTION for name in cells if name.lower().startswith("reason")}
        self._roles |= {path: path_role(path) for path in self.paths}
        self.notes: list[str] = []

    @cached_property
    def _sources(self) -> set[str]:
        return {column.source for column in self.paths.values()}

    def _is_usual(self, name: str) -> bool:
        return is_usual_name(path_name(name) if name in self.paths else name)

    def _parent(self, name: str) -> str:
        return name.rpartition(".")[0] if name in self.paths else ""

    def _outermost(self, names: list[str]) -> list[str]:
        depths = {name: name.count(".") if name in self.paths else 0 for name in names}
        return [name for name in names if depths[name] == min(depths.values())]

    def flags(self, text: Sequence[str]) -> list[str]:
        return flag_columns(self.cells, [n for n in self._names if n not in self.paths and n not in text])

    @cached_property
    def _profiles(self) -> dict[str, Profile]:
        # Not the first rows, nor every tenth: a file may be sorted by class, or take the classes in turn.
        count = max(map(len, self.cells.values()), default=0)
        rows = random.Random(0).sample(range(count), min(count, SAMPLE_ROWS))
        return {name: Profile([cells[row] for row in rows]) for name, cells in self.cells.items()}

    def text(self, options: ReadOptions, expected: ReadOptions) -> tuple[str, ...]:
        if options.text_columns:
            names = (find_name(n, self._names, self._file_name, "text_columns") for n in options.text_columns)
            return tuple(dict.fromkeys(names))
        wanted = [name for name in expected.text_columns or () if not is_unnamed(name)]
        present = tuple(found for name in wanted if (found := matching_name(name, self._names)) is not None)
        if wanted and len(present) == len(wanted):
            return present
        label = matching_name(options.label_column or "", self._names)
        try:
            chosen = self._detect_text([name for name in self._names if name != label])
        except AmbiguousInput:
            if not present:
                raise
            chosen = present
        if wanted:
            self.notes.append(f"Training read its text from {listed(wanted)}; here it is {listed(chosen)}.")
        return chosen

    def _detect_text(self, names: list[str]) -> tuple[str, ...]:
        profiles, roles = self._profiles, self._roles
        # A document's own text goes before that of its comments or its author.
        called = [n for n in names if roles[n] in (Role.TEXT, Role.BODY) and profiles[n].wordy]
        if outermost := self._outermost(_preferring(called, lambda name: profiles[name].prose)):
            near = {"", *map(self._parent, outermost)}
            names = [name for name in names if self._parent(name) in near]
        for name in names:
            called_text = roles[name] is Role.TEXT and self._is_usual(name) and not profiles[name].objects
            if called_text and (profiles[name].filled or not any(other.prose for other in profiles.values())):
                return self._with_title(name, names)
        wordy = [name for name in names if profiles[name].wordy and roles[name] is not Role.PREDICTION]
        unclaimed = [name for name in wordy if roles[name] in (None, Role.TEXT, Role.BODY, Role.TITLE)]
        pool = unclaimed or [
            name for name in wordy if profiles[name].prose and roles[name] not in _LABEL_ROLES
        ]
        if not pool:
            pool = [name for name in names if roles[name] is Role.BODY and not profiles[name].objects]
        if not pool:
            raise AmbiguousInput(
                f"No column of {self._file_name} seems to hold text: "
                f"choose among {listed(self._names, 20)} (--text-column).",
                "text_columns",
                self._names,
            )
        close = self._likeliest_texts(pool)
        if len(close) > 1:
            raise AmbiguousInput(
                f"The text of {self._file_name} could be in the columns {listed(close, 20)}: "
                "choose one or more (--text-column).",
                "text_columns",
                close,
            )
        return self._with_title(close[0], names)

    def _likeliest_texts(self, pool: list[str]) -> list[str]:
        profiles, roles = self._profiles, self._roles
        fullest = max(pool, key=lambda name: profiles[name].volume)
        # A fitting name counts, unless the column is nearly empty beside another.
        least = profiles[fullest].volume / 6
        rivals = [n for n in pool if roles[n] in (Role.TEXT, Role.BODY) and profiles[n].volume >= least]
        if rivals:
            rivals = _preferring(rivals, lambda name: not profiles[name].repeats)
            return _preferring(_preferring(rivals, lambda name: profiles[name].prose), self._is_usual)
        rivals = [name for name in pool if name == fullest or roles[name] is not Role.TITLE]
        rivals = _preferring(rivals, lambda name: not profiles[name].repeats)
        least = max(profiles[name].volume for name in rivals) / 2
        return _preferring([n for n in rivals if profiles[n].volume >= least], lambda n: profiles[n].prose)

    def _with_title(self, body: str, names: list[str]) -> tuple[str, ...]:
        """A subject line belongs to its message, unless "subject" is the only thing like a label."""
        labelled = any(self._roles[name] in _LABEL_ROLES for name in self._names)
        labelled |= any(name not in names and name not in self.paths for name in self._names)
        for name in (name for name in names if self._parent(name) in ("", self._parent(body))):
            profile = self._profiles[name]
            # A column of "Mr" and "Dr" is called a title too.
            is_title = self._roles[name] is Role.TITLE and profile.wordy and profile.mean_length > 4
            if name != body and is_title and (labelled or not profile.repeats):
                return name, body
        return (body,)

    def label(
        self, options: ReadOptions, expected: ReadOptions, text: Sequence[str], guess: bool = True
    ) -> str:
        """An empty string if there is none. Columns that hold the labels together are joined by `JOIN`."""
        wanted = options.label_column
        if wanted is not None:
            if not wanted or (wanted.lower() == "none" and not matching_name(wanted, self._names)):
                return ""
            parts = label_parts(wanted, self._names, self._file_name)
            if both := [name for name in parts if name in text]:
                message = (
                    f'"{both[0]}" cannot be both text and label: choose another column (--label-column).'
                )
                raise AmbiguousInput(message, "label_column", [n for n in self._names if n not in text])
            return parts[0] if parts == label_parts(parts[0], self._names, "") else JOIN.join(parts)
        names = [name for name in self._names if name not in text]
        for earlier in ([expected.label_column or ""], (expected.label_column or "").split(JOIN)):
            known = [found for part in earlier if (found := matching_name(part, names))]
            if len(known) == len(earlier) and not is_unnamed(known[0]):
                return JOIN.join(known)
        candidates = self._with_groups(self._label_candidates(names), text) if guess else []
        if not guess and "label" in names:
            return "label"
        if len(candidates) > 1:
            raise AmbiguousInput(
                f"The label of {self._file_name} could be in the columns {listed(candidates, 20)}: "
                "choose one (--label-column).",
                "label_column",
                candidates,
            )
        return candidates[0] if candidates else ""

    def _with_groups(self, candidates: list[str], text: Sequence[str]) -> list[str]:
        """With the sets of columns that may hold the labels together."""
        named = [name for name in candidates if self._roles[name] in _LABEL_ROLES]
        stems = {re.sub(r"\d+", "#", name) for name in named}
        numbered = [
            name for name in self._names if re.sub(r"\d+", "#", name) in stems and self._has_cells(name)
        ]
        if len(stems) == 1 < len(numbered) and not stems.pop().endswith(" (#)"):
            candidates = [JOIN.join(numbered), *numbered]
        flags = [] if len(named) == 1 and self._roles[named[0]] is Role.LABEL else self.flags(text)
        others = [name for name in candidates if name not in flags]
        if not flags or any(self._roles.get(name) in _LABEL_ROLES[:2] for name in others):
            return candidates
        if flags_are_labels(self.cells, flags):
            return [JOIN.join(flags), *(name for name in others if JOIN not in name)]
        return (
            [*candidates, JOIN.join(flags)]
            if len(candidates) > 1 and JOIN.join(flags) not in candidates
            else candidates
        )

    def _label_candidates(self, names: list[str]) -> list[str]:
        profiles, roles = self._profiles, self._roles
        # An object that is plainly a document's labels is read whole, and any other by its paths.
        whole = {
            name for name in self._sources if roles[name] in _LABEL_ROLES[:2] and self._lists_labels(name)
        }
        nested = [n for n in names if n in self.paths and self.paths[n].source not in whole]
        names = [
            name for name in names if name not in self.paths and (name in whole or name not in self._sources)
        ]
        if not any(roles[name] in _LABEL_ROLES[:2] and self._has_cells(name) for name in names):
            names += [
                n for n in nested if roles[n] in _LABEL_ROLES[:2] and self._could_be_nested_label(n)
            ] or [name for name in self._sources - whole if roles[name] is Role.LABEL]
        if any(name.lower().startswith("abstract") for name in self._names) and any(
            _OF_A_REFERENCE.search(name.replace("_", " ")) for name in self._names
        ):
            # A bibliography is full of fields that recur, such as the kind of publication.
            names = [name for name in names if roles[name] in _LABEL_ROLES[:2] or _DECISION.search(name)]
        names = [name for name in names if roles[name] is not Role.PREDICTION and not profiles[name].dates]
        filled = [name for name in names if self._has_cells(name)]
        labels, categories, groups = ([n for n in filled if roles[n] is role] for role in _LABEL_ROLES)
        groups = list(filter(self._could_be_label, groups))
        if len(self._names) > 3:
            groups = [name for name in groups if len(profiles[name].counts) > 1]
        # Exports have tags and half-used fields beside what tickets are really sorted by.
        if categories and all(name.lower().startswith("tag") or profiles[name].sparse for name in categories):
            categories += groups
        # A label column that is still to be filled in: no other column stands in for it.
        blank = [name for name in names if roles[name] in _LABEL_ROLES[:2] and is_usual_name(name)][:1]
        unfilled = [name for name in blank if roles[name] is Role.LABEL and not categories]
        if (
            named := _preferring(labels, lambda n: n in self.paths or is_usual_name(n))
            or unfilled
            or categories
            or groups
            or blank
        ):
            named = _preferring(named, lambda name: len(profiles[name].counts) > 1)
            # "Category" goes before "Sub-category".
            return _preferring(
                named, lambda name: not any(n != name and n.lower() in name.lower() for n in named)
            )
        possible = [
            name for name in filled if self._could_be_label(name) and roles[name] is not Role.BOOKKEEPING
        ]
        if len(self._names) == 2:
            return [name for name in possible if roles[name] is not Role.CONTEXT or profiles[name].repeats]
        return [
            name for name in possible if roles[name] is not Role.CONTEXT and len(profiles[name].counts) > 1
        ]

    def _has_cells(self, name: str) -> bool:
        # The few known positives of a large file may all lie outside the sample.
        return self._profiles[name].filled > 0 or any(self.cells[name])

    def _lists_labels(self, name: str) -> bool:
        first = zip(range(50), filter(None, self.cells[name]), strict=False)
        texts = [cell_text(cell) for _, cell in first]
        return all(listed_labels(text) is not None for text in texts if text.startswith(("{", "[")))

    def _could_be_nested_label(self, name: str) -> bool:
        return self._profiles[name].mean_length <= 200

    def _could_be_label(self, name: str) -> bool:
        profile = self._profiles[name]
        if profile.objects or profile.sentences or profile.mean_length > 80:
            return False
        few = profile.filled <= _FEW_ROWS and len(self._names) == 2
        return profile.repeats or (few and profile.wordy and not profile.prose)

    def fitness(self, with_label: bool) -> tuple[bool, ...]:
        """For comparing sheets: larger is more like a corpus."""
        try:
            text: Sequence[str] = self._detect_text(self._names)
        except AmbiguousInput as ambiguous:
            text = ambiguous.candidates
        named = any(self._roles[name] in (Role.TEXT, Role.BODY, Role.TITLE) for name in text)
        prose = any(self._profiles[name].prose and self._profiles[name].filled > 2 for name in text)
        labels = self._label_candidates([name for name in self._names if name not in text])
        labelled = with_label and any(self._profiles[name].repeats for name in labels)
        has_rows = any(map(len, self.cells.values()))
        return has_rows and (named or prose), labelled, named, has_rows


def _preferring(names: list[str], wanted: Callable[[str], bool]) -> list[str]:
    return list(filter(wanted, names)) or names


def _as_texts(column: Sequence[Any]) -> list[str]:
    """A list is of paragraphs, or of the messages of a conversation."""
    return [
        cell
        if type(cell) is str
        else "\n\n".join(filter(None, cell_texts(cell if isinstance(cell, list) else [cell])))
        for cell in column
    ]


def text_lengths(cells: Mapping[str, Sequence[Any]], text_columns: Sequence[str]) -> dict[str, list[int]]:
    """For `Corpus.text_lengths`."""
    several = text_columns if len(text_columns) > 1 else ()
    return {name: list(map(len, _as_texts(cells[name]))) for name in several}


def joined_texts(cells: Mapping[str, Sequence[Any]], text_columns: Sequence[str]) -> list[str]:
    columns = [_as_texts(cells[name]) for name in text_columns]
    if len(columns) == 1:
        return columns[0]
    return ["\n\n".join(filter(None, parts)) for parts in zip(*columns, strict=True)]
