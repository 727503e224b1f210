"""Two models' scores on the same documents, which neither has learnt from."""

from dataclasses import dataclass, replace
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.examples import Examples, truth_table
from baca_gui.corpus.near_duplicates import groups, independent_share
from baca_gui.corpus.origins import MIN_SAMPLE, Origin, origins_in_file
from baca_gui.errors import BacaError
from baca_gui.evaluation.metrics import Scores, interval, rightly_labelled
from baca_gui.evaluation.results import Source
from baca_gui.progress import Progress
from baca_gui.project.measuring.score_lines import span, unmeasured_caveat
from baca_gui.project.measuring.scoring import scorable
from baca_gui.project.state import State
from baca_gui.project.versions.answers import Answers
from baca_gui.project.versions.snapshot import checksums
from baca_gui.project.versions.twins import twin_of
from baca_gui.rules.diff import fingerprint
from baca_gui.rules.model import Model
from baca_gui.wording import counted, listed

# By judgement. With this share of the held-back documents unseen, they still stand for all of them.
MIN_UNSEEN_SHARE = 0.95
# A twin is a fair likeness only if the project has nearly all that the model learnt from.
MIN_SHARE_AT_HAND = 0.99
_WAY_OUT = "Compare them on a file of new, labelled documents."


class NoFigures(BacaError):
    """No fair figure can be had. The rest of a comparison still stands."""


class FigureLine(NamedTuple):
    name: str
    before: str
    after: str
    change: float


class ClassLine(NamedTuple):
    """A share of no documents is None."""

    label: str
    documents: int
    precision_before: float | None
    precision_after: float | None
    recall_before: float | None
    recall_after: float | None


@dataclass(frozen=True, eq=False)
class Figures:
    source: Source
    before: Scores
    after: Scores
    fixes: int
    breaks: int
    """Those that were right, and now have a wrong label or none."""
    newly_wrong: int
    """Those that now have a wrong label, and had the right one or none."""
    right_withheld: int
    wrong_withheld: int
    """Those that now get no label, and had the right one; and a wrong one."""
    measured_on: str
    caveats: list[str]

    @property
    def sentence(self) -> str:
        """A wrong label does harm, while a withheld one only makes work, so they are never added up."""
        said = f"On {self.measured_on}, the change fixes {self.fixes:,} "
        said += f"and gives {self.newly_wrong:,} a wrong label."
        if withheld := self.right_withheld + self.wrong_withheld:
            said += (
                f" It leaves {withheld:,} more without a label, for a person to decide: "
                f"{self.right_withheld:,} had the right one, and {self.wrong_withheld:,} a wrong one."
            )
        if self.fixes == self.breaks:
            return said
        # A sign test, as an interval for the share of fixes among the documents that differ.
        share = self.after.independent_share
        low, high = interval(self.fixes * share, (self.fixes + self.breaks) * share)
        return f"{said} The change in accuracy could be chance." if low <= 0.5 <= high else said

    @property
    def lines(self) -> list[FigureLine]:
        old, new = self.before, self.after
        pairs = {
            "Macro F1": (old.macro.f1, new.macro.f1),
            "Given a label": (1 - old.no_label_share, 1 - new.no_label_share),
            "Right, of those given a label": (old.decided_accuracy, new.decided_accuracy),
        }
        then, now = (f"{each.accuracy:.1%} ({span(*each.accuracy_interval)})" for each in (old, new))
        return [
            FigureLine("Accuracy (95% interval)", then, now, new.accuracy - old.accuracy),
            *(FigureLine(name, f"{was:.1%}", f"{is_:.1%}", is_ - was) for name, (was, is_) in pairs.items()),
        ]

    @property
    def by_class(self) -> list[ClassLine]:
        """The most changed first."""
        old, new = self.before, self.after
        rows = np.flatnonzero(old.seen | new.seen)
        return [
            ClassLine(
                new.classes[row],
                int(new.actual[row]),
                *(float(each.precision[row]) if each.predicted[row] else None for each in (old, new)),
                *(float(each.recall[row]) if each.actual[row] else None for each in (old, new)),
            )
            for row in rows[np.argsort(-abs(new.f1 - old.f1)[rows], kind="stable")]
        ]


