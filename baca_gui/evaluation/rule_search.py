"""Rules that would help a model, chosen by cross-validation inside the training documents.

The model is learnt again without each fold. Whenever a rule is proposed for a class, the same search is made
for each of those models without its fold, and tried on that fold. A rule stays only if those lower the loss
there, and a list only if they put clearly more documents right than wrong.
"""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.examples import Examples
from baca_gui.corpus.splits import sample
from baca_gui.evaluation.cross_validation import FOLDS, fold_rows
from baca_gui.evaluation.metrics import rightly_labelled
from baca_gui.learning import training
from baca_gui.learning.method import TrainingInput
from baca_gui.learning.proposing import Mask, PhraseMatrix, Proposal, Proposer
from baca_gui.learning.svm import Floats
from baca_gui.learning.weighted.reweighing import MAX_WEIGHT
from baca_gui.progress import Progress
from baca_gui.rules.conditions import And, Condition, Not, Or, Phrase, Term
from baca_gui.rules.edits import Edits
from baca_gui.rules.model import Model
from baca_gui.rules.rule_set import Flag, RuleSet
from baca_gui.rules.strength import STRENGTH
from baca_gui.rules.syntax import parse
from baca_gui.settings import Settings

# A larger corpus is judged by a sample.
MAX_DOCUMENTS = 20_000
# Tuned on the training files of tests/benchmarks/suggestions.py: the log-odds that a new vote is taken to
# add, and how far the odds are flattened so that close calls count too.
STEP, FLATTENING = 0.5, 0.5
# In standard errors above 0: the cross-validated gain of a list, and of a rule that may outlive its list.
MIN_CERTAINTY, MIN_CERTAINTY_ALONE = 2.0, 3.0
# In log-odds, tuned likewise. A fitted weight would overrate words that were picked on the same documents.
VOTE = 1.0
_ROUGHLY = {"xatol": 0.02}


class FoundRule(NamedTuple):
    text: str
    label: str


class _Scored(NamedTuple):
    """A model's view of all the documents."""

    model: Model
    learnt_from: NDArray[np.intp]
    """Rows of the training documents. The other fields are by the rows that are judged."""
    scores: Floats
    factors: Floats
    taken: Mask
    seen: Mask
    """The documents that it has learnt from."""
    totals: Floats = np.empty(0)
    """While rules are sought: the log of the sum of each document's exponentiated scores."""


class _Step(NamedTuple):
    rules: list[FoundRule | None]
    """The whole model's, then each fold's."""
    certainty: float
    """By how many standard errors the folds' rules lower the loss."""


