"""Scores are worked out again from nothing but an exported table, or a report."""

import csv
import html
import json
import math
import re
from collections import Counter
from functools import cache

import numpy as np
import pytest

from baca_gui.corpus.index import TextIndex
from baca_gui.project import jobs
from baca_gui.project.editing import rule_commands
from baca_gui.project.report import project_report, write_report
from baca_gui.rules.matching import match
from baca_gui.rules.rule_set import RuleSet
from baca_gui.rules.syntax import parse
from baca_gui.serving.rule_table import write_rules
from tests.project.projects import SETTINGS, support_desk


def edited(method):
    """With a class that has no rule, a rule that is off, and a typed weight."""
    state = support_desk(method)
    rules = state.model.rules
    state = rule_commands.set_enabled(state, rules.ids[-1:], False).state
    state = rule_commands.set_weight(state, rules.ids[-2:-1], 1.2345).state
    return jobs.refit(rule_commands.delete_rules(state, rules.ids[rules.labels == 0]).state)


def assert_same_scores(state, rules, baselines, length, importance):
    def count(rule, text):
        """How often the rule holds, as a reader would count from its text."""
        if "<" in rule:
            shape = RuleSet.from_expressions("a", [0], [parse(rule, state.analyzer)])
            return match(shape, TextIndex.build([text], state.analyzer)).counts.sum(dtype=int)
        stems = [word.term for word in state.analyzer.typed_words(rule.replace(" AND ", " "))]
        if rule.startswith('"') and " AND " not in rule:
            terms = [None if word.kind else word.term for word in state.analyzer.words(text)]
            return sum(terms[at : at + len(stems)] == stems for at in range(len(terms)))
        return min(map(counted(text).count, stems))

    @cache
    def counted(text):
        return [word.term for word in state.analyzer.words(text) if not word.kind]

    texts = state.corpus.texts[::9]
    rules = list(rules)
    found = []
    for text in texts:
        strength = {stem: 1 + math.log(count) for stem, count in Counter(counted(text)).items()}
        squares = sum(
            (each * (importance.get(stem, 0) if importance else 1)) ** 2 for stem, each in strength.items()
        )
        scores = {name: round(baselines.get(name, 0), 3) for name in state.classes}
        for rule, label, weight in rules:
            if times := count(rule, text):
                boost = (
                    (1 + math.log(times)) * length[0] / math.sqrt(length[1] + squares or 1) if length else 1
                )
                scores[label] += round(weight * boost, 3)
        found.append(list(scores.values()))
    expected = state.model.classify_texts(texts).scores
    assert np.ptp(expected) > 1 and np.allclose(found, expected, rtol=0, atol=0.0011)


@pytest.mark.parametrize("method", SETTINGS)
def test_a_rule_table_gives_the_scores(tmp_path, method):
    state = edited(method)
    write_rules(state.model, tmp_path / "rules.csv")
    with (tmp_path / "rules.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))

    def gathered(column):
        return {key: value for row in rows for key, value in json.loads(row.get(column) or "{}").items()}

    rules = [(row["rule"], row["class"], float(row["weight"])) for row in rows if row["on"] == "true"]
    baselines = {row["class"]: float(row["baseline"]) for row in rows} | gathered("other_baselines")
    length = [float(rows[0][name]) for name in ("length_scale", "length_floor") if name in rows[0]]
    assert_same_scores(state, rules, baselines, length, gathered("importance"))


@pytest.mark.parametrize("method", SETTINGS)
def test_a_report_gives_the_scores(tmp_path, method):
    state = edited(method)
    write_report(project_report(state), tmp_path / "report.html")
    codebook = (tmp_path / "report.html").read_text("utf-8").split("Every rule</h2>")[1]

    def plain(markup):
        return html.unescape(re.sub("<[^>]*>", "", markup)).strip()

    tables = {
        plain(title): [
            list(map(plain, re.findall("<td.*?</td>", line))) for line in re.findall("<tr><td.*", body)
        ]
        for title, body in (part.split("</h3>") for part in re.split("<h3[^>]*>", codebook)[1:])
    }
    baselines, importance = (
        {name: float(value) for name, value in tables.pop(title, [])}
        for title in ("How a document is scored", "Importance of words")
    )
    rules = [(cells[0], label, float(cells[1])) for label, lines in tables.items() for cells in lines]
    length = [float(each) for pair in re.findall(r"factor = (\S+) / √\((\S+)", codebook) for each in pair]
    assert len(rules) == len(state.model.rules) - 1 and "score(class) = baseline" in codebook
    assert_same_scores(state, rules, baselines, length, importance)
