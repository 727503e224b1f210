"""Gathering a class's rules into themes. A theme only arranges rules, so it costs no accuracy."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.progress import SILENT, Progress
from baca_gui.project.state import State
from baca_gui.project.themes.codebook import ThemeName
from baca_gui.project.themes.topics import topics_of
from baca_gui.rules.conditions import Term
from baca_gui.rules.matching import Matcher, Matches, match
from baca_gui.rules.rule_set import Flag, RuleSet

AGAINST, OTHER = "Votes against", "Other rules"
# All set by judgement.
_WORDS_IN_NAME = 3
# The typical document is sought among so many, and must match one of so many rules.
_CANDIDATES, TELLING_RULES = 30, 12
# Matching more of a class's documents than this would place no rule better.
_MAX_MATCHED = 4_000


class RuleTheme(NamedTuple):
    label: str
    name: str
    named: bool
    """Whether the expert gave the name."""
    rules: RuleSet
    """The most telling first."""
    rows: NDArray[np.intp]
    """The corpus rows of its documents, the most typical first. Votes against have none."""
    share: float
    """Of the class's documents."""


def themes_of(state: State, label: str, progress: Progress = SILENT) -> list[RuleTheme]:
    """The largest first. Each of the class's rules is in exactly one, as is each of its documents."""
    rules = state.model.rules
    rules = rules.take(rules.labels == rules.classes.index(label)).compacted()
    rows, likeness, words = topics_of(state, label)
    progress.check()
    topic_of_row = likeness.argmax(axis=1)
    hits = _hits(rules, state, rows, topic_of_row, likeness.shape[1], progress)
    # A rule goes to the topic of which it covers the largest share. The added one tempers small topics.
    cover = hits / (np.bincount(topic_of_row, minlength=hits.shape[1]) + 1)
    against = (rules.weight < 0) & ~rules.has(Flag.ALWAYS | Flag.OTHERWISE)
    group = np.where(hits.any(axis=1) & ~against, cover.argmax(axis=1), -1)
    telling = cover.max(axis=1) ** 2 / np.maximum(cover.sum(axis=1), 1e-9) * rules.confidence**2

    names = state.codebook.names_of(label)
    group, group_of_topic = _with_names(group, hits.shape[1], rules, telling, names)
    group[against & (group == -1)] = -2
    # The documents of a topic that has no rule go to the nearest one that has.
    has_rules = np.isin(group_of_topic, group)
    nearest = np.where(has_rules, likeness, -1)
    group_of_row = group_of_topic[nearest.argmax(axis=1)]
    typical_first = np.argsort(-nearest.max(axis=1), kind="stable")

    spellings, themes = _spellings(rules.take(~against)), []
    for number in np.unique(group).tolist():
        own = np.flatnonzero(group == number)
        members = rules.take(own[np.lexsort((rules.keys[own], -telling[own]))])
        named = number >= hits.shape[1]
        name = names[number - hits.shape[1]].name if named else {-1: OTHER, -2: AGAINST}.get(number)
        documents = rows[typical_first[group_of_row[typical_first] == number]]
        share = len(documents) / max(1, len(rows))
        name = name or _name_from(words[number], members, spellings)
        themes.append(
            RuleTheme(label, name, named, members, _matching_first(documents, members, state), share)
        )
    return sorted(themes, key=lambda theme: (-theme.share, theme.name == AGAINST))


def _hits(
    rules: RuleSet,
    state: State,
    rows: NDArray[np.intp],
    topics: NDArray[np.intp],
    count: int,
    progress: Progress,
) -> NDArray[np.float64]:
    """Rules by topics: how many of the topic's documents each matches."""
    step = len(rows) // _MAX_MATCHED + 1
    rows, topics = rows[::step], topics[::step]

    def tally(start: int, _stop: int, matches: Matches) -> NDArray[np.intp]:
        cells = matches.rule.astype(np.intp) * count + topics[start + matches.document]
        return np.bincount(cells, minlength=len(rules) * count)

    if not (len(rules) and len(rows)):
        return np.zeros((len(rules), count))
    batches = Matcher(rules, state.dataset.index.take(rows), counting=False).map_batches(tally, progress)
    return np.asarray(step * np.sum(batches, axis=0, dtype=float).reshape(len(rules), count))


def _with_names(
    group: NDArray[np.intp],
    topics: int,
    rules: RuleSet,
    telling: NDArray[np.float64],
    names: tuple[ThemeName, ...],
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Each rule's group and each topic's, where named themes are numbered after the topics.

    A named theme keeps its rules, and takes over the topic that has most of them, and any that is mostly its.
    """
    owner = np.full(len(rules), -1)
    for number, name in enumerate(names):
        owner[np.isin(rules.keys, np.array(name.keys, np.uint64))] = number
    overlap = np.zeros((topics + 1, len(names) + 1))
    np.add.at(overlap, (group, owner), telling + 1e-9)
    overlap, group_of_topic = overlap[:-1], np.arange(topics)
    best, whole = overlap[:, :-1].argmax(axis=0), overlap.sum(axis=1)
    # The largest overlaps come last, and so win.
    for cell in np.argsort(overlap[:, :-1], axis=None, kind="stable").tolist():
        topic, number = divmod(cell, len(names))
        if overlap[topic, number] > (0 if topic == best[number] else whole[topic] / 2):
            group_of_topic[topic] = topics + number
    return np.where(owner >= 0, topics + owner, np.append(group_of_topic, -1)[group]), group_of_topic


def _spellings(rules: RuleSet) -> dict[str, str]:
    """By stem, the words of these rules."""
    plain = {
        rules.terms[each]: rules.spellings[each] for each in np.unique(rules.words[rules.words >= 0]).tolist()
    }
    trees = rules.expressions[rules.lengths == 0]
    return {
        word.text: word.spelling for tree in trees for word in tree.words() if isinstance(word, Term)
    } | plain


def _name_from(stems: Sequence[str], rules: RuleSet, spellings: dict[str, str]) -> str:
    """The topic's most telling words. Only those of the class's rules, so that a name gives away no other."""
    chosen = [spellings[stem] for stem in stems if stem in spellings]
    return ", ".join(chosen[:_WORDS_IN_NAME]) or rules.text(0)


def _matching_first(rows: NDArray[np.intp], rules: RuleSet, state: State) -> NDArray[np.intp]:
    """With the most typical document that shows one of the telling rules in front."""
    if not len(rows):
        return rows
    places = match(rules.take(slice(TELLING_RULES)), state.dataset.index.take(rows[:_CANDIDATES])).document
    first = int(places.min()) if len(places) else 0
    return np.r_[rows[first], np.delete(rows, first)]