class RuleSearch:
    """The slow part, which serves any number of calls of `rules` for one model."""

    def __init__(
        self, model: Model, examples: Examples, settings: Settings, edits: Edits, progress: Progress
    ) -> None:
        settings = settings.without_margins()
        self._source = examples, settings, training.for_folds(edits, settings)
        used = np.flatnonzero(examples.labelled)
        used = used[sample(examples.take(used), MAX_DOCUMENTS, settings.seed)]
        self._examples = judged = examples.take(used)
        inputs, quiet = TrainingInput.of(judged, settings, edits), progress.quiet()
        self._matrix = PhraseMatrix(inputs)

        def scored(model: Model, rows: NDArray[np.intp]) -> _Scored:
            scores = model.classify(judged.index, quiet, reasons=False).scores
            factors = model.length_factors(judged.index)
            taken = _taken(model, edits, inputs, self._matrix)
            return _Scored(model, rows, scores, factors / factors.mean(), taken, np.isin(used, rows))

        self._models = [scored(model, np.arange(len(examples)))]
        for outside, _ in fold_rows(examples, FOLDS, settings.seed, progress):
            learnt = training.train(examples.take(outside), *self._source[1:], quiet)
            self._models.append(scored(learnt.model, outside))
        scores = np.concatenate([each.scores[~each.seen] for each in self._models])
        truth = np.concatenate([judged.truth[~each.seen] for each in self._models])
        self._scale = _scale(scores, truth, judged.multi_label)
        weight = VOTE / self._scale / model.length_factors(judged.index).mean()
        self.weight = None if model.counts_votes else round(float(np.clip(weight, 0.01, MAX_WEIGHT)), 2)
        """What each rule is to weigh, as if it had been typed. None where every rule has one vote."""

    def rules(self, label: str | None, most: int, progress: Progress) -> list[FoundRule]:
        """For one class or for all, the best first. Each is chosen as if those before it had been added."""
        steps = list(islice(self._steps(label, progress), most))
        sure = [step for step in steps if step.certainty > MIN_CERTAINTY_ALONE]
        # Rules that failed stay in the test: of many, some pass by chance.
        for tried in (steps, sure) if len(sure) < len(steps) else (steps,):
            if tried and self._helps(tried, progress):
                return [rule for step in tried if (rule := step.rules[0]) and step.certainty > 0]
        return []

    def _steps(self, label: str | None, progress: Progress) -> Iterator[_Step]:
        """A class is tried again for as long as its rules lower the loss."""
        classes, scale = self._examples.classes, FLATTENING * self._scale
        models = [each._replace(scores=scale * each.scores, taken=each.taken.copy()) for each in self._models]
        models = [each._replace(totals=_log_total(each.scores)) for each in models]
        proposers, worths = {}, {}
        for number in range(len(classes)) if label is None else [classes.index(label)]:
            progress.report("Looking for rules", number / len(classes))
            proposers[number] = Proposer(self._matrix, self._examples.truth[:, number])
            if proposal := self._proposed(proposers[number], models[0], number)[0]:
                worths[number] = proposal.worth
        while worths:
            progress.check()
            number = max(worths, key=worths.__getitem__)
            del worths[number]
            trials = [self._proposed(proposers[number], each, number) for each in models]
            certainty = _certainty(np.sum([gains for _, gains in trials], axis=0))
            rules = [
                FoundRule(self._matrix.written(own), classes[number]) if own else None for own, _ in trials
            ]
            yield _Step(rules, certainty)
            if certainty > 0:
                for model, (own, _) in zip(models, trials, strict=True):
                    if own:
                        votes = self._votes(own, model)
                        model.scores[:, number] += votes
                        model.totals[votes > 0] = _log_total(model.scores[votes > 0])
                        model.taken[number, list(own.any_of)] = True
                if following := self._proposed(proposers[number], models[0], number)[0]:
                    worths[number] = following.worth

    def _helps(self, steps: list[_Step], progress: Progress) -> bool:
        """Whether the folds' own rules, with the rest refitted around them, put more right than wrong."""
        (examples, settings, edits), judged, quiet = self._source, self._examples, progress.quiet()
        changes = np.zeros(len(judged))
        for number, fold in enumerate(self._models[1:], 1):
            progress.report("Cross-validating the rules", number / len(self._models))
            found = [rule for step in steps if (rule := step.rules[number])]
            labels = [judged.classes.index(rule.label) for rule in found]
            conditions = [parse(rule.text, judged.index.analyzer) for rule in found]
            rules = RuleSet.from_expressions(judged.classes, labels, conditions).flagged(add=Flag.WRITTEN)
            if self.weight:
                rules = rules.changed(weight=self.weight).flagged(add=Flag.FIXED)
            train, rows = examples.take(fold.learnt_from), np.flatnonzero(~fold.seen & judged.scorable)
            train, test = training.to_learn_from(train, settings, edits, quiet)[0], judged.take(rows)
            rules = training.counted_on(rules.take(~rules.among(fold.model.rules.ids)), train, settings)
            after = fold.model.with_rules(fold.model.rules.joined(rules))
            for sign, model in ((-1, fold.model), (1, training.reweigh(after, train, settings, quiet))):
                chosen = model.classify(test.index, quiet, reasons=False).chosen
                # Or any rule would seem to help where there was no label, by being right as often as a guess.
                chosen[~chosen.any(axis=1), train.class_sizes.argmax()] = True
                changes[rows] += sign * rightly_labelled(test.truth, chosen)
        return _certainty(changes) > MIN_CERTAINTY

    def _proposed(self, proposer: Proposer, model: _Scored, label: int) -> tuple[Proposal | None, Floats]:
        """The best rule by what the model has seen, and what each other document gains by it."""
        inside = self._examples.truth[:, label]
        odds = model.scores[:, label] - (0 if self._examples.multi_label else _rivals(model, label))
        odds = odds + _best_shift(odds[model.seen], inside[model.seen])
        loss = _loss(odds, inside)
        proposal = proposer.best(
            loss - _loss(odds + STEP * model.factors, inside), model.seen, model.taken[label]
        )
        if not proposal:
            return None, np.zeros(len(inside))
        gains = loss - _loss(odds + self._votes(proposal, model), inside)
        return proposal, np.where(~model.seen & self._examples.scorable, gains, 0)

    def _votes(self, proposal: Proposal, model: _Scored) -> Floats:
        counts = self._matrix.counts(proposal)
        return np.where(counts > 0, STEP * STRENGTH.take(counts, mode="clip") * model.factors, 0)


