"""Weights after the expert has edited the rules."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.examples import Examples
from baca_gui.corpus.index import TextIndex
from baca_gui.learning.method import TrainingInput
from baca_gui.learning.weighted.candidates import LENGTH_FACTOR
from baca_gui.learning.weighted.evidence import Classes, boost, prior
from baca_gui.learning.weighted.fitting import MARGIN, Fit, FitRows, line
from baca_gui.learning.weighted.known_postings import postings_of
from baca_gui.learning.weighted.postings import Floats
from baca_gui.progress import SILENT, Progress
from baca_gui.rules.matching import match
from baca_gui.rules.model import Model
from baca_gui.rules.rule_set import Flag, RuleSet
from baca_gui.rules.strength import STRENGTH

# A first weight is read off about this many of the documents that the rule matches.
SAMPLE = 400
MAX_WEIGHT = 32.0
# A refit takes about this share of its weight from a rule that a new one covers wholly.
HANDED_OVER = 0.5
# An SVM puts its documents 1 from its line, which is as sure as this much in our scores.
SVM_UNIT = 3.0


def reweigh(model: Model, inputs: TrainingInput, progress: Progress = SILENT) -> Model:
    """The same rules in the same rows, with baselines and voting weights refitted around the typed ones."""
    progress.report("Weighing rules")
    index, classes = inputs.examples.index, Classes.of(inputs.examples)
    rows = np.flatnonzero(model.rules.voting)
    rules = model.rules.take(rows)
    postings, columns = postings_of(rules, model, index, progress)
    fit_rows, order = FitRows.of_rules(rules, postings, columns, classes, progress)
    fit = Fit(postings, fit_rows, classes, model.baselines.copy())
    fit.improve(progress)
    return replace(model, rules=fit.weighed(model.rules, rows[order]), baselines=fit.baselines)


def first_weight(model: Model, rule: RuleSet, examples: Examples) -> float:
    """The weight that suits one written rule without refitting the rest of the model."""
    if rule.label(0) not in examples.classes:
        # No document can speak for a new class, so its rule gets enough to be noticed.
        return MARGIN
    label, classes = examples.classes.index(rule.label(0)), Classes.of(examples)
    documents, _, counts = match(rule.compacted(), examples.index)
    known = _known(examples, classes)[documents]
    documents, counts = documents[known], counts[known]
    inside = examples.truth[documents, label]

    step = 1 + len(documents) // SAMPLE
    documents, counts = documents[::step], counts[::step]
    sample = examples.index.take(documents)
    others = model.with_classes(examples.classes)
    others = others.with_rules(others.rules.take(~others.rules.among(rule.ids)))
    others = _giving_way(others, label, sample, step, inside.sum() / max(1, len(inside)))
    scores = _fit_scores(others, sample, examples.truth[documents], classes)
    factors = LENGTH_FACTOR.of(sample), _unit(model) * model.length_factors(sample)
    return _best_weight(classes, label, inside, step, scores, counts, *factors)


def weights_on_top(model: Model, rows: NDArray[np.intp], examples: Examples, progress: Progress) -> Floats:
    """For many rules that have no weight yet, each on top of the model and of those before it.

    The documents are matched and scored once, so the time is in proportion to the number of rules.
    """
    index, classes = examples.index, Classes.of(examples)
    rules = model.rules.take(rows).compacted()
    scores = _fit_scores(model.with_classes(examples.classes), index, examples.truth, classes)
    fit_factor, own_factor = LENGTH_FACTOR.of(index), _unit(model) * model.length_factors(index)
    matches = match(rules, index, progress)
    order = np.flatnonzero(_known(examples, classes)[matches.document])
    order = order[np.argsort(matches.rule[order], kind="stable")]
    weights = np.full(len(rules), MARGIN)
    for row, entries in enumerate(
        np.split(order, np.searchsorted(matches.rule[order], range(1, len(rules))))
    ):
        progress.check()
        if rules.label(row) not in examples.classes:
            continue
        label, step = examples.classes.index(rules.label(row)), 1 + len(entries) // SAMPLE
        documents, counts = matches.document[entries], matches.counts[entries]
        sample, inside = documents[::step], examples.truth[documents, label]
        factors = fit_factor[sample], own_factor[sample]
        weights[row] = _best_weight(classes, label, inside, step, scores[sample], counts[::step], *factors)
        scores[documents, label] += weights[row] * STRENGTH[counts] * own_factor[documents]
    return weights


def _known(examples: Examples, classes: Classes) -> NDArray[np.bool_]:
    """Where only the class to find is labelled, the unlabelled documents are all there is against it."""
    return examples.labelled | (np.count_nonzero(classes.sizes) < 2)


def _unit(model: Model) -> float:
    return 1.0 if model.length_factor == LENGTH_FACTOR else SVM_UNIT


def _fit_scores(model: Model, index: TextIndex, truth: NDArray[np.bool_], classes: Classes) -> Floats:
    return np.asarray(_unit(model) * model.classify(index).scores + (line(classes) - MARGIN * truth))


def _best_weight(
    classes: Classes,
    label: int,
    inside: NDArray[np.bool_],
    step: int,
    scores: Floats,
    counts: NDArray[np.uint16],
    fit_factor: Floats,
    own_factor: Floats,
) -> float:
    """`inside` is for all the rule's documents; the arrays after it are for every `step`th."""
    _, ridge, centre = prior(classes, label, inside.sum(), len(inside), 1, True)
    gain, inside = boost(len(inside)), inside[::step]
    logits = scores[:, label]
    if classes.rivals:
        logits = logits - np.logaddexp.reduce(np.delete(scores, label, axis=1), axis=1)
    values = STRENGTH[counts] * fit_factor

    low, high = 0.0, MAX_WEIGHT
    while high - low > 1e-3:
        weight = (low + high) / 2
        chances = (1 + np.tanh((logits + weight * values) / 2)) / 2
        rising = step * (values * (inside - chances)).sum() > ridge * (weight - centre)
        low, high = (weight, high) if rising else (low, weight)
    in_models_units = own_factor.sum()
    return float(gain * low * (fit_factor.sum() / in_models_units if in_models_units else 1))


def _giving_way(model: Model, label: int, sample: TextIndex, step: int, confidence: float) -> Model:
    """Without what the class's rules will hand over to a new rule that matches the documents of `sample`."""
    rules = model.rules
    rows = np.flatnonzero((rules.labels == label) & (rules.weight > 0) & ~rules.has(Flag.FIXED))
    shared = step * np.bincount(match(rules.take(rows), sample).rule, minlength=len(rows))
    overlap = (shared / rules.fires_on[rows].clip(min=1)).clip(max=1)
    # A rule that is less often right is no substitute.
    overlap *= (confidence / rules.confidence[rows].clip(min=1e-9)).clip(max=1) ** 2
    return model.with_rules(rules.changed(rows, weight=rules.weight[rows] * (1 - HANDED_OVER * overlap)))
