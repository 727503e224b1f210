"""Screening for one class: starting, ranking the unread documents, and judging them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from enum import Enum
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.corpus import Corpus
from baca_gui.corpus.examples import opposite
from baca_gui.corpus.index import TextIndex
from baca_gui.corpus.labels import class_spellings, spelling_key
from baca_gui.corpus.origins import Origin
from baca_gui.errors import BacaError
from baca_gui.learning.screening import Ranker, Ranking
from baca_gui.learning.unlabelled.encoder_files import usable_encoder
from baca_gui.progress import SILENT, Progress
from baca_gui.project import jobs
from baca_gui.project.editing import commands
from baca_gui.project.screening.duplicates import originals_in
from baca_gui.project.screening_log import ScreeningLog, Target
from baca_gui.project.state import Change, Due, State
from baca_gui.settings import Settings
from baca_gui.settings.methods import methods_reading
from baca_gui.wording import listed

_originals: WeakKeyDictionary[TextIndex, NDArray[np.intp]] = WeakKeyDictionary()


class Judgement(Enum):
    RELEVANT = "relevant"
    NOT_RELEVANT = "not relevant"
    UNSURE = "unsure"


def is_screening(state: State) -> bool:
    """Whether one class is sought, among unread documents or among those that have been judged."""
    dataset = state.dataset
    return dataset.has_pool or bool(dataset.positive and dataset.reviewed)


def can_rank(state: State) -> bool:
    return bool(log_of(state).words or state.dataset.examples.class_sizes[0])


def log_of(state: State) -> ScreeningLog:
    """What was noted for another class says nothing of this one."""
    positive = state.settings.positive
    return state.screening if state.screening.positive == positive else ScreeningLog(positive)


def with_known(state: State, rows: Sequence[int], positive: str) -> State:
    """Documents that the user has looked up. They are not read in screening, and never scored on."""
    return commands.relabel(state, {row: [positive] for row in rows}, Origin.PICKED).state if rows else state


def start(
    state: State, positive: str, words: str = "", corpus: Corpus | None = None, progress: Progress = SILENT
) -> Change:
    """`corpus` is the project's, with unread documents appended. Rules that exist are learnt again."""
    corpus, positive, words = corpus or state.corpus, " ".join(positive.split()), " ".join(words.split())
    positive = class_spellings({positive: 1}, corpus.classes).get(positive, positive)
    if not positive:
        raise BacaError("Name the class to find.")
    if () not in corpus.labels:
        raise BacaError("Every document has a label, so none is left to screen: add unread documents.")
    method = (
        state.settings.method if state.settings.method in methods_reading("positive") else Settings().method
    )
    settings = state.settings.with_method(method).changed(positive=positive)
    started = jobs.with_corpus(
        replace(state, working=None, twin=None, mined=None), corpus, settings, progress
    )
    log = log_of(started)
    started = replace(
        started, screening=replace(log, words=words), due=Due.NOTHING, notices=(), validated=None
    )
    if positive not in corpus.classes:
        # Words that no document holds are refused here, where the user can change them.
        rank(started, progress=progress)
    elif state.working is not None:
        # Screening needs no rules, so it starts even where the method wants more known documents.
        with suppress(BacaError):
            started = jobs.train(started, settings, progress).state
    return Change(f"Screen for {listed([positive])}", started)


def set_target(state: State, target: Target) -> Change:
    return Change(f"Stop at {target}", replace(state, screening=log_of(state).with_target(target)))


def rank(state: State, ranker: Ranker | None = None, progress: Progress = SILENT) -> Ranking:
    """An earlier ranking's `ranker` saves most of the work, if it is of the same documents."""
    dataset, encoder = state.dataset, usable_encoder(state.settings.encoder, state.analyzer.language)[0]
    if ranker is None or ranker.index is not dataset.index or ranker.encoder != encoder:
        ranker = Ranker.of(dataset.index, state.corpus.texts, encoder, progress)
    relevant, irrelevant = dataset.examples.truth.T
    # Copies count once.
    counted = records(state)
    return ranker.fit(relevant & counted, irrelevant & counted, log_of(state).words)


def originals(state: State) -> NDArray[np.intp]:
    index = state.dataset.index
    if index not in _originals:
        _originals[index] = originals_in(state.corpus)
    return _originals[index]


def standing_for(state: State) -> NDArray[np.intp]:
    """For each row, the copy that stands for it: a relevant one, else one that was read, else the fullest."""
    first = originals(state)
    copies = np.flatnonzero(np.bincount(first)[first] > 1)
    examples, result = state.dataset.examples, first.copy()
    standing = examples.truth[copies, 0].astype(int) + examples.labelled[copies]
    # A known document stands for the copies that were labelled with it.
    known = state.dataset.origins[copies] != Origin.QUEUE
    copies = copies[np.lexsort((copies != first[copies], ~known, -standing, first[copies]))]
    _, best, group = np.unique(first[copies], return_index=True, return_inverse=True)
    result[copies] = copies[best][group]
    return result


def records(state: State) -> NDArray[np.bool_]:
    """By row: whether it is no mere duplicate of another."""
    return np.asarray(standing_for(state) == np.arange(len(state.corpus)))


def unread(state: State) -> NDArray[np.bool_]:
    wanted = records(state) & ~state.dataset.examples.labelled
    wanted[list(state.unsure)] = False
    return wanted


def judgement_of(state: State, row: int) -> Judgement | None:
    if labels := state.corpus.labels[row]:
        return Judgement.RELEVANT if state.settings.positive in labels else Judgement.NOT_RELEVANT
    return Judgement.UNSURE if row in state.unsure else None


def reason_of(state: State, row: int) -> str:
    excluded = judgement_of(state, row) == Judgement.NOT_RELEVANT
    return log_of(state).reasons.get(row, "") if excluded else ""


def judge(state: State, row: int, judgement: Judgement, reason: str = "", offered: bool = True) -> Change:
    """Copies of the document get the same label. An unsure one stays unlabelled.

    `offered` says that the ranking put it first, and that the user did not pick it.
    """
    positive, log, size = state.settings.positive, log_of(state), len(state.corpus)
    if offered and judgement_of(state, row) is None:
        since = log.since if log.documents == size else len(log.order)
        order = (*(each for each in log.order if each != row), row)
        log = replace(log, order=order, since=min(since, len(order) - 1), documents=size)
    if state.working and not state.corpus.labels[row] and _is_find(state, row):
        state = replace(state, proposed=state.proposed | {row})
    reasons, reason = dict(log.reasons), " ".join(reason.split())
    reasons.pop(row, None)
    if reason and judgement == Judgement.NOT_RELEVANT:
        names = {spelling_key(name): name for name in log.reason_names}
        reasons[row] = names.setdefault(spelling_key(reason), reason)
        log = replace(log, reason_names=tuple(names.values()))
    state = replace(state, screening=replace(log, reasons=reasons))
    if judgement != judgement_of(state, row):
        labels = {Judgement.RELEVANT: [positive], Judgement.NOT_RELEVANT: [opposite(positive)]}.get(
            judgement, []
        )
        first = originals(state)
        copies = np.flatnonzero(first == first[row]).tolist()
        state = commands.relabel(state, dict.fromkeys(copies, labels), Origin.QUEUE).state
        if judgement == Judgement.UNSURE:
            state = replace(state, unsure=state.unsure.union(copies))
    return Change(f"Mark document {row + 1:,} {judgement.value}", state)


def _is_find(state: State, row: int) -> bool:
    return bool(state.model.classify(state.dataset.index.take([row]), reasons=False).chosen[0, 0])
