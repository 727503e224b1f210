"""From examples, settings and the expert's edits to a model, by whichever method."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.examples import Examples, opposite
from baca_gui.corpus.labels import class_spellings
from baca_gui.errors import BacaError
from baca_gui.learning import weighted
from baca_gui.learning.method import Candidates, TrainingInput, TrainingResult, learner
from baca_gui.learning.own_rules import with_one_vote
from baca_gui.learning.tfp.method import dictionary, reliable_examples
from baca_gui.learning.unlabelled import use
from baca_gui.progress import SILENT, Progress
from baca_gui.rules.edits import Edits
from baca_gui.rules.matching import with_counts
from baca_gui.rules.model import Model
from baca_gui.rules.rule_set import Flag, RuleSet
from baca_gui.settings import Settings, SupportRange
from baca_gui.settings.methods import TREE_STEPS, methods_reading
from baca_gui.settings.weighted import Size
from baca_gui.wording import counted, listed

NO_EDITS = Edits()
# Past this many new rules at once, their weights wait for the refit. By judgement.
MAX_FITTED_AT_ONCE = 5


def _word_limits(examples: Examples, settings: Settings, edits: Edits) -> tuple[Any, ...]:
    stop_list = edits.stop_words_added, edits.stop_words_removed
    chosen = [getattr(settings, name) for name in ("method", "seed", "features", *TREE_STEPS)]
    return chosen, edits.bans, stop_list, use.guesses_depend_on(examples, settings, edits)


@dataclass(frozen=True, eq=False)
class Mined:
    """The slow half of training, kept so that thresholds and rule edits need only the quick half."""

    source: Examples
    inputs: TrainingInput
    candidates: Candidates
    word_limits: tuple[Any, ...]
    notices: tuple[str, ...]
    _counts: dict[int, tuple[int, float, int]] = field(default_factory=dict)

    def serves(self, examples: Examples, settings: Settings, edits: Edits) -> bool:
        same_input = examples is self.source and self.word_limits == _word_limits(examples, settings, edits)
        return same_input and self.candidates.serves(settings)

    def guesses_stand(self, settings: Settings, edits: Edits) -> bool:
        """Whether the labels that were guessed for unlabelled documents, if any, would be guessed again."""
        return self.word_limits[-1] == use.guesses_depend_on(self.source, settings, edits)

    def inputs_for(self, settings: Settings, edits: Edits) -> TrainingInput:
        inputs = replace(TrainingInput.of(self.inputs.examples, settings, edits), allowed=self.inputs.allowed)
        return replace(inputs, kept=self.counted(inputs.kept))

    def counted(self, rules: RuleSet) -> RuleSet:
        """Each of the expert's rules is counted once, not at every move of a slider."""
        ids = rules.ids.tolist()
        new = rules.take([row for row, each in enumerate(ids) if each not in self._counts])
        new = counted_on(new.compacted(), self.inputs.examples, self.inputs.settings)
        columns = (new.support.tolist(), new.confidence.tolist(), new.fires_on.tolist())
        self._counts.update(zip(new.ids.tolist(), zip(*columns, strict=True), strict=True))
        support, confidence, fires_on = np.reshape([self._counts[each] for each in ids], (-1, 3)).T
        return rules.changed(support=support, confidence=confidence, fires_on=fires_on)


def counted_on(rules: RuleSet, examples: Examples, settings: Settings) -> RuleSet:
    """With support and confidence as the method counts them."""
    examples = examples if examples.given is None else examples.given
    if use.learns_from_pool(examples, settings) or (settings.mines_nothing and examples.unlabelled):
        return use.with_pool_counts(rules, examples)
    return with_counts(rules, examples, settings.word_repetition if settings.uses("word_repetition") else 1)


def train(
    examples: Examples, settings: Settings, edits: Edits = NO_EDITS, progress: Progress = SILENT
) -> TrainingResult:
    return fit(mine(examples, settings, edits, progress), settings, edits, progress)


