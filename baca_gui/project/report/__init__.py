"""One HTML file that says how well a model does, and what its rules are. It needs no other file."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from baca_gui.corpus.index import TextIndex
from baca_gui.errors import BacaError
from baca_gui.evaluation.abstention import Tradeoff
from baca_gui.evaluation.comparison import Comparison
from baca_gui.evaluation.results import Evaluation, Source
from baca_gui.evaluation.thresholds import ThresholdSearch
from baca_gui.files import replacing
from baca_gui.learning.unlabelled.use import learns_from_pool
from baca_gui.progress import SILENT, Progress
from baca_gui.project import jobs
from baca_gui.project.measuring.sampling import why_unscored
from baca_gui.project.measuring.score_lines import caveats, guided_edits
from baca_gui.project.measuring.splitting import describe_split
from baca_gui.project.measuring.untouched import Untouched, untouched
from baca_gui.project.state import State
from baca_gui.project.themes.grouping import RuleTheme, themes_of
from baca_gui.rules.edits import Edits
from baca_gui.rules.model import Model
from baca_gui.rules.votes import Predictions
from baca_gui.settings import Settings

REPORT_SUFFIXES = (".html", ".htm")


@dataclass(frozen=True)
class Report:
    """All that the report shows."""

    title: str
    facts: Mapping[str, str]
    """About the documents."""
    settings: Settings
    model: Model
    evaluations: Sequence[Evaluation]
    notices: Sequence[str] = ()
    texts: Sequence[str] | None = None
    """By corpus row. Only if they are given does the report quote documents."""
    margin_curve: tuple[Source, Tradeoff] | None = None
    comparisons: Mapping[str, Comparison] = field(default_factory=dict)
    search: ThresholdSearch | None = None
    guided_edits: int = 0
    untouched: Untouched | None = None
    definitions: Mapping[str, str] = field(default_factory=dict)
    themes: Mapping[str, Sequence[RuleTheme]] = field(default_factory=dict)
    """By class, for the codebook."""
    index: TextIndex | None = None
    """All the documents. Without them, the first evaluation must be of this very model."""

    def at_work(self) -> Predictions:
        """The labels and reasons that show which rules do the work."""
        return self.evaluations[0].predictions if self.index is None else self.model.classify(self.index)


def project_report(
    state: State, measured: Sequence[Evaluation] = (), progress: Progress = SILENT, themed: bool = True
) -> Report:
    """With the live figures, those `measured` on request, and the model's rules, `themed` or as they rank."""
    state = jobs.refit(state, progress)
    dataset, corpus = state.dataset, state.corpus
    parts = [f"{len(state.measured.dataset.training_rows):,} for training"]
    parts += [f"{len(dataset.held_back_rows):,} held back", f"{len(dataset.test_rows):,} in the test set"]
    several = "; a document can have several" if state.model.multi_label else ""
    if learns_from_pool(dataset.training, state.settings):
        parts.append(f"{len(dataset.pool_rows):,} unlabelled and learnt from")
    facts = {
        "Documents": f"{len(corpus):,}, of which {int(dataset.examples.labelled.sum()):,} are labelled",
        "Classes": f"{len(state.classes):,}{several}",
        "Parts": ", ".join(parts),
        "Split": f"{describe_split(state)} Near-duplicates stay on one side.",
    }
    facts |= _left_out(state.edits)
    notices = list(state.notices)
    evaluations = {each.source: each for each in (state.evaluation, *measured) if each.fair}
    notices += [text for source in evaluations for text in caveats(state, source)]
    guided, unflattered = max((guided_edits(state, source) for source in evaluations), default=0), None
    if guided:
        try:
            unflattered = untouched(state, progress)
            notices.append(str(unflattered))
        except BacaError as error:
            notices.append(str(error))
    if not evaluations:
        notices.append(f"There is no accuracy to report. {why_unscored(dataset)}")
    shown = list(dict.fromkeys(notices))
    return Report(
        corpus.name,
        facts,
        state.settings,
        state.calibrated,
        list(evaluations.values()),
        shown,
        guided_edits=guided,
        untouched=unflattered,
        definitions=state.codebook.definitions,
        themes=themes_by_class(state, progress) if themed else {},
        index=dataset.index,
    )


def themes_by_class(state: State, progress: Progress) -> dict[str, list[RuleTheme]]:
    themes = {}
    for number, name in enumerate(state.classes):
        progress.report("Gathering the rules into themes", number / len(state.classes))
        themes[name] = themes_of(state, name, progress)
    return themes


def _left_out(edits: Edits) -> dict[str, str]:
    """Only counted, since words and lines are often left out for being private."""
    facts = {
        "Banned words": f"{len(edits.bans):,}" if edits.bans else "",
        "Added to the stop list": f"{len(edits.stop_words_added):,}" if edits.stop_words_added else "",
        "Taken off the stop list": ", ".join(edits.stop_words_removed),
        "Ignored lines": f"{len(edits.ignored_lines):,}" if edits.ignored_lines else "",
    }
    return {name: fact for name, fact in facts.items() if fact}


def write_report(report: Report, path: str | os.PathLike[str], progress: Progress = SILENT) -> None:
    write_page("report.html", path, progress, report=report)


def write_page(template: str, path: str | os.PathLike[str], progress: Progress, **values: object) -> None:
    from baca_gui.project.report.sections import report_template

    parts = report_template(template).stream(**values)
    parts.enable_buffering(2_000)
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", errors="replace") as file:
        for part in parts:
            progress.report("Writing the report")
            file.write(part)
