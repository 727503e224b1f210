"""The report's sections. Each yields its parts in order."""

from collections.abc import Iterator, Sequence

import numpy as np

from baca_gui.evaluation.abstention import Tradeoff
from baca_gui.evaluation.comparison import Comparison
from baca_gui.evaluation.confusion import Confusion, none_name
from baca_gui.evaluation.results import Evaluation, Source
from baca_gui.evaluation.thresholds import ThresholdSearch
from baca_gui.project.measuring.score_lines import score_lines, span
from baca_gui.project.report.markup import INK, WRONG, Html, bar, joined, note, own, share_curve, table, tag
from baca_gui.rules.model import Model
from baca_gui.settings import METHODS, SETTINGS, Settings
from baca_gui.text.languages import LANGUAGES
from baca_gui.wording import counted

_MATRIX_CLASSES = 14
_MAX_PAIRS = 12
_QUOTES_A_PAIR = 2
_QUOTED_CHARACTERS = 400
_TARGETS = (0.9, 0.95, 0.98, 0.99)
_IN_WORDS = {"True": "yes", "False": "no", "": "none", "class-words": "class words"}
_OF_A_SEARCH = ("positive", "negatives", "positive_word_rate")

Parts = Iterator[Html]


def settings_section(settings: Settings, model: Model) -> Parts:
    values = {name: getattr(settings, name) for name in SETTINGS}
    values |= {"method": METHODS[settings.method], "language": LANGUAGES.get(model.analyzer.language, "none")}
    unused = () if settings.positive or settings.method == "tfp" else _OF_A_SEARCH
    rows: list[tuple[str, Html]] = [
        (
            setting.label,
            own(_IN_WORDS.get(str(values[name]), str(values[name]))),
        )
        for name, setting in ({"method": SETTINGS["method"]} | SETTINGS).items()
        if name not in unused and (not setting.methods or settings.method in setting.methods)
    ]
    rows += [
        (joined(["Target precision of ", own(name)]), own(str(each)))
        for name, each in settings.class_precision
    ]
    if settings.method != "tfp":
        exceptions = (joined(["; ", own(name), f": {each}"]) for name, each in settings.thresholds.by_class)
        rows.append(("Support", joined([settings.thresholds.default, *exceptions])))
    yield tag("h2", "Settings")
    yield table((), rows, text=(0, 1))


def scores_section(evaluation: Evaluation, texts: Sequence[str] | None) -> Parts:
    scores = evaluation.scores
    yield tag("h2", f"Scores on {evaluation.source.value}")
    yield note(counted(scores.documents, "document"), " were scored.")
    lines = (
        (each.name, tag("b", each.value), each.detail, note(each.meaning)) for each in score_lines(evaluation)
    )
    yield tag("div", table((), lines, text=(0, 2, 3)), class_="headlines")
    yield tag("h3", "By class")
    yield note(
        "Precision: how many of those given the class have it. Recall: how many of the class are found."
    )
    columns = scores.actual.tolist(), scores.precision.tolist(), scores.recall.tolist(), map(bar, scores.f1)
    rows = zip(map(own, scores.classes), *columns, strict=True)
    titles = "Class", "Documents", "Precision", "Recall", "F1"
    yield table(titles, (row for row, seen in zip(rows, scores.seen, strict=True) if seen))
    yield from _mistakes(evaluation, texts)


def _mistakes(evaluation: Evaluation, texts: Sequence[str] | None) -> Parts:
    confusion = Confusion(evaluation.examples.truth, evaluation.predictions.chosen)
    names = [*map(own, evaluation.examples.classes), tag("i", none_name(evaluation.examples.multi_label))]
    down, across = confusion.axes(_MATRIX_CLASSES)
    number = {label: place for place, label in enumerate(down, 1)} | {confusion.none: "–"}
    totals = np.maximum(confusion.counts.sum(axis=1), 1)

    def cell(actual: int, given: int) -> Html:
        count = int(confusion.counts[actual, given])
        opacity = round(40 + 100 * np.sqrt(count / totals[actual])) if count else 0
        return tag(
            "td",
            f"{count:,}" if count else "·",
            style=f"background:{INK if actual == given else WRONG}{opacity:02x}",
        )

    head = tag("tr", tag("th"), *(tag("th", number[label]) for label in across))
    rows = (
        tag("tr", tag("th", f"{number[one]} ", names[one]), *(cell(one, other) for other in across))
        for one in down
    )
    partial = evaluation.scores.seen.sum() > _MATRIX_CLASSES
    yield tag("h3", "Confusion matrix")
    yield note(
        "Rows are true classes; columns are the labels given, by the rows' numbers, with – for none.",
        f" Only the {_MATRIX_CLASSES} classes of the commonest mistakes are shown." * int(partial),
    )
    yield tag("table", head, *rows, class_="matrix")
    pairs = confusion.pairs()[:_MAX_PAIRS]
    if pairs and (partial or texts is not None):
        yield tag("h3", "Commonest mistakes")
        lines = []
        for actual, given, count in pairs:
            quoted = evaluation.rows[confusion.documents(actual, given)[:_QUOTES_A_PAIR]]
            quotes = [_quote(texts[row]) for row in quoted] if texts is not None else []
            lines.append((names[actual], names[given], count, joined(quotes)))
        yield table(("True class", "Given", "Documents", ""), lines, text=(0, 1, 3))


def _quote(text: str) -> Html:
    return tag("blockquote", text[:_QUOTED_CHARACTERS], "…" * (len(text) > _QUOTED_CHARACTERS), dir="auto")


def margin_section(source: Source, tradeoff: Tradeoff) -> Parts:
    decided, right = tradeoff.points()
    if len(decided) < 2:
        return
    yield tag("h2", "Deciding only when sure")
    yield note(f"On {source.value}. Documents whose best class leads by less than the margin go to a person.")
    yield share_curve(decided / len(tradeoff.right), right / decided, "Routed automatically", "Precision")
    rows = [
        (target, f"{cut.margin:g}", cut.share, cut.precision, span(*tradeoff.to_expect(cut.margin)))
        for target in _TARGETS
        if (cut := tradeoff.reaching(target))
    ]
    if rows:
        yield table(("Target", "Margin", "Routed automatically", "Precision", "To expect"), rows)


def comparison_section(title: str, comparison: Comparison) -> Parts:
    yield tag("h2", title)
    yield tag("p", comparison.finding)
    yield note(comparison.description)
    rows = (
        (
            each.name,
            counted(each.size, each.unit),
            bar(each.scores.accuracy),
            *each.scores.macro,
            *each.scores.micro[:2],
        )
        for each in comparison.entries
    )
    averages = "Macro precision", "Macro recall", "Macro F1", "Micro precision", "Micro recall"
    yield table(("", "Size", "Accuracy", *averages), rows)


def thresholds_section(search: ThresholdSearch) -> Parts:
    trials, best = search.by_title, search.best
    yield tag("h2", "F1 by support")
    yield note(
        "Cross-validated inside the training documents. The suggested combination was picked on these "
        "figures, so its own are a little high."
    )
    rows: list[Sequence[object]] = [("Accuracy", *(trial.scores.accuracy for trial in trials.values()), "")]
    f1 = np.transpose([trial.scores.f1 for trial in trials.values()]).tolist()
    rows += [
        (own(name), *own_f1, best.thresholds.of(name))
        for name, own_f1 in zip(best.scores.classes, f1, strict=True)
    ]
    yield tag("div", table(("", *trials, "Its support"), rows), class_="wide")
