"""`baca diff`"""

from argparse import Namespace
from functools import reduce
from operator import and_
from typing import Any

from baca_gui.access import limited_to
from baca_gui.cli.evaluate import check_report
from baca_gui.cli.terminal import notify, print_json, print_table, progress_bar, read_options
from baca_gui.corpus.reading import ReadOptions, read_corpus
from baca_gui.evaluation.metrics import Scores
from baca_gui.model_file.loading import access_of
from baca_gui.project.versions.comparing import VersionDiff, compare_sides
from baca_gui.project.versions.sides import Side, SideFiles, file_and_version
from baca_gui.project.versions.sign_off import names_on_page, write_sign_off
from baca_gui.rules.rule_set import RuleSet
from baca_gui.wording import counted, listed

_MAX_PRINTED = 10


def run(options: Namespace) -> None:
    wanted = [file_and_version(text) for text in (options.before, options.after)]
    paths = [path for path, _ in wanted]
    check_report(options.report, [*paths, options.corpus])
    with progress_bar() as progress:
        files = SideFiles()
        before, after = (files.side(path, version, progress) for path, version in wanted)
        corpus = None
        if options.corpus:
            saved = after.snapshot
            expected = ReadOptions(text_columns=saved.text_columns, label_column=saved.label_column)
            corpus = read_corpus(options.corpus, read_options(options), progress, expected=expected)
        diff = compare_sides(before, after, corpus, progress)
        notices = list(corpus.report.notes) if corpus else []
        if options.report:
            found = names_on_page(diff, progress)
            hidden = [] if options.keep_names else found
            with limited_to(reduce(and_, map(access_of, paths))):
                write_sign_off(diff, options.report, hidden, options.quote, progress)
            if found:
                words = f"{counted(len(found), 'word')} that may be private"
                did = f"hides {words} (--keep-names shows them)" if hidden else f"shows {words}"
                notices.append(f"{options.report} {did}: {listed([each.spelling for each in found], 20)}.")
    notify(notices)
    if options.json:
        print_json(_as_data(diff))
        return
    _print(diff)
    if options.report:
        print(f"\nWrote {options.report}.")


def _print(diff: VersionDiff) -> None:
    for word, side in (("Before:", diff.before), ("After: ", diff.after)):
        print(word, side.snapshot.fingerprint, side.title)
    print("", *diff.summary, sep="\n")
    if diff.changes.lines:
        print()
    for line in diff.changes.lines:
        subject = f"{line.subject} → {line.label}" if line.label else line.subject
        before, after = (text.replace("\n", ", ") or "–" for text in (line.before, line.after))
        print(f"{line.topic.value}: {subject}\n  before: {before}\n  after:  {after}")
    if figures := diff.figures:
        print("", *figures.caveats, sep="\n")
        names, before_values, after_values, _ = zip(*figures.lines, strict=True)
        print_table({"": names, "before": before_values, "after": after_values})
    if diff.documents and (moves := diff.documents.moves[:_MAX_PRINTED]):
        print("\nThe commonest changes of label:")
        labels = {
            name: ["; ".join(getattr(each, name)) or "–" for each in moves] for name in ("before", "after")
        }
        print_table({"documents": [each.documents for each in moves], **labels})
    print(f"\n{diff.learnt_sentence}")
    for kind, rules in _learnt(diff, _MAX_PRINTED).items():
        if rules:
            print(f"\n{kind.capitalize()}, those that matter most:")
            print_table({name: [each[name] for each in rules] for name in rules[0]})


def _learnt(diff: VersionDiff, most: int | None = None) -> dict[str, list[dict[str, Any]]]:
    added, removed, changed, earlier = (each.take(slice(most)) for each in diff.changes.learnt)

    def rows(rules: RuleSet, **more: list[float]) -> list[dict[str, Any]]:
        columns = {"rule": rules.texts(), "class": list(map(rules.label, range(len(rules))))}
        numbers = more | {"weight": rules.weight.tolist(), "support": rules.support.tolist()}
        names, values = [*columns, *numbers], [*columns.values(), *numbers.values()]
        return [dict(zip(names, each, strict=True)) for each in zip(*values, strict=True)]

    reweighed = rows(changed, weight_before=earlier.weight.tolist())
    return {"added": rows(added), "removed": rows(removed), "changed": reweighed}


def _as_data(diff: VersionDiff) -> dict[str, Any]:
    documents, figures = diff.documents, diff.figures
    return {
        "before": _side(diff.before),
        "after": _side(diff.after),
        "changes": [
            {"kind": each.topic.name.lower(), "what": each.subject, "class": each.label or None}
            | {"before": each.before or None, "after": each.after or None}
            for each in diff.changes.lines
        ],
        "learnt_rules": {**_learnt(diff), "small_moves": diff.changes.small_moves},
        "figures": figures
        and {
            "source": figures.source.name.lower(),
            "documents": figures.after.documents,
            "before": _scores(figures.before),
            "after": _scores(figures.after),
            "fixes": figures.fixes,
            "breaks": figures.breaks,
            "newly_wrong": figures.newly_wrong,
            "right_withheld": figures.right_withheld,
            "wrong_withheld": figures.wrong_withheld,
            "per_class": {each.label: dict(list(each._asdict().items())[1:]) for each in figures.by_class},
            "caveats": figures.caveats,
        },
        "why_no_figures": diff.why_no_figures or None,
        "documents": documents
        and {
            "compared": documents.compared,
            "changed": [
                {"document": row + 1, "before": before, "after": after}
                for row, before, after in sorted(
                    zip(documents.rows.tolist(), documents.before, documents.after, strict=True)
                )
            ],
        },
    }


def _side(side: Side) -> dict[str, Any]:
    model = side.snapshot.model
    about = {"title": side.title, "note": side.version and side.version.note}
    return about | {
        "fingerprint": side.snapshot.fingerprint,
        "rules": len(model.rules),
        "classes": model.classes,
    }


def _scores(scores: Scores) -> dict[str, Any]:
    names = "accuracy", "accuracy_interval", "no_label_share", "decided_accuracy"
    return {name: getattr(scores, name) for name in names} | {"macro_f1": scores.macro.f1}
