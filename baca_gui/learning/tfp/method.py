"""The TFP-tree method: reliable negatives, the dictionary of their patterns, and a linear SVM on it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.examples import Examples
from baca_gui.corpus.fingerprints import fingerprints
from baca_gui.errors import BacaError
from baca_gui.learning.method import TrainingInput, TrainingResult
from baca_gui.learning.svm import BinaryProblem, LinearModel, Projection, fit_linear_models
from baca_gui.learning.tfp.negatives import Negatives, find_negatives, no_reliable_negatives
from baca_gui.learning.tfp.paragraphs import Numbers
from baca_gui.learning.tfp.pattern_words import Dictionary, supports
from baca_gui.learning.tfp.sides import Sides
from baca_gui.learning.tfp.spies import best_cut, unseen_scores
from baca_gui.learning.tfp.svm_rules import class_coefficients, one_word_rules, weighted_rules
from baca_gui.progress import SILENT, Progress
from baca_gui.rules.model import Model
from baca_gui.rules.rule_set import Flag, RuleSet
from baca_gui.settings import Settings
from baca_gui.settings.methods import TREE_STEPS
from baca_gui.wording import counted, listed

# Hidden positives often score just under zero, and the SVM would learn them as negatives.
REJECTED_BELOW = -0.5
_STAGE = "Training the SVM"
# Full balance makes rare classes fire too readily, and none lets them vanish.
CLASS_BALANCE = 0.5
MAX_WEIGHTS = 5_000_000
"""Classes times dictionary words: each is a rule."""


@dataclass(frozen=True, eq=False)
class TfpCandidates:
    """The negatives, dictionary and SVMs of one training. Rows and term ids are the examples'."""

    settings: Settings
    negatives: Negatives | None
    """None without a class to find."""
    dictionary: Dictionary
    vocabulary_size: int
    rounds: tuple[int, ...]
    """With a class to find, the number of negatives in each round of the SVM."""
    problems: tuple[BinaryProblem | None, ...]
    """What each final SVM learnt from; None for a class with nothing to learn from."""
    svms: tuple[LinearModel, ...]
    cut: float
    """The SVM's decision value from which a document counts as positive. It is taken off the baseline."""
    inside: Numbers
    """Classes by dictionary words: the documents that hold each, of those that the final SVMs learnt from."""
    support: Numbers
    notices: tuple[str, ...]

    def serves(self, settings: Settings) -> bool:
        return all(getattr(settings, name) == getattr(self.settings, name) for name in (*TREE_STEPS, "seed"))


