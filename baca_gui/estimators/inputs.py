"""The forms in which programs pass texts, labels and support thresholds."""

import os
import warnings
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import issparse

from baca_gui.corpus.cells import cell_texts, unique_names
from baca_gui.corpus.labels import class_key, class_spellings
from baca_gui.corpus.reading import ReadOptions
from baca_gui.corpus.reading.columns import Columns, joined_texts
from baca_gui.corpus.report import ImportReport
from baca_gui.errors import BacaError, BacaWarning
from baca_gui.rules.conditions import WordList
from baca_gui.rules.entries import as_list_name, split_entries, typed_entries
from baca_gui.settings import SETTINGS, Settings
from baca_gui.settings.support import SupportRange
from baca_gui.text.analyzer import Analyzer
from baca_gui.wording import listed

_COLLECTIONS = (tuple, list, set, frozenset, np.ndarray)
_TEXT = frozenset({str})


class Documents(NamedTuple):
    """An estimator's input, as texts and their other columns."""

    texts: list[str]
    columns: dict[str, Sequence[str]]
    text_columns: tuple[str, ...]


def as_documents(given: Any, named: Any = None, trained_on: Sequence[str] = ()) -> Documents:
    """Of a DataFrame, the text is in the `named` columns, or else is found as it is in a file."""
    if not isinstance(given, pd.DataFrame):
        return Documents(as_texts(given), {}, ())
    frame = given.astype(object).where(given.notna(), None)
    names = unique_names(map(str, frame.columns))
    cells = {name: frame.iloc[:, place].tolist() for place, name in enumerate(names)}
    if len(names) == 1:
        texts = as_texts(cells[names[0]])
        return Documents(texts, {names[0]: texts}, tuple(names))
    chosen = None if named is None else (named,) if isinstance(named, str) else tuple(map(str, named))
    columns = Columns("The DataFrame", cells)
    try:
        text_columns = columns.text(
            ReadOptions(text_columns=chosen), ReadOptions(text_columns=tuple(trained_on))
        )
    except BacaError as error:
        raise BacaError(str(error).replace("--text-column", "text_columns=")) from None
    for note in columns.notes:
        warnings.warn(note, BacaWarning, stacklevel=4)
    others: dict[str, Sequence[str]] = {name: cell_texts(values) for name, values in cells.items()}
    return Documents(joined_texts(columns.cells, text_columns), others, text_columns)


def as_texts(texts: Any) -> list[str]:
    """A missing text is an empty one."""
    if type(texts) is list and _TEXT.issuperset(map(type, texts)):
        return texts
    if isinstance(texts, pd.DataFrame):
        return as_documents(texts).texts
    if isinstance(texts, str | bytes) or issparse(texts) or not isinstance(texts, Iterable):
        raise BacaError("Pass a list of texts, one string for each document.")
    if len(getattr(texts, "shape", ())) == 2:
        if getattr(texts, "shape", ())[1:] != (1,):
            raise BacaError("Pass one column of texts, or a DataFrame, whose columns have names.")
        texts = np.asarray(texts, object)[:, 0]
    texts = texts.tolist() if hasattr(texts, "tolist") else list(texts)
    if _TEXT.issuperset(map(type, texts)):
        return texts
    for row, text in enumerate(texts):
        if not isinstance(text, str) and pd.isna(text) is not True:
            raise BacaError(f"Document {row} is {type(text).__name__}, not text: pass strings.")
    return [str(text) if isinstance(text, str) else "" for text in texts]


def _is_label(value: Any) -> bool:
    return not pd.isna(value) and value != ""


@dataclass(frozen=True, eq=False)
class Targets:
    """The `y` of `fit`, as labels for each document."""

    labels: list[tuple[Any, ...]]
    """As they were given; none for an unlabelled document."""
    columns: int = 0
    """The width of the 0/1 matrix that they came as, if they did."""
    merged: dict[str, str] = field(default_factory=dict)
    """Each label that is another spelling of a class, with that class."""

    @classmethod
    def of(cls, y: Any, documents: int, classes: Iterable[Any] = ()) -> "Targets":
        """Spellings are merged as in a file, into those of `classes` where there is one."""
        if isinstance(y, str) or not isinstance(y, Iterable):
            raise BacaError("Pass a label for each document as y.")
        given: Any = np.array(y) if _is_nested_table(y) else y
        shape: tuple[int, ...] = getattr(given, "shape", ())
        if len(shape) == 2 and shape[1] > 1 and _is_indicator(given):
            matrix = given.toarray() if issparse(given) else np.asarray(given)
            targets = cls([tuple(np.flatnonzero(row).tolist()) for row in matrix], shape[1])
        else:
            values = np.asarray(given).tolist() if shape else list(given)
            keys = [tuple(value) if isinstance(value, _COLLECTIONS) else (value,) for value in values]
            known = {key: tuple(dict.fromkeys(filter(_is_label, key))) for key in set(keys)}
            uses = Counter(label for key in keys for label in known[key] if isinstance(label, str))
            merged = class_spellings(uses, (str(name) for name in classes if isinstance(name, str)))
            known = {key: tuple(dict.fromkeys(map(merged.get, own, own))) for key, own in known.items()}
            targets = cls([known[key] for key in keys], merged=merged)
        if len(targets.labels) != documents:
            raise BacaError(
                f"There are {documents:,} texts but {len(targets.labels):,} labels: pass one each."
            )
        return targets

    @property
    def notices(self) -> tuple[str, ...]:
        return tuple(ImportReport(merged=self.merged).sentences()[1:])

    @property
    def classes(self) -> list[Any]:
        values = range(self.columns) or {value for each in set(self.labels) for value in each}
        if len({isinstance(value, str) for value in values}) > 1:
            raise BacaError("The labels mix text and numbers: make them all one or the other.")
        return sorted(values)

    @property
    def names(self) -> list[tuple[str, ...]]:
        named = {each: tuple(map(str, each)) for each in set(self.labels)}
        return [named[each] for each in self.labels]


