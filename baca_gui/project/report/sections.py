"""What the templates in resources/report are given to work with."""

from datetime import date
from pathlib import PurePath
from typing import Any

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup

from baca_gui import __version__
from baca_gui.evaluation.confusion import Confusion, none_name
from baca_gui.evaluation.reliability import reliability
from baca_gui.evaluation.results import Evaluation
from baca_gui.files import bundled
from baca_gui.project.measuring.score_lines import score_lines, span
from baca_gui.project.report.codebook import codebook
from baca_gui.rules.model import Model
from baca_gui.settings import SETTINGS, Settings
from baca_gui.text.languages import LANGUAGES
from baca_gui.wording import counted, listed

# As many as fit across a printed page.
_MATRIX_CLASSES = 14
# A class's name may run from right to left.
_NAME = Markup("<bdi>%s</bdi>")
_IN_WORDS = {"True": "yes", "False": "no", "": "none", "class-words": "class words"}


def report_template(name: str) -> Template:
    loader = FileSystemLoader(bundled("resources") / "report")
    templates = Environment(loader=loader, autoescape=True, trim_blocks=True, undefined=StrictUndefined)
    templates.filters |= {"figure": figure, "decimal": decimal}
    helpers = (codebook, counted, listed, matrix_of, none_name, reliability, score_lines, setting_rows, span)
    templates.globals |= {each.__name__: each for each in helpers}
    return templates.get_template(name, globals={"version": __version__, "today": date.today()})


def figure(value: object) -> object:
    """A float is a share, and a whole number a count."""
    if isinstance(value, float | np.floating):
        return f"{value:.1%}"
    return f"{value:,}" if isinstance(value, int | np.integer) else value


def decimal(value: float) -> str:
    """Scores are counted in thousandths, so this is enough to give them again."""
    return f"{value:.6f}".rstrip("0").rstrip(".")


def setting_rows(settings: Settings, model: Model) -> list[tuple[str, str]]:
    values = {name: getattr(settings, name) for name in SETTINGS}
    method = settings.chosen_method
    values |= {"method": method.title, "language": LANGUAGES.get(model.analyzer.language, "none")}
    values["learn_columns"] = ", ".join(settings.learn_columns)
    values |= {name: values[name] or "" for name in ("min_margin", "target_precision")}
    if PurePath(settings.encoder).is_absolute() or settings.encoder.startswith("~"):
        # The folders above it may hold the user's name.
        values["encoder"] = PurePath(settings.encoder).name
    rows = [
        (setting.label, _IN_WORDS.get(str(values[name]), str(values[name])))
        for name, setting in ({"method": SETTINGS["method"]} | SETTINGS).items()
        if settings.uses(name) and (settings.positive or name != "positive")
    ]
    rows += [("Target precision of " + _NAME % name, str(each)) for name, each in settings.class_precision]
    rows += [("Target recall of " + _NAME % name, str(each)) for name, each in settings.class_recall]
    if method.support != "none":
        exceptions = Markup().join(
            "; " + _NAME % name + f": {each}" for name, each in settings.thresholds.by_class
        )
        rows.append(("Support", str(settings.thresholds.default) + exceptions))
    return rows


def matrix_of(evaluation: Evaluation) -> dict[str, Any]:
    confusion = Confusion(evaluation.examples.truth, evaluation.predictions.chosen)
    down, across = confusion.axes(_MATRIX_CLASSES)
    shares = confusion.counts / np.maximum(confusion.counts.sum(axis=1, keepdims=True), 1)
    return {
        "confusion": confusion,
        "down": down,
        "across": across,
        "numbers": {label: place for place, label in enumerate(down, 1)} | {confusion.none: "–"},
        "opacity": np.where(shares > 0, np.round(40 + 100 * np.sqrt(shares)), 0).astype(int),
        "partial": _MATRIX_CLASSES if evaluation.scores.seen.sum() > _MATRIX_CLASSES else None,
    }