def _certainty(gains: Floats) -> float:
    """Their sum, in standard errors."""
    return float(gains.sum() / max(float(np.linalg.norm(gains)), 1e-9))


def _taken(model: Model, edits: Edits, inputs: TrainingInput, matrix: PhraseMatrix) -> Mask:
    """Classes by columns: what the class has a rule for already, or the expert has deleted or banned."""
    index, classes = matrix.index, inputs.examples.classes
    taken = np.zeros((len(classes), len(matrix.terms)), bool)
    rules = model.rules.joined(edits.rules).with_classes(classes)
    lone = (rules.lengths == 1) & (rules.words[:, 0] >= 0)
    words = index.term_ids_of(rules.terms)[rules.words[lone, 0]]
    rows = [np.c_[rules.labels[lone], words, np.full(len(words), -1)]]
    for row in np.flatnonzero((rules.lengths <= 1) & ~lone).tolist():
        for part in _alternatives(rules.expression(row)):
            terms = [index.term_id(word.term) for word in part]
            if len(terms) <= 2 and min(terms) >= 0:
                rows.append([[rules.labels[row], *terms, -1][:3]])
    labels, first, second = np.concatenate(rows).T
    columns = matrix.columns(first, second)
    taken[labels[columns >= 0], columns[columns >= 0]] = True
    for term, label in inputs.class_bans:
        taken[label] |= (matrix.terms == term).any(axis=1)
    return taken


def _alternatives(condition: Condition) -> Iterator[list[Term]]:
    """The words of each word or phrase that the condition asks for, alone or in a list."""
    match condition:
        case Term():
            yield [condition]
        case Phrase(parts) if all(isinstance(part, Term) for part in parts):
            yield [part for part in parts if isinstance(part, Term)]
        case Or(parts):
            for part in parts:
                yield from _alternatives(part)
        case And((wanted, Not())):
            yield from _alternatives(wanted)


def _log_total(scores: Floats) -> Floats:
    best = scores.max(axis=1, initial=-np.inf)
    return np.asarray(best + np.log(np.exp(scores - best[:, None]).sum(axis=1, dtype=float)))


def _rivals(model: _Scored, label: int) -> Floats:
    """`totals` without this class. Adding the others up again for each class would take quadratic time."""
    share = np.exp(model.scores[:, label] - model.totals)
    rivals, leading = model.totals + np.log1p(-share.clip(max=0.5)), share > 0.5
    # There, taking it away would leave few digits.
    rivals[leading] = _log_total(np.delete(model.scores[leading], label, axis=1))
    return np.asarray(rivals)


def _loss(odds: Floats, inside: Mask) -> Floats:
    return np.logaddexp(0, np.where(inside, -odds, odds))


def _best_shift(odds: Floats, inside: Mask) -> float:
    """Without it, any common word would seem to help a class whose baseline is too low."""
    from scipy.optimize import minimize_scalar

    return float(
        minimize_scalar(lambda by: _loss(odds + by, inside).sum(), bounds=(-9, 9), options=_ROUGHLY).x
    )


def _scale(scores: Floats, truth: Mask, multi_label: bool) -> float:
    """The factor that makes log-odds of any method's scores."""
    from scipy.optimize import minimize_scalar
    from scipy.special import log_softmax

    def loss(power: float) -> float:
        scaled = np.exp(power) * scores
        if multi_label:
            return float(_loss(scaled, truth).sum())
        return float(-log_softmax(scaled, axis=1)[truth].sum())

    return float(np.exp(minimize_scalar(loss, bounds=(-8, 3), options=_ROUGHLY).x))
