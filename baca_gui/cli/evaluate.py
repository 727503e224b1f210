"""`baca evaluate`"""

from argparse import Namespace
from pathlib import Path

from baca_gui.cli.names import names_in_file
from baca_gui.cli.terminal import notify, print_json, print_table, progress_bar, read_options
from baca_gui.corpus.reading import ReadOptions, read_corpus
from baca_gui.errors import BacaError
from baca_gui.evaluation.abstention import Tradeoff
from baca_gui.evaluation.results import Evaluation, Source
from baca_gui.evaluation.target_precision import out_of_reach
from baca_gui.files import same_file
from baca_gui.progress import Progress
from baca_gui.project.measuring.sampling import why_unscored
from baca_gui.project.measuring.score_lines import margin_facts, score_lines
from baca_gui.project.measuring.scoring import overlap_notices, score_corpus, summary
from baca_gui.project.report import REPORT_SUFFIXES, Report, project_report, write_report
from baca_gui.project.saved_model import load_model_file
from baca_gui.project.storage import is_model_file, load_project
from baca_gui.wording import counted


def run(options: Namespace) -> None:
    check_report(options.report, [options.corpus, options.model])
    with progress_bar() as progress:
        report = (_on_corpus if options.corpus else _as_the_window_shows)(options, progress)
        if options.report:
            notify(names_in_file(options.model, report.model, options.report, progress))
            write_report(report, options.report, progress)
    notify(report.notices)
    evaluation, model = report.evaluations[0], report.model
    if options.json:
        margins = {"min_margin": model.min_margin, "class_margins": dict(model.class_margins)}
        about = {"source": evaluation.source.name.lower(), "guided_edits": report.guided_edits}
        untouched = report.untouched and report.untouched.accuracy
        print_json(summary(evaluation) | margins | about | {"untouched_accuracy": untouched})
        return
    _print_scores(evaluation, report)
    if options.report:
        print(f"\nWrote {options.report}.")


def _on_corpus(options: Namespace, progress: Progress) -> Report:
    saved = load_model_file(options.model, progress)
    expected = ReadOptions(text_columns=saved.text_columns, label_column=saved.label_column)
    corpus = read_corpus(options.corpus, read_options(options), progress, expected=expected)
    evaluation, notices = score_corpus(saved.model, saved.settings.positive, corpus, progress)
    notices = [*corpus.report.notes, *notices, *overlap_notices(options.model, corpus, evaluation, progress)]
    notices += out_of_reach(saved.settings, saved.model)
    facts = {"Model": options.model.name, "Test documents": options.corpus.name}
    margin_curve = (
        (evaluation.source, Tradeoff.of(evaluation.examples.truth, evaluation.predictions))
        if options.report
        else None
    )
    return Report(
        options.model.stem,
        facts,
        saved.settings,
        saved.model,
        [evaluation],
        notices,
        margin_curve=margin_curve,
    )


def _as_the_window_shows(options: Namespace, progress: Progress) -> Report:
    if is_model_file(options.model):
        raise BacaError(f"{options.model} holds no documents: name a labelled corpus to score it on.")
    state = load_project(options.model, progress)
    if state.dataset.has_pool:
        raise BacaError("A search has no accuracy of its own: name a labelled corpus to score it on.")
    report = project_report(state, progress=progress, themed=bool(options.report))
    if not report.evaluations:
        raise BacaError(
            f"{why_unscored(state.dataset)} Label more in the window, or name a corpus to score on."
        )
    return report


def check_report(report: Path | None, sources: list[Path | None]) -> None:
    if report and report.suffix.lower() not in REPORT_SUFFIXES:
        raise BacaError(f"The report is a web page: end its name in .html, not {report.name}.")
    if report and any(same_file(report, source) for source in sources if source):
        raise BacaError(f"The report would overwrite {report}, which it is made from: choose another name.")


def _print_scores(evaluation: Evaluation, report: Report) -> None:
    scores = evaluation.scores
    which = "" if evaluation.source is Source.TEST else f": {evaluation.source.value}"
    print(f"Scored {counted(scores.documents, 'document')}{which}.")
    share = f"{1 - scores.no_label_share:.1%}"
    if report.settings.has_target:
        print(*margin_facts(report.settings, report.model), f"It decides on {share} of them.")
    elif margin := report.model.min_margin:
        print(f"With a least margin of {margin:g}, it decides on {share} of them.")
    print()
    for each in score_lines(evaluation):
        print(f"{each.name:<14}{each.value:>7}  {each.detail}")
    print()
    per_class = summary(evaluation)["per_class"]
    names = "documents", "precision", "recall", "f1"
    print_table(
        {"class": list(per_class)} | {name: [each[name] for each in per_class.values()] for name in names}
    )
