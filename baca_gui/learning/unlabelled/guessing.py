"""The examples that the rules are learnt from: the labelled documents, and the pool with guessed labels."""

from collections.abc import Callable

import numpy as np

from baca_gui.corpus.examples import Examples
from baca_gui.errors import BacaError
from baca_gui.learning.unlabelled.encoder_files import usable_encoder
from baca_gui.learning.unlabelled.known import Known, usable_members
from baca_gui.learning.unlabelled.pool import pool_of
from baca_gui.learning.unlabelled.teacher import class_shares
from baca_gui.progress import Progress
from baca_gui.rules.model import Model
from baca_gui.rules.rule_set import RuleSet
from baca_gui.wording import counted, listed

# Rules learnt from the labels alone add their scores to the teacher's. They get half of this weight when a
# class has `HALF_TRUSTED` labels, or three times as many beside an encoder, which knows more than they do.
RULES_WEIGHT, HALF_TRUSTED = 0.4, 10
RULES_WEIGHT_IF_MULTI_LABEL = 0.6
# Of several labels, a document is given each whose share is this much of the best's, if the rules are torn.
FURTHER_LABEL = 0.45


def with_guesses(
    examples: Examples, seeds: RuleSet, encoder: str, learn: Callable[[Examples], Model], progress: Progress
) -> tuple[Examples, tuple[str, ...]]:
    """And notices. `learn` gives the rules of the labelled documents alone."""
    corpus = examples.unlabelled
    assert corpus is not None
    encoder, notices = usable_encoder(encoder, corpus.index.analyzer.language)
    pool = pool_of(corpus, encoder, progress)
    known = Known.of(pool, examples, seeds, progress)
    classes = known.classes
    notices += _unknown_classes(examples, classes.tolist(), seeds)
    usable = usable_members(pool, examples)
    shares = class_shares(pool, known.among_own_classes(), usable, examples.multi_label, progress)

    # Each member once, unless it is labelled, or the teacher has nothing to say about it.
    wanted = np.r_[~pool.members(corpus.example_rows) & (np.ptp(shares, axis=1) > 1e-6), False]
    rows = corpus.rows[wanted[pool.member_of[corpus.rows]]]
    members, first = np.unique(pool.member_of[rows], return_index=True)
    index = corpus.index.take(np.r_[corpus.example_rows, rows[first]])
    scores = np.log(shares[members] / shares[members].max(axis=1, keepdims=True) / FURTHER_LABEL)
    if examples.class_sizes[classes].all():
        size = len(examples) / len(classes)
        weight = RULES_WEIGHT * size / (size + HALF_TRUSTED * (3 if encoder else 1))
        by_rules = learn(examples).classify(index, progress.quiet()).scores[len(examples) :, classes]
        scores += (RULES_WEIGHT_IF_MULTI_LABEL if examples.multi_label else weight) * by_rules

    guesses = np.zeros((len(members), len(examples.classes)), bool)
    guesses[:, classes] = (scores > 0) & examples.multi_label
    guesses[np.arange(len(members)), classes[scores.argmax(axis=1)]] = True
    truth = np.r_[examples.truth, guesses]
    return Examples(index, examples.classes, truth, examples.multi_label, given=examples), notices


def _unknown_classes(examples: Examples, known: list[int], seeds: RuleSet) -> tuple[str, ...]:
    names = [examples.classes[number] for number in known]
    idle = [name for name in seeds.used_classes if name not in names]
    cause = f"No document matches the seed words or rules of {listed(idle)}"
    if len(names) < 2:
        raise BacaError(f"{cause}: give other words, or label some documents. It takes two classes to train.")
    classes = counted(len(idle), "class", "classes")
    return (f"{cause}, so nothing was learnt for {classes}: give other words.",) if idle else ()
