"""Choosing the margins that give a target precision, from documents judged by rules that never saw them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.examples import Examples
from baca_gui.corpus.near_duplicates import groups
from baca_gui.evaluation.abstention import Tradeoff
from baca_gui.evaluation.cross_validation import FOLDS, fold_rows
from baca_gui.evaluation.familiarity import least_familiar
from baca_gui.evaluation.target_recall import choose_shifts, shifted
from baca_gui.learning import training
from baca_gui.progress import SILENT, Progress
from baca_gui.rules.edits import Edits
from baca_gui.rules.model import Margins, Model, Shift, shifts_by_class
from baca_gui.settings import MAX_MARGIN, Settings
from baca_gui.wording import listed

# All set by judgement.
# A small corpus misses each fold more, and is quick to learn from, so it gets more folds.
_MAX_SMALL_CORPUS = 2_000
_FOLDS_OF_SMALL_CORPUS = 10
_MAX_JUDGED = 20_000


@dataclass(frozen=True, eq=False)
class MarginEvidence:
    """What margins are chosen on. With no `tradeoffs`, every target is out of reach."""

    classes: tuple[str, ...]
    tradeoffs: tuple[Tradeoff, ...] = ()
    """Each must reach the target. The first is the one to quote."""
    held_back: Tradeoff | None = None
    """By the very model that is edited. It can only tighten a margin."""
    later: bool = False
    """The held-back documents are the newest, so only they can show a change over time."""

    def classes_meant(self, label: str | None, exceptions: Iterable[str]) -> NDArray[np.bool_]:
        """This class or, for None, all but the `exceptions`."""
        return np.array([name not in exceptions if label is None else name == label for name in self.classes])

    def given(self, label: str | None, exceptions: Iterable[str] = ()) -> "MarginEvidence":
        """Of the documents that got those classes."""
        wanted = self.classes_meant(label, exceptions)
        tradeoffs = tuple(each.given(wanted) for each in self.tradeoffs)
        return replace(self, tradeoffs=tradeoffs, held_back=self.held_back and self.held_back.given(wanted))

    def margin_for(self, target: float, floor: float = 0.0) -> float:
        """The least margin from `floor` up that reaches the target."""
        if not target:
            return floor
        if not self.tradeoffs:
            return MAX_MARGIN
        margins = np.maximum(self.tradeoffs[0].curve()[0], floor)
        good = np.all([each.reaches(target, margins) for each in self.tradeoffs], axis=0)
        if self.held_back:
            good &= ~self.held_back.falls_short(target, margins, clearly=not self.later)
        return float(margins[good].min(initial=MAX_MARGIN))

    def shifted(self, shifts: tuple[Shift, ...]) -> "MarginEvidence":
        amounts = shifts_by_class(shifts, self.classes)
        tradeoffs = tuple(shifted(each, amounts) for each in self.tradeoffs)
        return replace(
            self, tradeoffs=tradeoffs, held_back=self.held_back and shifted(self.held_back, amounts)
        )

    def margins(self, settings: Settings) -> Margins:
        """Shifts come first, since they change which class leads, and by how much."""
        shifts = choose_shifts(
            self.tradeoffs, self.held_back, self.later, self.classes, dict(settings.class_recall)
        )
        evidence, floor = self.shifted(shifts), settings.min_margin
        own = {
            name: evidence.given(name).margin_for(target, floor)
            for name, target in settings.class_precision
            if name in self.classes
        }
        if settings.abstains:
            # A document that is left for a person has not been caught.
            own |= {each.label: 0.0 for each in shifts}
        if len(own) < len(self.classes):
            floor = evidence.given(None, own).margin_for(settings.target_precision, floor)
        return Margins(floor, tuple(own.items()), shifts)


def out_of_fold(
    examples: Examples, settings: Settings, edits: Edits, progress: Progress = SILENT
) -> tuple[NDArray[np.intp], Tradeoff]:
    """Rows of the examples, and how rules learnt without each did on it, with no least margin."""
    settings = settings.without_margins()
    count = _FOLDS_OF_SMALL_CORPUS if len(examples) <= _MAX_SMALL_CORPUS else FOLDS
    packed: list[NDArray[np.intp]] = []
    parts = []
    for outside, inside in fold_rows(examples, count, settings.seed, progress):
        model = training.train(examples.take(outside), settings, edits, progress.quiet()).model
        # Near-duplicates are one piece of evidence.
        distinct = np.sort(inside[np.unique(groups(examples.index)[inside], return_index=True)[1]])
        packed.append(distinct[:: len(distinct) // _MAX_JUDGED + 1])
        parts.append(Tradeoff.of_model(model, examples.take(packed[-1]), progress.quiet()))
        if sum(map(len, packed)) >= _MAX_JUDGED // 2:
            break
    rows = np.concatenate(packed)
    unfamiliar = least_familiar(examples.index.take(rows), examples.index, progress)
    return rows, Tradeoff.joined(parts, np.asarray(unfamiliar, np.intp))


def with_targets(
    settings: Settings, choices: Mapping[str | None, float], classes: Iterable[object]
) -> Settings:
    """With targets as a user gave them: for a class however it is spelled, or for the rest (None)."""
    names = training.class_names(settings, classes)
    for label, target in choices.items():
        settings = settings.with_target(None if label is None else training.known_class(label, names), target)
    return settings


def out_of_reach(settings: Settings, model: Model) -> list[str]:
    """A sentence for each target that no margin or shift gives."""
    missed: dict[float, list[str]] = {}
    for name, margin in model.class_margins:
        if margin >= MAX_MARGIN:
            missed.setdefault(dict(settings.class_precision).get(name, 0), []).append(name)
    cases = [(target, f" for {listed(names)}", "that label") for target, names in missed.items()]
    if settings.target_precision and model.min_margin >= MAX_MARGIN:
        rest = (" for the other classes", "their labels") if model.class_margins else ("", "a label")
        cases.append((settings.target_precision, *rest))
    return [
        f"A precision of {100 * target:g}% is out of reach{scope}, so only “always” rules give {what}, and "
        "the rest go to a person. Lower the target, mend any “always” rule that errs, improve the rules, "
        "or label more documents."
        for target, scope, what in cases
    ] + [
        f"Missing at most {missed_share(target)} of {listed([name])} is out of reach, so it catches all that "
        "its rules were seen to catch. Allow more misses, add rules, or label more of its documents."
        for name, target in settings.class_recall
        if any(each.label == name and not each.reached for each in model.shifts)
    ]


def missed_share(recall: float) -> str:
    return f"{round(100 * (1 - recall), 3):g}%"