def to_learn_from(
    examples: Examples, settings: Settings, edits: Edits, progress: Progress = SILENT
) -> tuple[Examples, tuple[str, ...]]:
    """The documents that the method can use, and notices."""
    if use.learns_from_pool(examples, settings):
        return _with_guesses(examples, settings, edits, progress)
    notices = _check(examples, settings)
    if settings.positive and not settings.chosen_method.reads_pool:
        from baca_gui.learning import few_positives

        if few_positives.too_few(examples):
            reliable, more = few_positives.ranked_examples(examples, progress)
        else:
            reliable, more = reliable_examples(examples, settings, progress)
        return reliable, notices + more
    if settings.positive or examples.labelled.all():
        return examples, notices
    return examples.take(np.flatnonzero(examples.labelled)), notices


def _with_guesses(
    examples: Examples, settings: Settings, edits: Edits, progress: Progress
) -> tuple[Examples, tuple[str, ...]]:
    from baca_gui.learning.unlabelled.guessing import with_guesses

    def learn(labelled: Examples) -> Model:
        plain = Settings(rules_per_class=0, max_words=1, seed=settings.seed)
        return train(replace(labelled, unlabelled=None), plain, NO_EDITS, progress.quiet()).model

    seeds = use.seeds_among(edits)
    if len({*seeds.used_classes, *compress(examples.classes, examples.class_sizes)}) < 2:
        _check(examples, settings)
    return with_guesses(examples, seeds, settings.encoder, learn, progress)


def mine(examples: Examples, settings: Settings, edits: Edits, progress: Progress = SILENT) -> Mined:
    used, notices = to_learn_from(examples, settings, edits, progress)
    inputs = TrainingInput.of(used, settings, edits)
    if settings.features == "tfp" and settings.uses("features"):
        inputs = replace(inputs, allowed=dictionary(used, settings, inputs.allowed, progress))
    candidates = learner(settings).mine(inputs, progress)
    return Mined(examples, inputs, candidates, _word_limits(examples, settings, edits), notices)


def fit(mined: Mined, settings: Settings, edits: Edits, progress: Progress = SILENT) -> TrainingResult:
    inputs = mined.inputs_for(settings, edits)
    result = learner(settings).fit(mined.candidates, inputs, progress)
    model = _with_edits(result.model, mined, settings, edits)
    if settings.chosen_method.weights == "frozen":
        model = reweigh(model, inputs.examples, settings, progress)
    return replace(result, model=model, notices=mined.notices + result.notices)


def fit_sizes(
    mined: Mined, settings: Settings, edits: Edits, sizes: Sequence[Size], progress: Progress = SILENT
) -> Iterator[tuple[Size, Model]]:
    """The model at each number of rules per class."""
    inputs = mined.inputs_for(settings, edits)
    for size, model in learner(settings).fit_sizes(mined.candidates, inputs, sizes, progress):
        yield size, _with_edits(model, mined, settings, edits)


def recount(model: Model, examples: Examples, settings: Settings, edits: Edits) -> Model:
    """With its rules counted on other documents. Mined ones that fall below their class's support go."""
    before = model.rules
    rules = counted_on(before, examples, settings)
    otherwise = before.has(Flag.OTHERWISE)
    kept = {name: getattr(before, name)[otherwise] for name in ("support", "confidence", "fires_on")}
    rules = rules.changed(otherwise, **kept)
    floors = np.array([settings.thresholds.of(name).floor for name in rules.classes])
    needed = 1 if settings.chosen_method.support == "none" else floors[rules.labels]
    rare = rules.support < np.minimum(needed, before.support)
    return replace(model, rules=edits.without_mined(rules, rare), multi_label=examples.multi_label)


