"""Class shares of a classified file or of the project's corpus, corrected by the live figures."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.examples import truth_table
from baca_gui.corpus.labels import Labels
from baca_gui.evaluation.shares import Checked, Estimate, corrected_counts, with_larger_sample
from baca_gui.evaluation.shares.labelled import ErrorRates, Labelled, tally
from baca_gui.progress import SILENT, Progress
from baca_gui.project.measuring.sampling import candidates, next_sample, outlook, still_needed, why_unscored
from baca_gui.project.state import State
from baca_gui.rules.calibration import Calibration
from baca_gui.rules.model import Model
from baca_gui.serving.class_counts import GroupCounts
from baca_gui.serving.classified import Classified
from baca_gui.wording import counted

# The work grows with the groups, and with the square of the classes.
_MAX_CELLS, _MAX_WORK = 10_000, 1_500_000
_SMALL_SAMPLE = 200
_CHUNK = 10_000
_known: WeakKeyDictionary[Classified, tuple[Calibration | None, Labelled]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Documents:
    """Some documents, with what the model and people have said of them."""

    labels: Sequence[Labels]
    """A person's where there are any, and otherwise the model's."""
    estimated: NDArray[np.intp]
    """The rows whose classes are estimated. Of the others, `labels` are taken to be true."""
    labelled: Labelled | None = None
    """Those rows, as `estimating_model` labelled them."""
    checked: Checked | None = None
    rates: ErrorRates | None = None
    note: str = ""
    """What the shares rest on or, without `rates`, why they cannot be corrected."""
    to_sample: int = 0
    """How many more random labels to ask for."""
    left_after_sample: float = 1.0
    """The share of the estimated rows that would still be estimated then. The rest would be certain."""


class Shares(NamedTuple):
    counts: GroupCounts
    classes: list[str]
    """Those of `counts`, and any that the model never gave. "" stands for no label."""
    counted: NDArray[np.intp]
    estimate: Estimate | None
    """NaN for no label, and in the groups that there were too many of."""
    documents: Documents
    reach: tuple[float, float] | None = None
    """How far the intervals go either way, as a share: now, and after `documents.to_sample` more labels."""

    @property
    def outlook(self) -> str:
        if self.reach is None:
            return ""
        return outlook("A typical interval is ±{} points", *self.reach, self.documents.to_sample)

    @property
    def exact(self) -> bool:
        return not len(self.documents.estimated)

    def of(self, numbers: NDArray[np.number]) -> NDArray[np.float64]:
        """As shares of their groups. An empty group has none."""
        sizes = self.counts.sizes[:, None]
        return numbers / np.where(sizes, sizes, np.nan)


def of_corpus(state: State, progress: Progress = SILENT) -> Documents:
    """The model has learnt from the labelled documents, so only the others are estimated."""
    dataset, labels = state.dataset, list(state.corpus.labels)
    rows = np.flatnonzero(~dataset.examples.labelled)
    if not len(rows):
        return Documents(labels, rows, note="Every document has a label, so these shares are exact.")
    if state.working is None:
        return Documents(labels, rows, note="Train, and the unlabelled documents will be counted too.")
    model, (rates, note, to_sample) = state.calibrated, error_rates(state)
    estimating, parts = estimating_model(state), []
    for start in range(0, len(rows), _CHUNK):
        progress.report("Classifying", start / len(rows))
        some = rows[start : start + _CHUNK]
        index = dataset.index.take(some)
        predictions = model.classify(index, progress.quiet(), reasons=False)
        for row, names in zip(some.tolist(), model.label_names(predictions), strict=True):
            labels[row] = names
        if rates:
            if estimating is not model:
                predictions = estimating.classify(index, progress.quiet(), reasons=False)
            parts.append(Labelled.of(estimating, predictions))
    labelled, left = (
        Labelled.joined(parts) if rates else None,
        1 - to_sample / max(len(rows), len(candidates(dataset))),
    )
    return Documents(labels, rows, labelled, None, rates, note, to_sample, left)


def of_classified(
    state: State, classified: Classified, corrections: Mapping[int, Labels], progress: Progress = SILENT
) -> Documents:
    labels = [corrections.get(row, answer.labels) for row, answer in enumerate(classified.answers)]
    rows = np.arange(len(labels))
    if not classified.model.decides_like(state.working):
        why = "Only the errors of the current model are known: classify the documents again."
        return Documents(labels, rows, note=why)
    model, (rates, note, to_sample) = estimating_model(state), error_rates(state)
    if rates is None or not labels:
        return Documents(labels, rows, None, None, None, note, to_sample)
    # The model's errors say nothing of a class that it lacks.
    known = {*model.classes}
    within = sorted(
        row
        for row, own in corrections.items()
        if own and known.issuperset(own) and (model.multi_label or len(own) == 1)
    )
    rows = np.setdiff1d(rows, list(corrections.keys() - {*within}))
    checked = Checked(
        np.searchsorted(rows, within), truth_table([labels[row] for row in within], model.classes)
    )
    return Documents(
        labels, rows, _labelled(classified, model, progress).take(rows), checked, rates, note, to_sample
    )


def _labelled(classified: Classified, model: Model, progress: Progress) -> Labelled:
    """The answers hold only the label's own chance, so the documents are classified once more."""
    calibration, labelled = _known.get(classified, (None, None))
    if labelled is None or calibration != model.calibration:
        parts = []
        for start in range(0, len(classified.texts), _CHUNK):
            progress.report("Classifying", start / len(classified.texts))
            some = slice(start, start + _CHUNK)
            texts, columns = classified.texts[some], classified.columns.take(some)
            parts.append(Labelled.of(model, model.classify_texts(texts, progress.quiet(), False, columns)))
        labelled = Labelled.joined(parts)
        _known[classified] = model.calibration, labelled
    return labelled


