"""Rule sets and models in an archive. Kernels check no bounds, so every number is checked on the way in."""

from dataclasses import asdict
from typing import Any

import numpy as np

from baca_gui.model_file import migrations
from baca_gui.model_file.archive import Reader, Writer, checked, require, strings
from baca_gui.rules.calibration import FEATURES, Calibration
from baca_gui.rules.conditions import Condition
from baca_gui.rules.model import Model, Shift
from baca_gui.rules.rule_set import Flag, RuleSet
from baca_gui.rules.strength import LengthFactor
from baca_gui.text.analyzer import Analyzer

_ARRAYS = {
    "labels": np.int32,
    "weight": np.float64,
    "support": np.int32,
    "confidence": np.float64,
    "fires_on": np.int32,
    "flags": np.uint8,
}


def write_rule_set(writer: Writer, name: str, rules: RuleSet) -> None:
    rules = rules.compacted()
    writer.json(f"{name}/about", {"classes": rules.classes, "width": rules.words.shape[1]})
    writer.items(f"{name}/terms", rules.terms)
    writer.items(f"{name}/spellings", rules.spellings)
    writer.array(f"{name}/words", rules.words, np.int32)
    for column, dtype in _ARRAYS.items():
        writer.array(f"{name}/{column}", getattr(rules, column), dtype)
    # Few rules have any of these three.
    for column in ("typed", "notes", "expressions"):
        values = getattr(rules, column)
        rows = np.flatnonzero(values)
        present = values[rows].tolist()
        writer.array(f"{name}/{column}/rows", rows, np.int32)
        writer.items(
            f"{name}/{column}",
            [each.stored() for each in present] if column == "expressions" else present,
        )


def read_rule_set(reader: Reader, name: str) -> RuleSet:
    about = reader.json(f"{name}/about")
    classes = strings(about["classes"])
    terms, spellings = strings(reader.items(f"{name}/terms")), strings(reader.items(f"{name}/spellings"))
    columns = {column: reader.array(f"{name}/{column}", dtype) for column, dtype in _ARRAYS.items()}
    size = len(columns["labels"])
    words = reader.array(f"{name}/words", np.int32).reshape(size, checked(about["width"], int))
    require(len(terms) == len(spellings) and len(set(classes)) == len(classes))
    require(all(len(column) == size for column in columns.values()))
    require(((words >= -1) & (words < len(terms))).all())
    require(((columns["labels"] >= 0) & (columns["labels"] < len(classes))).all())
    require(np.isfinite(columns["weight"]).all() and np.isfinite(columns["confidence"]).all())
    # Padding comes last in a row.
    require(not ((words[:, :-1] < 0) & (words[:, 1:] >= 0)).any())
    rules = RuleSet.from_terms(classes, terms, spellings, words, **columns)

    for column in ("typed", "notes"):
        rows, texts = (
            reader.array(f"{name}/{column}/rows", np.int32),
            strings(reader.items(f"{name}/{column}")),
        )
        require(len(rows) == len(texts))
        getattr(rules, column)[rows] = np.array(texts, object)
    rows = reader.array(f"{name}/expressions/rows", np.int32)
    trees = list(map(Condition.from_stored, reader.items(f"{name}/expressions")))
    if reader.version == 1:
        trees = list(map(migrations.condition_1, trees))
        typed = np.flatnonzero(rules.typed)
        rules.typed[typed] = list(map(migrations.rule_text_1, rules.typed[typed]))
    require(len(rows) == len(trees) and np.array_equal(rows, np.flatnonzero(words[:, 0] < 0)))
    built = RuleSet.from_expressions(classes, 0, trees)
    require(np.array_equal(built.has(Flag.OTHERWISE), rules.has(Flag.OTHERWISE)[rows]))
    rules.expressions[rows], rules.keys[rows] = trees, built.keys
    return rules


def write_model(writer: Writer, name: str, model: Model) -> None:
    factor = model.length_factor
    about = {
        "analyzer": model.analyzer.to_json(),
        "baselines": model.baselines.tolist(),
        "length_factor": factor and [factor.scale, factor.floor, factor.importance is not None],
        "multi_label": model.multi_label,
        "min_margin": model.min_margin,
        "class_margins": model.class_margins,
        "shifts": model.shifts,
        "calibration": model.calibration and asdict(model.calibration),
    }
    writer.json(f"{name}/about", about)
    if factor and factor.importance is not None:
        writer.items(f"{name}/importance", factor.importance)
        writer.items(f"{name}/importance_spellings", factor.spellings)
    write_rule_set(writer, f"{name}/rules", model.rules)


def read_model(reader: Reader, name: str, shared: Analyzer | None = None) -> Model:
    """If `shared` equals the model's analyzer it takes its place, with the words that it has learnt."""
    about = reader.json(f"{name}/about")
    rules = read_rule_set(reader, f"{name}/rules")
    baselines = np.array(about["baselines"], np.float64)
    require(rules.classes and baselines.shape == (len(rules.classes),) and np.isfinite(baselines).all())
    factor = None
    if about["length_factor"] is not None:
        scale, floor, by_term = about["length_factor"]
        pairs = reader.items(f"{name}/importance") if by_term else []
        importance = tuple((checked(term, str), float(value)) for term, value in pairs)
        spelt = by_term and reader.version > 1
        spellings = tuple(strings(reader.items(f"{name}/importance_spellings"))) if spelt else ()
        require(len(spellings) in (0, len(importance)))
        factor = LengthFactor(float(scale), float(floor), importance if by_term else None, spellings)
    analyzer = Analyzer.from_json(about["analyzer"])
    model = Model(
        rules,
        shared if shared and shared == analyzer else analyzer,
        baselines,
        factor,
        checked(about["multi_label"], bool),
        float(about["min_margin"]),
        tuple((checked(name, str), float(margin)) for name, margin in about["class_margins"]),
        tuple(Shift(checked(name, str), float(by), checked(met, bool)) for name, by, met in about["shifts"]),
        about["calibration"] and _calibration(about["calibration"]),
    )
    require(all(np.isfinite(each.amount) for each in model.shifts))
    return reader.stems.model(model)


def _calibration(stored: dict[str, Any]) -> Calibration:
    weights, label_weights, correction = (
        tuple(map(float, stored[name])) for name in ("weights", "label_weights", "correction")
    )
    by_class, always = (
        tuple((checked(label, str), float(value)) for label, value in stored[name])
        for name in ("by_class", "always")
    )
    documents, sharpness = checked(stored["documents"], int), float(stored["sharpness"])
    require(len(weights) == FEATURES and len(label_weights) in (0, FEATURES) and len(correction) in (0, 2))
    numbers = [sharpness, *weights, *label_weights, *correction, *(value for _, value in by_class + always)]
    require(documents >= 0 and np.isfinite(numbers).all())
    return Calibration(documents, sharpness, weights, label_weights, by_class, always, correction)
