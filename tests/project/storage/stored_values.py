"""Every value that format 1 stores, as plain data. The release itself wrote `fixtures/format-1/*.json` so."""

import json
from dataclasses import asdict, astuple
from hashlib import sha256

RULE_COLUMNS = ("weight", "support", "confidence", "fires_on", "flags", "notes", "typed", "ids")


def plain(value):
    return json.loads(json.dumps(value))


def of_rules(rules):
    columns = {name: getattr(rules, name).tolist() for name in RULE_COLUMNS}
    rows = range(len(rules))
    return columns | {
        "classes": rules.classes,
        "labels": [rules.label(row) for row in rows],
        "texts": rules.texts(),
        "expressions": [astuple(rules.expression(row)) for row in rows],
    }


def of_analyzer(analyzer):
    values = {name: getattr(analyzer, name) for name in ("language", "strip_html", "strip_quotes")}
    return values | {"ignored_lines": sorted(analyzer.ignored_lines)}


def of_model(model):
    factor = model.length_factor
    return {
        "rules": of_rules(model.rules),
        "analyzer": of_analyzer(model.analyzer),
        "baselines": model.baselines.tolist(),
        "length_factor": factor and [factor.scale, factor.floor, factor.importance],
        "multi_label": model.multi_label,
        "min_margin": model.min_margin,
    }


def of_model_file(stored):
    columns = {"text_columns": stored.text_columns, "label_column": stored.label_column}
    return plain(columns | {"model": of_model(stored.model), "settings": asdict(stored.settings)})


def of_project(state, working, final):
    corpus, dataset, edits = state.corpus, state.dataset, state.edits
    lists = ("bans", "stop_words_added", "stop_words_removed", "ignored_lines")
    return plain(
        {
            "settings": asdict(state.settings),
            "analyzer": of_analyzer(state.analyzer),
            "name": corpus.name,
            "text_columns": corpus.text_columns,
            "label_column": corpus.label_column,
            "documents": sha256(json.dumps([corpus.texts, corpus.columns]).encode()).hexdigest(),
            "labels": corpus.labels,
            "report": corpus.report.to_json(),
            "plan": asdict(dataset.split.plan),
            "parts": dataset.split.parts.tolist(),
            "rule_classes": dataset.rule_classes,
            "reviewed": sorted(dataset.reviewed),
            "unsure": sorted(state.unsure),
            "proposed": sorted(state.proposed),
            "notices": state.notices,
            "due": state.due.name,
            "edits": {name: getattr(edits, name) for name in lists} | {"rules": of_rules(edits.rules)},
            "working": working and of_model(working),
            "final": final and of_model(final),
        }
    )