def estimating_model(state: State) -> Model:
    """The model whose labels are corrected. After Finish, only the twin's errors are known.

    Weighted rules err much as their twin does. Another method's rules can change abruptly."""
    steady = state.settings.chosen_method.weights == "refitted"
    return (state if steady else state.measured).calibrated


def error_rates(state: State) -> tuple[ErrorRates | None, str, int]:
    """With a note on them or on their absence, and how many more random labels to ask for."""
    evaluation, dataset, model = state.evaluation, state.dataset, estimating_model(state)
    more = next_sample(dataset)
    if model.calibration is None or not evaluation.fair:
        needed = counted(still_needed(dataset), "more random document")
        ask = f" Label {needed} to get corrected shares with intervals." if more else ""
        return None, why_unscored(dataset) + ask, more
    labelled, truth = Labelled.of(model, evaluation.predictions), evaluation.examples.truth
    rates = ErrorRates(labelled, truth, model.multi_label, evaluation.scores.independent_share)
    note = f"Corrected for the errors on {len(evaluation.rows):,} {evaluation.source.value}."
    return rates, note, more if len(evaluation.rows) < _SMALL_SAMPLE else 0


def shares(
    documents: Documents,
    counts: GroupCounts,
    classes: Sequence[str],
    newest_first: bool = False,
    progress: Progress = SILENT,
) -> Shares:
    """`classes` are the model's. Of too many groups, the first are corrected, or the `newest_first`."""
    rates, labelled, rows = documents.rates, documents.labelled, documents.estimated
    if rates is None or labelled is None or not len(rows):
        return Shares(counts, counts.classes, counts.counts.astype(np.intp), None, documents)
    names = list(dict.fromkeys([*filter(None, counts.classes), *classes, *counts.classes]))
    groups = len(counts.groups)
    raw = np.zeros((groups, len(names)), np.intp)
    raw[:, list(map(names.index, counts.classes))] = counts.counts
    most = max(1, min(groups, _MAX_CELLS // len(classes), _MAX_WORK // len(classes) ** 2))
    first = groups - most if newest_first else 0
    # The groups that are left out go into one more, which is dropped.
    group_of = counts.group_of - first
    group_of[(group_of < 0) | (group_of >= most)] = most

    def corrected(rates: ErrorRates) -> Estimate:
        return corrected_counts(rates, labelled, group_of[rows], most + 1, documents.checked, progress)

    found, reach = corrected(rates), None
    certain = np.setdiff1d(np.arange(len(group_of)), rows, assume_unique=True)
    known = tally(group_of[certain], most + 1, truth_table([documents.labels[row] for row in certain], names))
    estimate = np.full((3, groups, len(names)), np.nan)
    estimate[:, first : first + most] = known[:most]
    estimate[:, first : first + most, list(map(names.index, classes))] += np.array(found)[:, :most]
    estimate[:, :, [not name for name in names]] = np.nan
    if documents.to_sample:
        sizes = counts.sizes[first : first + most]
        later = corrected(with_larger_sample(rates, documents.to_sample))
        reach = _reach(found, sizes), _reach(later, sizes) * documents.left_after_sample**0.5
    # The correction can change which class is the larger.
    order = np.argsort(-np.nansum(estimate[0], axis=0), kind="stable")
    names = [names[place] for place in order]
    return Shares(counts, names, raw[:, order], Estimate(*estimate[:, :, order]), documents, reach)


def _reach(found: Estimate, sizes: NDArray[np.intp]) -> float:
    """Half the width of the intervals in these first groups. Each counts by its documents."""
    best, low, high = (each[: len(sizes)] for each in found)
    return float(np.average((high - low) / np.maximum(sizes, 1)[:, None], weights=best + 1e-9)) / 2