def on_project(before: Answers, after: Answers, host: State, progress: Progress) -> Figures:
    """On its held-back documents, by twins where need be; or else on any that neither has learnt from."""
    dataset, sides = host.dataset, (before, after)
    seen = []
    for each in sides:
        if (mask := each.seen(progress)) is None:
            raise NoFigures(
                f"{each.side.title} does not record which documents it has learnt from. {_WAY_OUT}"
            )
        seen.append(mask)
    held, unseen = dataset.held_back_rows, ~(seen[0] | seen[1])
    twins: list[Model | None] = [None, None]
    source, caveats = Source.HELD_BACK, []
    needing = [bool(len(held) and (~each[held]).mean() < MIN_UNSEEN_SHARE) for each in seen]
    if len(held) and all(_at_hand(each) for each, needs in zip(sides, needing, strict=True) if needs):
        rows = held
        for place, each in enumerate(sides):
            if needing[place]:
                twins[place] = _twin(each, host, progress)
            else:
                rows = rows[~seen[place][rows]]
        measured_on = counted(len(rows), "held-back document")
        if any(needing):
            source = Source.TWIN
            which = "Both models have" if all(needing) else f"{listed([sides[needing[1]].side.title])} has"
            caveats.append(
                f"{which} learnt from the held-back documents too. A twin is scored in such a model's place: "
                "it has the same settings, edits and labels, and has not seen them."
            )
    else:
        rows = np.flatnonzero(unseen & dataset.examples.scorable & (not dataset.has_pool))
        if len(rows) < MIN_SAMPLE:
            raise NoFigures(f"Too few of the project's labelled documents are new to both models. {_WAY_OUT}")
        source, measured_on = Source.TEST, f"{counted(len(rows), 'document')} that neither has learnt from"
        if np.isin(rows, dataset.test_rows).any():
            host.guidance.show(Source.TEST)
    if guided := host.guidance.edits_behind(rows):
        edits = counted(guided, "edit")
        caveats.append(f"Results on these documents have guided {edits}, so the figures may be too high.")
    return _scored(before, after, rows, twins, source, measured_on, caveats, progress)


def on_file(before: Answers, after: Answers, progress: Progress) -> Figures:
    corpus, caveats = after.corpus, []
    classes = (*after.side.snapshot.model.classes, *before.side.snapshot.model.classes)
    if not corpus.classes:
        raise NoFigures(f"No document of {corpus.name} has a label to score against.")
    try:
        _, rows = scorable(corpus, classes, after.side.snapshot.settings.positive)
    except BacaError as error:
        raise NoFigures(str(error)) from None
    rows, labelled = rows[origins_in_file(corpus)[rows] == Origin.FILE], len(rows)
    for each in (before, after):
        if (seen := each.seen(progress)) is not None:
            rows = rows[~seen[rows]]
        else:
            caveats.append(
                f"{each.side.title} does not record which documents it has learnt from: its figures are fair "
                "only if these are new to it."
            )
    if not len(rows):
        raise NoFigures(f"Every labelled document of {corpus.name} was learnt from, or picked. {_WAY_OUT}")
    if left_out := labelled - len(rows):
        caveats.append(
            f"Left out {counted(left_out, 'labelled document')} that a model has learnt from or picked, or "
            "that nearly copy such a one."
        )
    measured_on = f"{counted(len(rows), 'labelled document')} of {corpus.name}"
    return _scored(before, after, rows, [None, None], Source.TEST, measured_on, caveats, progress)


def _at_hand(answers: Answers) -> bool:
    labelling = answers.side.snapshot.labelling
    assert labelling
    return bool(np.isin(labelling.checksums[labelling.learnt], answers.checksums).mean() >= MIN_SHARE_AT_HAND)


def _twin(answers: Answers, host: State, progress: Progress) -> Model:
    """A project's own twin where it will do, so that the figures are those that its window shows."""
    snapshot, project = answers.side.snapshot, answers.side.project
    if project and project.twin and fingerprint(project.model) == snapshot.fingerprint:
        learnt = checksums(project.corpus.texts)[project.twin.dataset.training_rows]
        if not np.isin(answers.checksums[host.dataset.held_back_rows], learnt).any():
            return project.twin.model
    return twin_of(snapshot, host.dataset, answers.checksums, answers.index, progress)


def _scored(
    before: Answers,
    after: Answers,
    rows: NDArray[np.intp],
    twins: list[Model | None],
    source: Source,
    measured_on: str,
    caveats: list[str],
    progress: Progress,
) -> Figures:
    positive = after.side.snapshot.settings.positive
    earlier = before.side.snapshot.settings.positive
    if before.moves.get(earlier, earlier) != after.moves.get(positive, positive):
        raise NoFigures("The two models look for different classes, so their scores cannot be compared.")
    given = [each.labels(rows, progress, twin) for each, twin in zip((before, after), twins, strict=True)]
    named = {name for labels in given for each in set(labels) for name in each}
    labels = [after.corpus.labels[row] for row in rows]
    examples = Examples.of(after.index, labels, after.moves.get(positive, positive), named)
    chosen = [truth_table(each, examples.classes) for each in given]
    share = independent_share(groups(after.index)[rows])
    old, new = (
        replace(Scores.of(examples.classes, examples.truth, each), independent_share=share) for each in chosen
    )
    was_right, right = (rightly_labelled(examples.truth, each) for each in chosen)
    fixes, breaks = int((right & ~was_right).sum()), int((was_right & ~right).sum())
    had_label, has_label = (each.any(axis=1) for each in chosen)
    was_wrong, withheld = had_label & ~was_right, had_label & ~has_label & ~right
    moves = (has_label & ~right & ~was_wrong, withheld & was_right, withheld & was_wrong)
    newly_wrong, right_withheld, wrong_withheld = (int(each.sum()) for each in moves)
    present = set(compress(examples.classes, examples.class_sizes))
    absent = [
        name for name in after.side.snapshot.model.classes if after.moves.get(name, name) not in present
    ]
    caveats = [*unmeasured_caveat(absent), *caveats]
    return Figures(
        source, old, new, fixes, breaks, newly_wrong, right_withheld, wrong_withheld, measured_on, caveats
    )
