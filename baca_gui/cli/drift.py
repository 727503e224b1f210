"""`baca drift`"""

from argparse import Namespace
from pathlib import Path
from typing import Any

from baca_gui.cli.outputs import check_table_output
from baca_gui.cli.terminal import notify, print_json, print_table, progress_bar, read_options
from baca_gui.errors import BacaError
from baca_gui.evaluation.drift import check_table
from baca_gui.evaluation.drift.checking import Precision
from baca_gui.evaluation.drift.report import DriftReport, compare
from baca_gui.evaluation.drift.sampling import MAX_DOCUMENTS, Sample
from baca_gui.files import same_file
from baca_gui.model_file.archive import reading
from baca_gui.model_file.loading import ModelFile
from baca_gui.model_file.profile import Profile, read_profile
from baca_gui.progress import Progress
from baca_gui.project import jobs
from baca_gui.project.drift import profile_of
from baca_gui.project.saved_model import load_model_file
from baca_gui.project.storage import load_project
from baca_gui.wording import counted

_EXAMPLES, _RULES = 3, 20  # That are printed; JSON has more.
_EXCERPT, _JSON_EXCERPT = 110, 1000


def run(options: Namespace) -> None:
    if not 0 < options.count <= MAX_DOCUMENTS:
        raise BacaError(f"A sample holds from 1 to {MAX_DOCUMENTS:,} documents: change -n.")
    with progress_bar() as progress:
        stored, profile = _load(options.model, progress)
        lack = (
            f"{options.model} was exported by an earlier BACA, and lacks the word and rule counts of its "
            "training documents, so no batch can be compared with it: use its project, or export it again."
        )
        if profile is None and not (options.output or options.checked):
            raise BacaError(lack)
        if options.output:
            _check_output(options, stored)
        model = stored.model
        sample, notices = Sample.read(
            model, options.corpus, read_options(options), stored.text_columns, progress
        )
        if not sample.documents:
            raise BacaError(f"{options.corpus} holds no documents: choose another file.")
        precision = None
        if options.checked:
            precision, more = check_table.read(options.checked, model, sample, progress)
            notices += more
        report = compare(model, profile, sample, progress) if profile else None
        notices += report.notices if report else [lack]
        if options.output:
            size = check_table.write(options.output, model, sample, options.count, progress)
            notices.append(
                f"Wrote {counted(size, 'random label')} to {options.output}. Put yes or no under "
                f'"{check_table.VERDICT}", then add --checked {options.output} for the precision.'
            )
    notify(notices)
    if options.json:
        print_json(_as_json(report, precision) | {"notices": notices})
        return
    if report:
        _print(report)
    if precision:
        print(precision.sentence)


def _load(path: Path, progress: Progress) -> tuple[ModelFile, Profile | None]:
    with reading(path, progress) as reader:
        is_project, profile = reader.kind == "project", read_profile(reader)
    if is_project and (state := load_project(path, progress)).working:
        state = jobs.refit(state, progress)
        stored = ModelFile(state.model, state.settings, state.corpus.text_columns, state.corpus.label_column)
        return stored, profile_of(state, progress)
    return load_model_file(path, progress), profile


def _check_output(options: Namespace, stored: ModelFile) -> None:
    output = options.output
    if any(path and same_file(output, path) for path in (options.corpus, options.checked, options.model)):
        raise BacaError(f"{output} is one of the files being read: choose another name for the sample.")
    check_table_output(options, stored)
    if output.is_file() and not options.force and check_table.holds_verdicts(output):
        raise BacaError(f"{output} holds checks that would be lost: choose another name, or add --force.")


def _excerpt(text: str) -> str:
    shown = "".join(filter(str.isprintable, " ".join(text[: 8 * _EXCERPT].split())))
    return shown if len(shown) <= _EXCERPT else f"{shown[: _EXCERPT - 1]}…"


def _print(report: DriftReport) -> None:
    if report.warnings or not report.obstacle:
        print("\n".join(report.warnings) or "No new topic, and no rule that fires much more or less often.")
    if not report.withheld.rose:
        print(report.withheld_sentence)
    for topic in report.topics:
        print(f"\nNew topic, {topic.share:.1%} of the documents: {', '.join(topic.words)}")
        print(f"  Labelled now: {topic.labelled_as}")
        for row, text in zip(topic.rows.tolist(), topic.examples[:_EXAMPLES], strict=False):
            print(f"  {row + 1}\t{_excerpt(text)}")
    if rules := report.rules[:_RULES]:
        print()
        print_table(
            {
                "Rule": [each.text for each in rules],
                "Class": [each.label for each in rules],
                "Before": [f"{each.before:6.1%}" for each in rules],
                "Now": [f"{each.now:6.1%}" for each in rules],
            }
        )
        if report.changed_rules > len(rules):
            print(f"and {report.changed_rules - len(rules):,} more")


def _as_json(report: DriftReport | None, precision: Precision | None) -> dict[str, Any]:
    checked = precision and {
        "right": precision.right,
        "checked": precision.checked,
        "precision": precision.share,
        "interval": precision.interval,
    }
    if report is None:
        return {"new_topics": None, "checked": checked}
    topics = [
        {
            "words": topic.words,
            "share": topic.share,
            "documents": sorted(row + 1 for row in topic.rows.tolist()),
            "examples": [text[:_JSON_EXCERPT] for text in topic.examples],
            "labels": topic.labels,
        }
        for topic in report.topics
    ]
    return {
        "new_topics": topics,
        "rules": [
            {"rule": each.text, "class": each.label, "before": each.before, "now": each.now}
            for each in report.rules
        ],
        "changed_rules": report.changed_rules,
        "withheld": report.withheld._asdict(),
        "warnings": report.warnings,
        "documents": report.documents,
        "compared": report.compared,
        "checked": checked,
    }