def reweigh(model: Model, examples: Examples, settings: Settings, progress: Progress = SILENT) -> Model:
    """The same rules, with weights fitted around those that the expert typed."""
    if settings.chosen_method.weights == "refitted":
        return learner(settings).reweigh(model, TrainingInput.of(examples, settings), progress)
    if settings.chosen_method.weights == "frozen":
        # Each written or unweighed rule is fitted on top of the learnt weights.
        rules = model.rules
        on_top = (rules.has(Flag.WRITTEN) & (rules.weight > 0)) | (rules.weight == 0)
        rows = np.flatnonzero(on_top & rules.voting & ~rules.has(Flag.FIXED))
        model = model.with_rules(rules.changed(rows, weight=0))
        if len(rows) > MAX_FITTED_AT_ONCE:
            weights = weighted.weights_on_top(model, rows, examples, progress)
            return model.with_rules(rules.changed(rows, weight=weights))
        for row in rows.tolist():
            progress.check()
            weight = first_weight(model, rules.take([row]), examples)
            model = model.with_rules(model.rules.changed([row], weight=weight))
    return model


def first_weight(model: Model, rule: RuleSet, examples: Examples) -> float:
    """The weight that suits one new rule while the rest of the model stays as it is."""
    if model.counts_votes or not rule.voting[0]:
        return 1.0
    return weighted.first_weight(model, rule, examples)


def with_first_weights(model: Model, rules: RuleSet, examples: Examples, settings: Settings) -> RuleSet:
    """`rules` with their counts, and with a weight where they are new to the model and have no typed one."""
    rules = counted_on(rules.with_classes(model.classes), examples, settings)
    # A first weight is never negative, so a vote against keeps its own until the refit.
    unweighed = np.flatnonzero(~rules.among(model.rules.ids) & ~rules.has(Flag.FIXED) & (rules.weight >= 0))
    if len(unweighed) > MAX_FITTED_AT_ONCE:
        return rules
    weights = [first_weight(model, rules.take([row]), examples) for row in unweighed.tolist()]
    return rules.changed(unweighed, weight=weights)


def with_learnt_weights(model: Model, mined: Mined, settings: Settings, edits: Edits) -> Model:
    """Where weights are frozen, a rule whose typed weight was released gets the learnt one again."""
    rules, fitted = model.rules, fit(mined, settings, edits).model.rules
    source = fitted.rows_of(rules.ids)
    rows = unweighed_mined(rules) & (source >= 0)
    return model.with_rules(rules.changed(rows, weight=fitted.weight[source[rows]]))


def unweighed_mined(rules: RuleSet) -> NDArray[np.bool_]:
    return rules.voting & (rules.weight == 0) & ~rules.has(Flag.FIXED | Flag.WRITTEN)


def without_fitted_weights(edits: Edits, settings: Settings) -> Edits:
    """For a model that must not profit from the documents on which those weights were fitted."""
    return edits if settings.chosen_method.weights == "votes" else edits.without_fitted_weights()


def for_folds(edits: Edits, settings: Settings) -> Edits:
    """Without the rules that are only pinned: they were mined from the documents that a fold is scored on."""
    rules = edits.rules
    decided = rules.has(Flag.WRITTEN | Flag.FIXED | Flag.ALWAYS | Flag.OFF | Flag.DELETED)
    return without_fitted_weights(replace(edits, rules=rules.take(decided)), settings)


def following_edits(model: Model, old: Edits, new: Edits, examples: Examples, settings: Settings) -> Model:
    """Applies edits that were made to another model, and weighs new rules on this one's `examples`."""
    model = model.with_classes(examples.classes)
    rules = model.rules
    if (old.bans, old.stop_words(model.analyzer)) != (new.bans, new.stop_words(model.analyzer)):
        rules = new.without_mined(rules, new.banned_among(rules, model.analyzer))
        model = model.with_rules(rules).without_importance(new.banned_terms(model.analyzer)[None])
    # A rule that is back to being just mined has no record, so its old standing is cleared here.
    plain = rules.among(np.setdiff1d(old.rules.ids, new.rules.ids))
    rules = rules.changed(plain, flags=rules.flags[plain] & np.uint8(Flag.OTHERWISE), notes="")
    own = new.shown.with_classes(model.classes)
    released = rules.has(Flag.FIXED) & ~rules.among(own.ids[own.has(Flag.FIXED)])
    rules = rules.changed(released, weight=model.unfitted_weight)
    added = with_first_weights(model, own.take(~own.among(rules.ids)), examples, settings)
    return model.with_rules(new.applied_to(rules.joined(added)))


