"""How far screening has come: the recall curve, the stopping test, and the counts of a PRISMA diagram."""

from collections import Counter
from dataclasses import dataclass
from math import ceil

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.origins import Origin
from baca_gui.evaluation import stopping
from baca_gui.project.screening import judging
from baca_gui.project.screening_log import Target
from baca_gui.project.state import State
from baca_gui.wording import counted

NO_REASON = "no reason given"


@dataclass(frozen=True, eq=False)
class Standing:
    """How far screening has come."""

    curve: NDArray[np.intp]
    """The relevant documents found after each that was read in ranked order."""
    read: int
    found: int
    unread: int
    duplicates: int
    confidence: float
    """That the target's share of the relevant documents among the read and unread is found."""
    still_to_read: int
    target: Target

    @property
    def may_stop(self) -> bool:
        return self.confidence >= self.target.confidence / 100

    @property
    def verdict(self) -> str:
        goal = f"{self.target.recall}% of the relevant documents"
        if not self.unread:
            return "You may stop: every document has been read."
        # Rounded down, so that 94.6% does not read as enough.
        sure = f"{min(99, int(self.confidence * 100))}%"
        if self.may_stop:
            return f"You may stop: at least {goal} are found, with {sure} confidence."
        ahead = f"Read on: {counted(self.still_to_read, 'more document')}, if none of them is relevant."
        # With fewer finds, a single missed document is already too many.
        enough = ceil(self.target.recall / (100 - self.target.recall))
        if self.found < enough:
            finds = counted(enough, "relevant one is", "relevant ones are")
            return f"{ahead} That number drops once {finds} found."
        return f"{ahead} So far, the confidence that {goal} are found is {sure}."


def standing(state: State) -> Standing:
    """Documents that were known beforehand do not count as found: they would let the test pass sooner."""
    log, relevant, unsure = judging.log_of(state), state.dataset.examples.truth[:, 0], _unsure(state)
    screened, left = _screened(state), int(judging.unread(state).sum())
    order = np.array(log.order, np.intp)
    # What was read before documents were added is no sample of those.
    recent = order[log.since :] if log.documents == len(state.corpus) else order[:0]
    recent = recent[screened[recent]]
    # An unsure document may go either way, so the test must pass both ways.
    cases = [
        (each[recent], left, log.target.recall / 100, int((each & screened).sum() - each[recent].sum()))
        for each in ([relevant, relevant | unsure] if unsure.any() else [relevant])
    ]
    return Standing(
        np.cumsum(relevant[order[screened[order]]]),
        int(screened.sum()),
        int((relevant & screened).sum()),
        left,
        int((~judging.records(state)).sum()),
        min(stopping.confidence(*case) for case in cases),
        max(stopping.still_to_read(*case, level=log.target.confidence / 100) for case in cases),
        log.target,
    )


def stopping_record(state: State) -> dict[str, int]:
    """What a review reports of its stopping rule."""
    log, reached = judging.log_of(state), standing(state)
    recall, confidence = log.target
    record = {
        "Stopping test: target recall (%)": recall,
        "Stopping test: confidence required (%)": confidence,
        f"Confidence that {recall}% of the relevant records are found (%)": int(reached.confidence * 100),
    }
    for number, (target, read) in enumerate(log.earlier_targets, 1):
        record[f"Stopping test, change {number}: records read before {target} was given up"] = read
    return record


def prisma_counts(state: State) -> dict[str, int]:
    """Each record is a duplicate, known, unread or screened. Each screened one has one outcome."""
    records, screened = judging.records(state), _screened(state)
    (relevant, irrelevant), labelled = state.dataset.examples.truth.T, state.dataset.examples.labelled
    excluded = np.flatnonzero(screened & irrelevant).tolist()
    reasons = Counter(judging.reason_of(state, row) or NO_REASON for row in excluded)
    counts = {
        "Records identified": len(records),
        "Duplicate records removed": (~records).sum(),
        "Records judged before screening": (records & labelled & ~screened).sum(),
        "Records not screened": judging.unread(state).sum(),
        "Records screened": screened.sum(),
        "Records excluded": len(excluded),
        **{f"Excluded: {reason}": count for reason, count in reasons.most_common()},
        "Records left unsure": (screened & ~labelled).sum(),
        "Records included by screening": (screened & relevant).sum(),
        "Records included in all": (records & relevant).sum(),
    }
    return {name: int(count) for name, count in counts.items()}


def _unsure(state: State) -> NDArray[np.bool_]:
    unsure = np.zeros(len(state.corpus), bool)
    unsure[list(state.unsure)] = True
    return unsure & ~state.dataset.examples.labelled


def _screened(state: State) -> NDArray[np.bool_]:
    dataset = state.dataset
    judged = dataset.examples.labelled & (dataset.origins == Origin.QUEUE)
    return judging.records(state) & (judged | _unsure(state))
