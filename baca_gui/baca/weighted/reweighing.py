"""Weights after the expert has edited the rules."""

from dataclasses import replace

import numpy as np

from baca_gui.baca.learning import Lesson
from baca_gui.baca.weighted.candidates import LENGTH_FACTOR
from baca_gui.baca.weighted.evidence import Classes, boost, prior
from baca_gui.baca.weighted.fitting import MARGIN, Entrants, Fit, line
from baca_gui.baca.weighted.postings import Postings
from baca_gui.corpus.examples import Examples
from baca_gui.corpus.index import TextIndex
from baca_gui.progress import SILENT, Progress
from baca_gui.rules.matching import match
from baca_gui.rules.model import Model
from baca_gui.rules.rule_set import Flag, RuleSet
from baca_gui.rules.strength import STRENGTH

# A first weight is read off about this many of the documents that the rule matches.
SAMPLE = 400
HEAVIEST = 32.0
# A refit takes about this share of its weight from a rule that a new one covers wholly.
HANDED_OVER = 0.5
# An SVM puts its documents 1 from its line, which is as sure as this much in our scores.
SVM_UNIT = MARGIN


def reweigh(model: Model, lesson: Lesson, progress: Progress = SILENT) -> Model:
    """The same rules in the same rows, with baselines and voting weights refitted around the typed ones."""
    progress.report("Weighing rules")
    index, classes = lesson.examples.index, Classes.of(lesson.examples)
    rows = np.flatnonzero(model.rules.voting)
    rules = model.rules.take(rows)
    _, distinct, columns = np.unique(rules.keys, return_index=True, return_inverse=True)
    postings = Postings.of_rules(rules.take(distinct), index, model.length_factors(index), progress)
    entrants, order = Entrants.of_rules(rules, postings, columns, classes, progress)
    fit = Fit(postings, entrants, classes, model.baselines.copy())
    fit.improve(progress)
    return replace(model, rules=fit.weighed(model.rules, rows[order]), baselines=fit.baselines)


def first_weight(model: Model, rule: RuleSet, examples: Examples) -> float:
    """The weight that suits one written rule without refitting the rest of the model."""
    if rule.label(0) not in examples.classes:
        # No document can speak for a new class, so its rule gets enough to be noticed.
        return MARGIN
    label, classes = examples.classes.index(rule.label(0)), Classes.of(examples)
    documents, _, counts = match(rule.compacted(), examples.index)
    # Where only the class to find is labelled, the unlabelled documents are all there is against it.
    known = examples.labelled[documents] | (np.count_nonzero(classes.sizes) < 2)
    documents, counts = documents[known], counts[known]
    inside = examples.truth[documents, label]
    _, ridge, centre = prior(classes, label, inside.sum(), len(documents), 1, True)
    gain, confidence = boost(len(documents)), inside.sum() / max(1, len(documents))

    step = 1 + len(documents) // SAMPLE
    documents, counts, inside = documents[::step], counts[::step], inside[::step]
    sample = examples.index.take(documents)
    others = model.with_classes(examples.classes)
    others = others.with_rules(others.rules.take(~others.rules.among(rule.ids)))
    unit = 1.0 if model.length_factor == LENGTH_FACTOR else SVM_UNIT
    scores = unit * _giving_way(others, label, sample, step, confidence).classify(sample).scores
    scores += line(classes) - MARGIN * examples.truth[documents]
    logits = scores[:, label]
    if classes.rivals:
        logits = logits - np.logaddexp.reduce(np.delete(scores, label, axis=1), axis=1)
    factor = LENGTH_FACTOR.of(sample)
    values = STRENGTH[counts] * factor

    low, high = 0.0, HEAVIEST
    while high - low > 1e-3:
        weight = (low + high) / 2
        chances = (1 + np.tanh((logits + weight * values) / 2)) / 2
        rising = step * (values * (inside - chances)).sum() > ridge * (weight - centre)
        low, high = (weight, high) if rising else (low, weight)
    in_models_units = model.length_factors(sample).sum() * unit
    return float(gain * low * (factor.sum() / in_models_units if in_models_units else 1))


def _giving_way(model: Model, label: int, sample: TextIndex, step: int, confidence: float) -> Model:
    """Without what the class's rules will hand over to a new rule that matches the documents of `sample`."""
    rules = model.rules
    rows = np.flatnonzero((rules.labels == label) & (rules.weight > 0) & ~rules.has(Flag.FIXED))
    shared = step * np.bincount(match(rules.take(rows), sample).rule, minlength=len(rows))
    overlap = (shared / rules.fires_on[rows].clip(min=1)).clip(max=1)
    # A rule that is less often right is no substitute.
    overlap *= (confidence / rules.confidence[rows].clip(min=1e-9)).clip(max=1) ** 2
    return model.with_rules(rules.changed(rows, weight=rules.weight[rows] * (1 - HANDED_OVER * overlap)))