def _with_edits(model: Model, mined: Mined, settings: Settings, edits: Edits) -> Model:
    if mined.inputs.examples.given is not None:
        model = use.counted_without_guesses(model, mined.source)
    rules = edits.applied_to(model.rules)
    # The method has counted only the rules that vote.
    rows = np.flatnonzero(rules.among(edits.rules.ids) & ~rules.voting)
    if len(rows):
        idle = mined.counted(rules.take(rows))
        rules = rules.changed(rows, support=idle.support, confidence=idle.confidence, fires_on=idle.fires_on)
    rules = with_one_vote(rules) if settings.mines_nothing else rules
    return replace(model, rules=rules, min_margin=settings.min_margin)


def _check(examples: Examples, settings: Settings) -> tuple[str, ...]:
    """Refuses what cannot be learnt from, and warns of what hardly can."""
    if settings.mines_nothing:
        return ()
    if not examples.labelled.any():
        if settings.positive:
            raise BacaError(f'No training document is labelled "{settings.positive}": label some first.')
        raise BacaError(
            "No document has a label: choose the column that holds the labels, label some, or give two "
            "classes a few seed words."
        )
    if not len(examples.index.tokens):
        raise BacaError("The documents hold no words: choose the column that holds the text.")
    if settings.positive:
        if not (method := settings.chosen_method).reads("positive"):
            others = " or ".join(methods_reading("positive"))
            raise BacaError(f"{method.title} cannot learn from one class: choose {others}.")
        return ()
    sizes = dict(zip(examples.classes, examples.class_sizes.tolist(), strict=True))
    present = [name for name, size in sizes.items() if size]
    if len(present) < 2:
        raise BacaError(
            f"Every labelled document is {listed(present)}: add a second class, or set it as the class "
            "to find (--positive) among unlabelled documents."
        )
    single = [name for name, size in sizes.items() if size == 1]
    if not single:
        return ()
    classes = counted(len(single), "class has", "classes have")
    return (f"{classes} only one training document, too few to learn from: {listed(single)}.",)


def within_reach(examples: Examples, settings: Settings, edits: Edits) -> Settings:
    """With nothing to learn from but the expert's rules, the settings under which they are the model."""
    seeded = use.learns_from_pool(examples, settings) and len(use.seeds_among(edits).used_classes) > 1
    if settings.only_my_rules or seeded or examples.labelled.any() or not len(edits.shown):
        return settings
    return settings.changed(untrained=True)


def with_support(
    settings: Settings, choices: Sequence[tuple[str | None, SupportRange]], classes: Iterable[object]
) -> Settings:
    """With thresholds as a user gave them: for a class however it is spelled, or for the rest (None)."""
    names = class_names(settings, classes)
    thresholds = settings.thresholds
    for label, support in sorted(choices, key=lambda choice: choice[0] is not None):
        if label is None:
            thresholds = replace(thresholds, default=support)
        else:
            thresholds = thresholds.with_class(known_class(label, names), support)
    return settings.with_thresholds(thresholds)


def class_names(settings: Settings, classes: Iterable[object]) -> list[str]:
    return [settings.positive, opposite(settings.positive)] if settings.positive else list(map(str, classes))


def known_class(label: str, classes: Sequence[str]) -> str:
    found = class_spellings({label: 1}, classes).get(label, label)
    if found not in classes:
        choices = f"choose one of {listed(classes, 10)}" if classes else "label some documents first"
        raise BacaError(f'There is no class "{label}": {choices}.')
    return found
