"""The main figures in the words of the window, the report and the command line."""

from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.evaluation.metrics import Average, kappa
from baca_gui.evaluation.results import TWIN_CAVEAT, Evaluation, Source
from baca_gui.evaluation.target_precision import missed_share, out_of_reach
from baca_gui.project.state import State
from baca_gui.rules.model import Model
from baca_gui.settings import MAX_MARGIN, Settings
from baca_gui.wording import counted, listed


class ScoreLine(NamedTuple):
    name: str
    value: str
    detail: str
    meaning: str
    rows: NDArray[np.intp]
    """The corpus rows that keep it from being perfect."""


def span(low: float, high: float) -> str:
    return f"{low:.1%} to {high:.1%}"


def guided_edits(state: State, source: Source) -> int:
    """How many edits were made with the results of these figures' documents in view."""
    dataset = state.dataset
    rows = {Source.TEST: dataset.test_rows, Source.CROSS_VALIDATION: dataset.final_rows}
    return state.guidance.edits_behind(rows.get(source, dataset.checking_rows))


def guided_caveat(state: State, source: Source) -> str:
    edits = guided_edits(state, source)
    text = f"Results on these documents have guided {counted(edits, 'edit')}, so the figures may be too high."
    return text if edits else ""


def unmeasured_caveat(classes: list[str]) -> list[str]:
    text = (
        f"No document of {listed(classes)} is among those scored, so these figures do not show how well "
        "it is found, or how often that label is right. Check a sample of new documents on the Classify page."
    )
    return [text] if classes else []


def margin_facts(settings: Settings, model: Model) -> list[str]:
    """A sentence for each target that is within reach, or else for the least margin."""
    targets = dict(settings.class_precision)
    cases = [(f" for {listed([name])}", targets.get(name, 0), margin) for name, margin in model.class_margins]
    cases.append((" for the other classes" if cases else "", settings.target_precision, model.min_margin))
    return [
        f"A target precision of {100 * target:g}%{scope} takes a least margin of {margin:g}."
        if target
        else f"With a margin below {margin:g}, no label is given{scope}."
        for scope, target, margin in cases
        if (margin < MAX_MARGIN if target else margin)
    ] + [
        f"To miss at most {missed_share(target)} of {listed([name])}, "
        f"its baseline is raised by {each.amount:g}."
        for name, target in settings.class_recall
        for each in model.shifts
        if each.label == name and each.reached
    ]


def caveats(state: State, source: Source) -> Iterator[str]:
    """Why these figures may look better or worse than the rules are."""
    if source is Source.TWIN:
        yield TWIN_CAVEAT
    if guided := guided_caveat(state, source):
        yield guided
    if source is not Source.TEST and state.evaluation.fair:
        examples = state.dataset.examples
        unscored = (examples.class_sizes > 0) & ~examples.truth[examples.scorable].any(axis=0)
        yield from unmeasured_caveat(list(compress(examples.classes, unscored)))
    yield from out_of_reach(state.settings, state.model)
    if state.settings.abstains:
        yield (
            "The rules decide only when sure. Documents left for a person count as wrong in accuracy, recall "
            "and F1; precision is of the rest."
        )


def score_lines(evaluation: Evaluation) -> list[ScoreLine]:
    scores, chosen = evaluation.scores, evaluation.predictions.chosen
    wrong, unlabelled = evaluation.rows[~evaluation.right], evaluation.rows[~chosen.any(axis=1)]
    right = "all their labels and no other" if evaluation.examples.multi_label else "the right label"

    def average(name: str, values: Average, how: str) -> ScoreLine:
        detail = f"precision {values.precision:.1%}, recall {values.recall:.1%}"
        return ScoreLine(
            name, f"{values.f1:.1%}", detail, f"Precision and recall in one figure. {how}", wrong
        )

    decided = (
        f"; {scores.decided_accuracy:.1%} of the rest right" if 0 < scores.no_label < scores.documents else ""
    )
    return [
        ScoreLine(
            "Accuracy",
            f"{scores.accuracy:.1%}",
            f"95% interval {span(*scores.accuracy_interval)}",
            f"The share of documents that get {right}. No label counts as wrong. "
            "On more documents like these, it would probably lie in the interval.",
            wrong,
        ),
        average("Macro F1", scores.macro, "Each class counts equally, however small."),
        average("Micro F1", scores.micro, "Each label counts equally, so large classes count for more."),
        ScoreLine(
            "Cohen's kappa",
            f"{kappa(evaluation.examples.truth, chosen):.3f}",
            "0 is chance, 1 is perfect",
            "How far the rules agree with the labels beyond what guessing would.",
            wrong,
        ),
        ScoreLine(
            "No label",
            f"{scores.no_label_share:.1%}",
            counted(scores.no_label, "document") + decided,
            "Documents that no rule matches, or that are too close to call. They go to a person.",
            unlabelled,
        ),
    ]
