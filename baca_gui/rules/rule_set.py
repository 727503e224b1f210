"""Rules as columns of arrays. A rule set is immutable, and independent of any index."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntFlag
from functools import cached_property
from hashlib import blake2b
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from baca_gui.corpus.index import TextIndex
from baca_gui.rules.conditions import And, Condition, Otherwise, Term, WordList
from baca_gui.rules.conditions.batch import finder_of
from baca_gui.rules.conditions.finder import Finder
from baca_gui.rules.conditions.words import written_word
from baca_gui.rules.phrases import PhraseTable
from baca_gui.rules.trie import FIRST_WORD
from baca_gui.settings import MAX_WORDS

Rows = NDArray[np.integer] | NDArray[np.bool_] | Sequence[int] | slice


class Flag(IntFlag):
    """What the expert has done to a rule."""

    OFF = 1
    DELETED = 2
    PINNED = 4
    WRITTEN = 8
    FIXED = 16
    """The expert typed its weight."""
    ALWAYS = 32
    """It overrides the vote. Where two meet, the one in the earlier row decides."""
    OTHERWISE = 64


EXPERTS = Flag.PINNED | Flag.WRITTEN | Flag.FIXED | Flag.ALWAYS
INACTIVE = Flag.OFF | Flag.DELETED

_COLUMNS: dict[str, tuple[Any, Any]] = {
    "keys": (np.uint64, 0),
    "labels": (np.int32, 0),
    "expressions": (object, None),
    "typed": (object, ""),
    "weight": (np.float64, 1.0),
    "support": (np.int32, 0),
    "confidence": (np.float64, 0.0),
    "fires_on": (np.int32, 0),
    "flags": (np.uint8, 0),
    "notes": (object, ""),
}


def _hashes(texts: Iterable[str]) -> NDArray[np.uint64]:
    digests = (blake2b(text.encode("utf-8", "surrogatepass"), digest_size=8).digest() for text in texts)
    return np.frombuffer(b"".join(digests), "<u8")


def rule_ids(keys: NDArray[np.uint64], classes: Sequence[str], labels: NDArray[Any]) -> NDArray[np.uint64]:
    return np.asarray(keys * np.uint64(0x9E3779B97F4A7C15) + _hashes(classes)[labels])


def _widened(words: NDArray[np.int32], width: int) -> NDArray[np.int32]:
    if words.shape[1] == width:
        return words
    return np.pad(words, ((0, 0), (0, width - words.shape[1])), constant_values=-1)


@dataclass(frozen=True, eq=False)
class RuleSet:
    classes: tuple[str, ...]
    terms: tuple[str, ...]
    spellings: tuple[str, ...]
    words: NDArray[np.int32]
    """A plain word set's positions in `terms`, padded with -1. Any other rule has only padding."""
    keys: NDArray[np.uint64]
    """A hash of the normalised expression: rules of different classes can share it."""
    labels: NDArray[np.int32]
    expressions: NDArray[np.object_]
    """None for a plain word set."""
    typed: NDArray[np.object_]
    weight: NDArray[np.float64]
    support: NDArray[np.int32]
    confidence: NDArray[np.float64]
    fires_on: NDArray[np.int32]
    """Labelled training documents matched, on which `confidence` is counted too.

    `support` also counts the unlabelled documents that were learnt from, and `paper` has its own way."""
    flags: NDArray[np.uint8]
    notes: NDArray[np.object_]

    @classmethod
    def from_terms(
        cls,
        classes: Sequence[str],
        terms: Sequence[str],
        spellings: Sequence[str],
        words: Any,
        **columns: Any,
    ) -> "RuleSet":
        words = np.ascontiguousarray(words, np.int32)
        # A sum, so that the order of the words does not matter; padding picks the appended zero.
        columns.setdefault("keys", np.append(_hashes(terms), np.uint64(0))[words].sum(axis=1))
        filled = {
            name: np.full(len(words), columns.get(name, default), dtype)
            for name, (dtype, default) in _COLUMNS.items()
        }
        return cls(tuple(classes), tuple(terms), tuple(spellings), words, **filled)

    @classmethod
    def from_word_sets(
        cls, index: TextIndex, classes: Sequence[str], labels: ArrayLike, word_sets: Any, **columns: Any
    ) -> "RuleSet":
        """`word_sets` holds the index's term ids, one rule a row, padded with -1."""
        word_sets = np.asarray(word_sets)
        present = np.zeros(len(index.terms) + 1, bool)
        present[word_sets] = True
        used = sorted(np.flatnonzero(present[:-1]).tolist(), key=index.terms.__getitem__)
        position = np.full(len(present), len(used), np.int32)
        position[used] = np.arange(len(used))
        words = np.sort(position[word_sets], axis=1)
        words[words == len(used)] = -1
        terms = list(map(index.terms.__getitem__, used))
        spellings = index.vocabulary.spellings(np.array(used, np.intp))
        return cls.from_terms(classes, terms, spellings, words, labels=labels, **columns)

    @classmethod
    def from_expressions(
        cls, classes: Sequence[str], labels: ArrayLike, expressions: Sequence[Condition], **columns: Any
    ) -> "RuleSet":
        spelling: dict[str, str] = {}
        position: dict[str, int] = {}
        words = np.full((len(expressions), MAX_WORDS), -1, np.int32)
        trees = np.full(len(expressions), None, object)
        for row, expression in enumerate(expressions):
            parts = expression.conjuncts()
            plain = [part for part in parts if isinstance(part, Term)]
            if len(plain) < len(parts) or len(plain) > MAX_WORDS:
                trees[row] = expression
                continue
            for place, part in enumerate(plain):
                spelling.setdefault(part.term, part.spelling)
                words[row, place] = position.setdefault(part.term, len(position))
        width = max(1, int((words >= 0).any(axis=0).sum()))
        columns |= {"labels": labels, "expressions": trees, "typed": [each.written() for each in expressions]}
        rules = cls.from_terms(classes, list(spelling), list(spelling.values()), words[:, :width], **columns)
        rows = np.flatnonzero(words[:, 0] < 0)
        rules.keys[rows] = cls.keys_of(trees[rows])
        rules.flags[[row for row in rows if isinstance(trees[row], Otherwise)]] |= np.uint8(Flag.OTHERWISE)
        return rules

    @staticmethod
    def keys_of(trees: Iterable[Condition]) -> NDArray[np.uint64]:
        """For expressions that are no plain word set."""
        return _hashes(tree.key() for tree in trees)

    @classmethod
    def empty(cls, classes: Sequence[str] = ()) -> "RuleSet":
        return cls.from_terms(classes, (), (), np.empty((0, 1)))

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def ids(self) -> NDArray[np.uint64]:
        """The same for the same class and normalised expression, in every model and every process."""
        return rule_ids(self.keys, self.classes, self.labels)

    @cached_property
    def lengths(self) -> NDArray[np.int64]:
        """Words in each plain word set; 0 for any other rule."""
        return (self.words >= 0).sum(axis=1)

    @cached_property
    def phrases(self) -> PhraseTable:
        rows = np.flatnonzero(self.words[:, 0] < 0)
        return PhraseTable.of(self.expressions[rows].tolist(), rows, len(self))

    def _with_phrases_of(self, source: "RuleSet", rows: Any = slice(None)) -> "RuleSet":
        """Hands the table on, since making it again after each edit would take most of a preview's time."""
        if known := vars(source).get("phrases"):
            vars(self)["phrases"] = known._replace(symbols=known.symbols[rows])
        return self

    @cached_property
    def _typed_trees(self) -> dict[int, Condition]:
        """By row: the conditions that are neither a word set nor a mined phrase."""
        rows = np.flatnonzero(
            (self.words[:, 0] < 0) & ((self.phrases.symbols[:, 0] == 0) | self.has(Flag.WRITTEN))
        )
        return dict(zip(rows.tolist(), self.expressions[rows], strict=True))

    @cached_property
    def finder(self) -> tuple[Finder, NDArray[np.intp]]:
        """For the rules that are one wildcard, phrase or list; and each rule's number in it, or -1."""
        compiled = {row: tree for row, tree in self._typed_trees.items() if tree.is_compiled()}
        numbers = np.full(len(self), -1)
        numbers[list(compiled)] = range(len(compiled))
        return finder_of(tuple(compiled.values())), numbers

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """Those that the rules in force read."""
        inactive = self.has(INACTIVE)
        trees = (tree for row, tree in self._typed_trees.items() if not inactive[row])
        return tuple(dict.fromkeys(name for tree in trees for name in tree.columns()))

    @cached_property
    def literals(self) -> dict[int, list[str]]:
        """By row, for the rules that have any."""
        return {row: found for row, tree in self._typed_trees.items() if (found := list(tree.literals()))}

    @cached_property
    def lists(self) -> tuple[WordList, ...]:
        """Those that the rules use, switched on or not."""
        found = {each.key(): each for tree in self._typed_trees.values() for each in tree.lists()}
        return tuple(found[key] for key in sorted(found))

    def using_list(self, wanted: WordList) -> NDArray[np.bool_]:
        using = np.zeros(len(self), bool)
        for row, tree in self._typed_trees.items():
            using[row] = any(each.key() == wanted.key() for each in tree.lists())
        return using

    def with_lists(self, lists: Mapping[str, WordList]) -> "RuleSet":
        """With these lists in place of those that have their keys here."""
        trees = {
            row: tree.with_lists(lambda old: lists.get(old.key(), old))
            for row, tree in self._typed_trees.items()
            if any(lists.get(old.key(), old) != old for old in tree.lists())
        }
        if not trees:
            return self
        fresh, typed = list(trees.values()), [tree.written() for tree in trees.values()]
        return self.changed(list(trees), expressions=fresh, typed=typed, keys=self.keys_of(fresh))

    @property
    def influence(self) -> NDArray[np.float64]:
        """For ordering. By weight alone, rare names would come before the rules that do the work."""
        right = np.where(self.weight < 0, 1 - self.confidence, self.confidence)
        right = right + (1 - right) * self.unlabelled / self.support.clip(min=1)
        return self.weight * right * np.sqrt(self.support)

    @property
    def unlabelled(self) -> NDArray[np.int32]:
        """The documents in each rule's support that no person labelled."""
        return (self.support - self.fires_on).clip(min=0)

    @property
    def has_confidence(self) -> NDArray[np.bool_]:
        return self.support > self.unlabelled

    def has(self, flags: Flag) -> NDArray[np.bool_]:
        """Which rules have any of these flags."""
        return (self.flags & np.uint8(flags)) != 0

    @property
    def voting(self) -> NDArray[np.bool_]:
        return ~self.has(INACTIVE | Flag.ALWAYS | Flag.OTHERWISE)

    def among(self, ids: ArrayLike) -> NDArray[np.bool_]:
        wanted = np.asarray(ids, np.uint64)
        # Sieved by their low bits first, since most questions are about a few rules.
        sieve = np.zeros(2**16, bool)
        sieve[wanted.astype(np.uint16)] = True
        found = sieve.take(self.ids.astype(np.uint16))
        ordered, likely = np.sort(wanted, axis=None), self.ids[found]
        found[found] = ordered.take(np.searchsorted(ordered, likely), mode="clip") == likely
        return found

    def rows_of(self, ids: ArrayLike) -> NDArray[np.intp]:
        """The row of each id, or -1."""
        wanted = np.asarray(ids, np.uint64)
        if np.array_equal(wanted, self.ids):
            return np.arange(len(self))
        rows = np.flatnonzero(self.among(wanted))
        if not len(rows):
            return np.full(len(wanted), -1)
        rows = rows[np.argsort(self.ids[rows])]
        found = rows[np.searchsorted(self.ids[rows], wanted).clip(max=len(rows) - 1)]
        return np.where(self.ids[found] == wanted, found, -1)

    def holding(self, terms: Iterable[str]) -> NDArray[np.bool_]:
        """Which plain word sets hold any of these terms."""
        wanted = set(terms)
        held = np.array([*(term in wanted for term in self.terms), False])[self.words]
        return np.asarray(held.any(axis=1))

    def phrases_holding(self, terms: Iterable[str]) -> NDArray[np.bool_]:
        """Which phrases and negated words hold any of these terms."""
        wanted = set(terms)
        held = np.array([False] * FIRST_WORD + [term in wanted for term in self.phrases.terms])
        return np.asarray(held[self.phrases.symbols].any(axis=1))

    def label(self, row: int) -> str:
        return self.classes[self.labels[row]]

    def expression(self, row: int) -> Condition:
        if self.expressions[row] is not None:
            return self.expressions[row]
        parts = tuple(Term(self.terms[w], self.spellings[w]) for w in self.words[row].tolist() if w >= 0)
        return And(parts) if len(parts) > 1 else parts[0]

    def text(self, row: int) -> str:
        return self.typed[row] or self.expression(row).written()

    def texts(self) -> list[str]:
        shown = np.array([*map(written_word, self.spellings), ""], object)
        following = np.array([*(f" AND {word}" for word in shown[:-1]), ""], object)
        texts = shown[self.words[:, 0]]
        for column in self.words.T[1:]:
            texts = texts + following[column]
        return np.where(self.typed != "", self.typed, texts).tolist()

    def take(self, rows: Rows) -> "RuleSet":
        if not isinstance(rows, slice):
            rows = np.asarray(rows)
            if rows.dtype == bool and rows.all():
                return self
            rows = np.flatnonzero(rows) if rows.dtype == bool else rows.astype(np.intp, copy=False)
        columns: dict[str, Any] = {name: getattr(self, name)[rows] for name in _COLUMNS}
        words = (
            np.ascontiguousarray(self.words[rows]) if isinstance(rows, slice) else self.words.take(rows, 0)
        )
        return replace(self, words=words, **columns)._with_phrases_of(self, rows)

    def changed(self, rows: Rows = slice(None), **values: Any) -> "RuleSet":
        """With new values in these rows of the named columns."""
        columns: dict[str, Any] = {name: getattr(self, name).copy() for name in values}
        for name, value in values.items():
            columns[name][rows] = value
        changed = replace(self, **columns)
        return changed if "expressions" in values else changed._with_phrases_of(self)

    def flagged(self, add: int = 0, remove: int = 0) -> "RuleSet":
        return self.changed(flags=(self.flags | np.uint8(add)) & ~np.uint8(remove))

    def joined(self, other: "RuleSet") -> "RuleSet":
        """These rules, then the other's. Classes that only the other has are appended."""
        if not len(other):
            return self
        other = other.with_classes(tuple(dict.fromkeys([*self.classes, *other.used_classes])))
        terms, spellings, words = self.terms, self.spellings, other.words
        if other.terms is not terms:
            spelling = dict(zip(terms, spellings, strict=True))
            spelling.update(zip(other.terms, other.spellings, strict=True))
            terms, spellings = tuple(spelling), tuple(spelling.values())
            position = dict(zip(terms, range(len(terms)), strict=True))
            words = np.array([*map(position.__getitem__, other.terms), -1], np.int32)[words]
        width = max(self.words.shape[1], words.shape[1])
        words = np.concatenate([_widened(self.words, width), _widened(words, width)])
        columns = {name: np.concatenate([getattr(self, name), getattr(other, name)]) for name in _COLUMNS}
        joined = RuleSet(other.classes, terms, spellings, words, **columns)
        if "phrases" in vars(max(self, other, key=len)):
            vars(joined)["phrases"] = self.phrases.joined(other.phrases)
        return joined

    @property
    def used_classes(self) -> list[str]:
        return [self.classes[label] for label in np.flatnonzero(np.bincount(self.labels))]

    def with_classes(self, classes: Sequence[str]) -> "RuleSet":
        """The same rules, numbered by another list of classes; those of a class outside it are dropped."""
        if tuple(classes) == self.classes:
            return self
        number = {name: position for position, name in enumerate(classes)}
        labels = np.array([number.get(name, -1) for name in self.classes], np.int32)[self.labels]
        renumbered = replace(self, classes=tuple(classes), labels=labels)._with_phrases_of(self)
        return renumbered if (labels >= 0).all() else renumbered.take(labels >= 0)

    def compacted(self) -> "RuleSet":
        """Without the terms that no rule uses."""
        used = np.unique(self.words[self.words >= 0])
        position = np.full(len(self.terms) + 1, -1, np.int32)
        position[used] = np.arange(len(used))
        terms, spellings = (tuple(column[each] for each in used) for column in (self.terms, self.spellings))
        return replace(self, terms=terms, spellings=spellings, words=position[self.words])

    def distinct(self) -> "RuleSet":
        """The first of each id."""
        return self.take(np.sort(np.unique(self.ids, return_index=True)[1]))

    def ranked(self) -> "RuleSet":
        """In a total order: by class, the most influential first."""
        return self.take(np.lexsort((self.keys, -self.influence, self.labels)))
