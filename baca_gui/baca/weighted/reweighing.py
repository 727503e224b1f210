"""Weights after the expert has edited the rules."""

from dataclasses import replace

import numpy as np

from baca_gui.baca.learning import Lesson
from baca_gui.baca.weighted.fitting import Entrants, Fit
from baca_gui.baca.weighted.postings import Postings
from baca_gui.corpus.examples import Examples
from baca_gui.progress import SILENT, Progress
from baca_gui.rules.model import Model
from baca_gui.rules.rule_set import RuleSet


def reweigh(model: Model, lesson: Lesson, progress: Progress = SILENT) -> Model:
    """The same rules in the same rows, with the baselines and every voting weight that was not typed refitted."""
    progress.report("Weighing rules")
    examples = lesson.examples
    rows = np.flatnonzero(model.rules.voting)
    rules = model.rules.take(rows)
    postings = Postings.of_rules(rules, examples.index, model.length_factors(examples.index), progress)
    fit = Fit(postings, Entrants.of_rules(rules, postings, examples, progress), examples, model.baselines)
    fit.improve(progress)
    weighed = model.rules.changed(rows[fit.entrants.columns], weight=fit.entrants.weight)
    return replace(model, rules=weighed, baselines=fit.baselines)


def first_weight(model: Model, rule: RuleSet, examples: Examples) -> float:
    """The weight that a new rule starts with."""
    rule = rule.with_classes(examples.classes)
    postings = Postings.of_rules(rule, examples.index, model.length_factors(examples.index), SILENT)
    entrants = Entrants.of_rules(rule, postings, examples, SILENT)
    return float(0.5 / entrants.ridge[0]) if entrants.hits[0] else 0.0