def _is_nested_table(y: Any) -> bool:
    """A 0/1 matrix as a list of rows, which would otherwise be read as the labels 0 and 1."""
    rows = isinstance(y, list) and all(isinstance(row, list | np.ndarray) for row in y)
    return rows and len(set(map(len, y))) == 1 and _is_indicator(y)


def _is_indicator(matrix: Any) -> bool:
    values = matrix.tocsr().data if issparse(matrix) else np.asarray(matrix)
    return values.dtype.kind in "biuf" and bool(np.isin(values, (0, 1)).all())


def class_array(values: Sequence[Any]) -> NDArray[Any]:
    """An array of the labels' own type, or of objects if they are of several types."""
    kinds = {isinstance(value, str) for value in values}
    return np.array(values, object if len(kinds) > 1 else None)


def name_of(label: Any, values: Sequence[Any]) -> str:
    """The name of the class that equals `label`: in a column with gaps, 1 has become 1.0."""
    key = class_key(label) if isinstance(label, str) else None
    same = (
        value for value in values if value == label or (isinstance(value, str) and class_key(value) == key)
    )
    return str(next(same, label))


def seed_words(seeds: Any, values: Sequence[Any]) -> dict[Any, list[str]]:
    """By class, as the labels spell it. A lone string is one seed."""
    if seeds is not None and not isinstance(seeds, Mapping):
        raise BacaError('Pass seeds as a mapping of classes to words, such as {"Sport": ["team", "game"]}.')
    found: dict[Any, list[str]] = {}
    for label, words in (seeds or {}).items():
        words = list(words) if isinstance(words, Iterable) and not isinstance(words, str) else [words]
        if not _is_label(label) or not words or not all(isinstance(word, str) for word in words):
            raise BacaError(f"The seeds of {label!r} must be a class's name with a list of words.")
        known = {str(value): value for value in (*values, *found)}
        found.setdefault(known.get(name_of(label, list(known.values())), label), []).extend(words)
    return found


def encoder_name(encoder: Any) -> Any:
    return "" if encoder is None else os.fspath(encoder) if isinstance(encoder, os.PathLike) else encoder


def settings_from(given: Mapping[str, Any]) -> Settings:
    """Of a function that takes them as keywords."""
    if unknown := sorted(given.keys() - SETTINGS.keys()):
        raise BacaError(f"There is no setting {listed(unknown)}.")
    return Settings(**{**given, "encoder": encoder_name(given.get("encoder"))})


def support_choices(support: Any, values: Sequence[Any]) -> list[tuple[str | None, SupportRange]]:
    """From `6`, `"6:5"`, `(6, 5)`, or a mapping of classes to those, in which None stands for the rest."""
    by_class = support if isinstance(support, Mapping) else {} if support is None else {None: support}
    return [
        (
            None if label is None else name_of(label, values),
            SupportRange.parse(":".join(map(str, value)) if isinstance(value, tuple | list) else str(value)),
        )
        for label, value in by_class.items()
    ]


def target_choices(target: Any, values: Sequence[Any]) -> dict[str | None, float]:
    """From `0.95`, or a mapping of classes to such shares, in which None stands for the rest."""
    by_class = target if isinstance(target, Mapping) else {None: target}
    return {None if label is None else name_of(label, values): each for label, each in by_class.items()}


def word_lists(lists: Any, analyzer: Analyzer) -> list[WordList]:
    """From a mapping of names to entries."""
    if not isinstance(lists, Mapping | None):
        raise BacaError('Give lists by name, as in {"fraud": ["scam", "stolen"]}.')
    found = []
    for name, given in (lists or {}).items():
        texts = split_entries(given) if isinstance(given, str) else list(map(str, given))
        entries = []
        for text, entry in zip(texts, typed_entries(texts, analyzer), strict=True):
            if isinstance(entry, BacaError):
                raise BacaError(f'The entry "{text}" of the list "{name}" cannot be read. {entry}')
            entries.append(entry)
        found.append(WordList(as_list_name(str(name)), tuple(entries)))
    return found
