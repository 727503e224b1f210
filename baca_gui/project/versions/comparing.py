"""All that differs between two models: rules, settings, figures and labels."""

from dataclasses import dataclass, replace

from baca_gui.corpus.corpus import Corpus
from baca_gui.corpus.examples import opposite
from baca_gui.progress import SILENT, Progress
from baca_gui.project.state import State
from baca_gui.project.versions import figures
from baca_gui.project.versions.answers import Answers, ChangedLabels, changed_labels
from baca_gui.project.versions.changes import Changes, changes
from baca_gui.project.versions.figures import Figures, NoFigures
from baca_gui.project.versions.sides import Side
from baca_gui.project.versions.snapshot import Labelling, class_moves
from baca_gui.wording import counted


@dataclass(frozen=True, eq=False)
class VersionDiff:
    before: Side
    after: Side
    changes: Changes
    documents: ChangedLabels | None = None
    figures: Figures | None = None
    why_no_figures: str = ""

    @property
    def learnt_sentence(self) -> str:
        added, removed, changed, _ = map(len, self.changes.learnt)
        said = f"Learning added {counted(added, 'rule')}, removed {removed:,} and reweighed {changed:,}."
        small = self.changes.small_moves
        return f"{said} {counted(small, 'more weight')} moved too little to list." if small else said

    @property
    def summary(self) -> list[str]:
        same = self.before.snapshot.fingerprint == self.after.snapshot.fingerprint
        return [
            *["The two have the same fingerprint: they give every document the same label."] * same,
            *([self.documents.sentence] if self.documents and not same else []),
            self.figures.sentence if self.figures else f"There are no figures. {self.why_no_figures}",
        ]


def compare_sides(
    before: Side, after: Side, documents: State | Corpus | None = None, progress: Progress = SILENT
) -> VersionDiff:
    """By default on the documents of the later side's project, or else of the earlier's."""
    progress.report("Comparing the rules")
    documents = documents if documents is not None else after.project or before.project
    host = documents if isinstance(documents, State) else None
    for project in (host, before.project, after.project):
        before, after = before.traced_to(project, progress), after.traced_to(project, progress)
    diff = VersionDiff(before, after, changes(before.snapshot, after.snapshot))
    if documents is None:
        return replace(diff, why_no_figures="Neither file holds documents: name a corpus to compare them on.")

    progress.report("Comparing the labels")
    if isinstance(documents, State):
        corpus, indexes, now = documents.corpus, [documents.dataset.index], Labelling.of(documents)
        moves = [class_moves(each.snapshot, now, documents.working) for each in (before, after)]
    else:
        corpus = documents.respelled([*before.snapshot.model.classes, *after.snapshot.model.classes])
        indexes, moves = [], [dict(diff.changes.moves), {}]
        corpus = corpus.with_classes_mapped(
            {old: new for old, new in moves[0].items() if old not in after.snapshot.model.classes}
        )
    old, new = (
        Answers.of(side, corpus, indexes, own | {opposite(a): opposite(b) for a, b in own.items()}, progress)
        for side, own in zip((before, after), moves, strict=True)
    )
    diff = replace(diff, documents=changed_labels(old, new, host, progress))
    try:
        scored = figures.on_project(old, new, host, progress) if host else figures.on_file(old, new, progress)
    except NoFigures as error:
        return replace(diff, why_no_figures=str(error))
    return replace(diff, figures=scored)