def mine(inputs: TrainingInput, progress: Progress = SILENT) -> TfpCandidates:
    examples, settings = inputs.examples, inputs.settings
    negatives, words = _first_steps(examples, settings, inputs.allowed, progress)
    notices = list(negatives.notices if negatives else _without_patterns(examples, settings, words))
    if len(words) > (room := MAX_WEIGHTS // len(examples.classes)):
        notices.append(
            f"The dictionary was cut from {len(words):,} to its {room:,} most telling words, to stay within "
            f"{MAX_WEIGHTS:,} rules: raise the support of positive patterns for a smaller one."
        )
        words = replace(words, terms=words.terms[:room])
    projection = Projection(examples.index, words.terms)
    problems: list[BinaryProblem | None]
    if negatives:
        problem, svm, rounds = _iterate(projection, negatives, settings, progress)
        problems, svms = [problem], [svm]
        cut = _cut(projection, problem, negatives.sides, settings.seed, progress)
        members = [problem.positives, problem.negatives]
        labelled = np.concatenate(members)
    else:
        problems, rounds, cut = _one_versus_all(examples, settings), [], 0.0
        svms = _fit_each(projection, problems, examples, progress)
        members, labelled = list(map(np.flatnonzero, examples.truth.T)), np.flatnonzero(examples.labelled)
    return TfpCandidates(
        settings=settings,
        negatives=negatives,
        dictionary=words,
        vocabulary_size=int(np.count_nonzero(examples.index.document_frequency)),
        rounds=tuple(rounds),
        problems=tuple(problems),
        svms=tuple(svms),
        cut=cut,
        inside=np.array([projection.holders(rows, progress) for rows in members]),
        support=projection.holders(labelled, progress),
        notices=tuple(notices),
    )


def fit(candidates: TfpCandidates, inputs: TrainingInput, progress: Progress = SILENT) -> TrainingResult:
    examples = inputs.examples
    projection = Projection(examples.index, candidates.dictionary.terms)
    svms = _without_forbidden(candidates, projection, _forbidden(projection, inputs), progress)
    progress.report("Writing the rules")
    coefficients, baselines = class_coefficients(svms, len(examples.classes))
    baselines[0] -= candidates.cut
    mined = weighted_rules(projection, examples.classes, coefficients, candidates.inside, candidates.support)
    kept = _with_svm_weights(inputs.kept, mined)
    mined = mined.take(~mined.among(np.r_[inputs.barred, kept.ids])).ranked()
    model = Model(
        mined.joined(kept),
        examples.index.analyzer,
        baselines,
        projection.length_factor,
        examples.multi_label,
        inputs.settings.min_margin,
    )
    return TrainingResult(model, candidates.notices)


def dictionary(
    examples: Examples,
    settings: Settings,
    allowed: NDArray[np.bool_],
    progress: Progress = SILENT,
    size: int | None = None,
) -> NDArray[np.bool_]:
    """By term id: the words of the frequent patterns, or only the `size` most telling ones."""
    mask = np.zeros(len(allowed), bool)
    mask[_first_steps(examples, settings, allowed, progress)[1].terms[:size]] = True
    return mask


def reliable_examples(
    examples: Examples, settings: Settings, progress: Progress = SILENT
) -> tuple[Examples, tuple[str, ...]]:
    """Positives against reliable negatives, for a method that needs every document labelled, and notices.

    The pool's documents that the SVM accepts join the positives. Without them the class would look many
    times rarer than it is, and the rules would miss much of it.
    """
    if not len(Sides.of(examples).pool):
        return examples, ()
    candidates = mine(TrainingInput.of(examples, settings), progress)
    assert candidates.negatives
    sides, projection = candidates.negatives.sides, Projection(examples.index, candidates.dictionary.terms)
    likely = sides.pool[projection.scores(candidates.svms[0], sides.pool, progress) > candidates.cut]
    negatives = candidates.negatives.rows[~np.isin(candidates.negatives.rows, likely)]
    if not len(negatives):
        raise no_reliable_negatives(settings.positive)
    rows = np.concatenate([sides.positives, likely, negatives])
    truth = np.repeat(np.eye(2, dtype=bool), [len(rows) - len(negatives), len(negatives)], axis=0)
    notice = (
        f"The rules were learnt from {counted(len(sides.positives), 'known positive')}, "
        f"{counted(len(likely), 'likely one')} from the pool and "
        f"{counted(len(negatives), 'reliable negative')}: their support and confidence count all of these."
    )
    return Examples(examples.index.take(rows), examples.classes, truth), (*candidates.notices, notice)


def _first_steps(
    examples: Examples, settings: Settings, allowed: NDArray[np.bool_], progress: Progress
) -> tuple[Negatives | None, Dictionary]:
    negatives = find_negatives(examples, settings, allowed, progress) if settings.positive else None
    positive, negative = supports(examples.index, settings)
    if negatives:
        sides = [(negatives.sides.positives, positive), (negatives.rows, negative)]
    else:
        # One class's negatives are the other classes' positives, so each document is mined once.
        sides = [(np.flatnonzero(rows), positive) for rows in examples.truth.T]
    words = Dictionary.of(examples.index, sides, settings.paragraph_length, allowed, progress)
    if not (words.side_sizes[0] if negatives else len(words)):
        whose = f'the documents labelled "{settings.positive}"' if negatives else "any class"
        way_out = "lower the support of positive patterns, or " if positive > 1 else ""
        raise BacaError(
            f"No pattern of two words reaches a support of {positive} in {whose}: "
            f"{way_out}label more or longer documents."
        )
    return negatives, words


def _without_patterns(examples: Examples, settings: Settings, words: Dictionary) -> Iterator[str]:
    sides = zip(examples.classes, words.side_sizes, examples.class_sizes, strict=True)
    if bare := [name for name, size, documents in sides if documents and not size]:
        yield (
            f"No pattern of {listed(bare)} reaches a support of {supports(examples.index, settings)[0]}: "
            "lower the support of positive patterns, or add documents."
        )


def _iterate(
    projection: Projection, negatives: Negatives, settings: Settings, progress: Progress
) -> tuple[BinaryProblem, LinearModel, list[int]]:
    sides, rounds = negatives.sides, []
    presumed = np.isin(sides.pool, negatives.reliable)
    while True:
        problem = sides.problem(sides.pool[presumed], settings.svm_cost)
        (svm,) = fit_linear_models(projection, [problem], _STAGE, progress)
        rounds.append(len(problem.negatives))
        rejected = projection.scores(svm, sides.pool[~presumed], progress) < REJECTED_BELOW
        if len(rounds) == settings.svm_rounds or not rejected.any():
            return problem, svm, rounds
        presumed[~presumed] = rejected


def _cut(
    projection: Projection, problem: BinaryProblem, sides: Sides, seed: int, progress: Progress
) -> float:
    if not len(sides.pool):
        return 0.0
    others = np.concatenate([sides.pool, sides.judged])
    spies, scores = unseen_scores(projection, problem, others, seed, "Placing the cut", progress)
    pool, judged = np.split(scores, [len(sides.pool)])
    # What a review took out of the pool goes back in, so that the spies are a fair sample of it again.
    return best_cut(spies[sides.typical], np.concatenate([pool, spies[~sides.typical]]), judged)


def _one_versus_all(examples: Examples, settings: Settings) -> list[BinaryProblem | None]:
    if np.count_nonzero(examples.class_sizes) < 2:
        raise BacaError(
            "One class alone cannot be told from others: label a second class, or name it as the class to "
            "find among unlabelled documents."
        )
    # Copies of one text can differ in their labels, so those break ties.
    order = np.lexsort((*np.packbits(examples.truth, axis=1).T, fingerprints(examples.index)))
    order = order[examples.labelled[order]]
    one_svm = len(examples.classes) == 2 and not examples.multi_label
    return [
        BinaryProblem.of(order[inside], order[~inside], settings.svm_cost, CLASS_BALANCE)
        if inside.any() and not inside.all()
        else None
        for inside in examples.truth[order].T[: 1 if one_svm else None]
    ]


def _fit_each(
    projection: Projection, problems: list[BinaryProblem | None], examples: Examples, progress: Progress
) -> list[LinearModel]:
    """A class that all documents have, or none, gets the decision value of a clear case: 1 or -1."""
    svms = iter(fit_linear_models(projection, [each for each in problems if each], _STAGE, progress))
    return [
        next(svms) if each else LinearModel(np.zeros(len(projection.terms)), 1.0 if size else -1.0)
        for each, size in zip(problems, examples.class_sizes, strict=False)
    ]


def _with_svm_weights(kept: RuleSet, mined: RuleSet) -> RuleSet:
    """A pinned rule takes the SVM's weight. A vote for a class that the SVM lacks gets 0, to be fitted."""
    rows = np.flatnonzero(~kept.has(Flag.FIXED | Flag.WRITTEN))
    source = mined.rows_of(kept.ids[rows])
    weight = kept.weight[rows].clip(max=0)
    weight[source >= 0] = mined.weight[source[source >= 0]]
    return kept.changed(rows, weight=weight)


def _forbidden(projection: Projection, inputs: TrainingInput) -> NDArray[np.bool_]:
    """Classes by words: what is banned, deleted or switched off. A rule that the expert kept still votes,
    so its word stays in the SVM, or the other words would make up for it a second time."""
    forbidden = np.zeros((len(inputs.examples.classes), len(projection.terms)), bool)
    gone = np.setdiff1d(inputs.barred, inputs.kept.ids)
    if len(gone):
        every_rule = one_word_rules(projection, inputs.examples.classes, ~forbidden)
        forbidden |= every_rule.among(gone).reshape(forbidden.shape)
    for term, label in inputs.class_bans:
        if projection.columns[term] >= 0:
            forbidden[label, projection.columns[term]] = True
    return forbidden


def _without_forbidden(
    candidates: TfpCandidates, projection: Projection, forbidden: NDArray[np.bool_], progress: Progress
) -> list[LinearModel]:
    """Refits each SVM that uses a forbidden word. Where one SVM serves two classes, that can turn another
    word to the side on which it is forbidden, hence the loop."""
    svms = list(candidates.svms)
    muted = np.zeros((len(svms), len(projection.terms)), bool)
    while (used := forbidden & (class_coefficients(svms, len(forbidden))[0] != 0)).any():
        used = used if len(used) == len(svms) else used.any(axis=0, keepdims=True)
        muted |= used
        stale = {
            number: replace(problem, muted=muted[number])
            for number, problem in enumerate(candidates.problems)
            if problem and used[number].any()
        }
        refitted = fit_linear_models(projection, list(stale.values()), _STAGE, progress)
        for number, svm in zip(stale, refitted, strict=True):
            svms[number] = svm
    return svms
