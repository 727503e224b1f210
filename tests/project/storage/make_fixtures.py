"""Writes the fixtures of the current format version: python -m tests.project.storage.make_fixtures

Those of a released version are never made again: they stand for the files that users hold.
"""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from baca_gui.corpus.origins import Origin
from baca_gui.model_file.archive import reading
from baca_gui.model_file.profile import read_profile
from baca_gui.progress import SILENT
from baca_gui.project import jobs, storage
from baca_gui.project.editing import commands, list_commands, rule_commands
from baca_gui.project.saved_model import load_model_file
from baca_gui.project.themes.commands import set_definition
from baca_gui.project.versions.naming import named
from baca_gui.project.versions.packing import unpack
from baca_gui.rules.conditions import WordList
from baca_gui.rules.syntax import parse_entries
from baca_gui.serving.rule_table import rule_columns
from baca_gui.settings import SupportRange
from tests.project.projects import SIGNATURE, row_of, support_desk

FOLDER = Path(__file__).parent / "fixtures"
TEXTS = [
    "I was charged twice and want my money back",
    "My lawyer will write to you about the parcel",
    "Please cancel this order",
    "I forgot my password and cannot log in",
    "My credit card was stolen",
    "The courier left the parcel next door",
    "zzz",
]
COLUMNS = {"id": [str(1000 + row) for row in range(len(TEXTS))]}


@cache
def worked_on():
    """A project with every kind of edit."""
    state = support_desk(signed=True)
    state = jobs.ignore_lines(state, (SIGNATURE,)).state
    state = commands.set_rules_per_class(state, 15).state
    state = commands.set_support(state, "Billing", SupportRange(3, 3)).state
    state = commands.ban_words(state, ["please"]).state
    state = commands.ban_words(state, ["order"], "Billing").state
    state = commands.set_stop_words(state, [*state.analyzer.stop_words[1:], "thanks"]).state
    state = jobs.refit(commands.relabel(state, {0: ["Account"], 1: []}, Origin.PICKED).state)
    first, second, third, fourth, fifth = ([each] for each in state.model.rules.ids[:5])
    state = rule_commands.delete_rules(state, first).state
    state = rule_commands.set_enabled(state, second, False).state
    state = rule_commands.set_pinned(state, third, True).state
    state = rule_commands.set_weight(state, fourth, 2.5).state
    state = rule_commands.set_note(state, fifth, "=یادداشت\n备注").state
    for text, label, always in [
        ('"credit card" AND (stolen OR lost) AND NOT password', "Billing", False),
        ("cancel* NEAR/5 order", "Billing", True),
        ("lawyer", "Courts", True),
        ("OTHERWISE", "Account", False),
    ]:
        state = rule_commands.write_rule(state, text, label, always).state
    lawyer = state.model.rules.ids[row_of(state.model.rules, "lawyer")]
    state = rule_commands.move_always(state, lawyer, -1).state
    state = commands.decide_on_all(state).state
    origins = state.dataset.origins.copy()
    origins[[2, 3]] = Origin.QUEUE
    dataset = replace(state.dataset, origins=origins)
    reviewed = replace(state, dataset=dataset, unsure=frozenset({1}), proposed=frozenset({2}))
    return jobs.finish(jobs.refit(reviewed)).state


def with_every_condition(state):
    fraud = WordList("fraud", tuple(parse_entries(["stolen", "scam*", "not me"], state.analyzer)))
    state = list_commands.set_lists(state, [fraud]).state
    for text in [
        "LIST(fraud) AND id > 1002",
        r"id: 1003 OR /ORD-\d+/ OR <MONEY> OR NEGATED(log)",
        "EXACT(charged) OR pass?ord OR courier~ OR account EXCEPT(accounts)",
    ]:
        state = rule_commands.write_rule(state, text, "Billing").state
    return jobs.refit(set_definition(state, "Billing", "Money in or out.").state)


def behaviour(model):
    predictions = model.classify_texts(TEXTS, columns=COLUMNS)
    columns = rule_columns(model)
    return {
        "labels": [list(names) for names in model.label_names(predictions)],
        "points": predictions.points.tolist(),
        "reasons": model.reason_texts(predictions),
        "rules": [columns[name] for name in ("rule", "class", "on", "priority", "pinned", "fixed", "note")],
    }


def extras(project, model):
    """What format 2 added, as it is read from the two files."""
    state, stored = storage.load_project(project), load_model_file(model).model
    with reading(model, SILENT) as reader:
        profile = vars(read_profile(reader))
    saved = state.provenance.saved
    answers = stored.classify_texts(TEXTS, columns=COLUMNS)
    return {
        "confidence": [np.nan_to_num(each.confidence(answers)).tolist() for each in (stored, state.model)],
        "profile": {name: np.asarray(value).tolist() for name, value in profile.items()},
        "versions": [[each.name, each.note, unpack(each).fingerprint] for each in state.versions],
        "renamings": [each.names for each in saved.renamings],
        "decided_in": [[*key, save] for key, save in saved.decided_in.items()],
        "labelled_in": np.unique(saved.labelled_in, return_counts=True)[1].tolist(),
    }


if __name__ == "__main__":
    state, stem = with_every_condition(worked_on()), f"version-{storage.VERSION}"
    state = replace(state, versions=named(worked_on(), "Earlier"))
    state = jobs.map_classes(state, {"Returns": "Refunds"}).state
    state = replace(state, versions=named(state, "Final", "A difference from the earlier one."))
    project, model = (FOLDER / f"{stem}-{kind}.baca" for kind in ("project", "model"))
    storage.save_project(state, project)
    storage.save_model(state, model)
    expected = {"working": behaviour(state.twin.model), "final": behaviour(state.model)}
    expected["extras"] = extras(project, model)
    (FOLDER / f"{stem}.json").write_text(json.dumps(expected, ensure_ascii=False) + "\n", "utf-8")
