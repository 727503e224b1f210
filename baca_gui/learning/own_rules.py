"""The model that is just the expert's rules: nothing is mined, and no weight is fitted."""

import numpy as np

from baca_gui.learning.method import TrainingInput, TrainingResult
from baca_gui.progress import Progress
from baca_gui.rules.model import Model
from baca_gui.rules.rule_set import Flag, RuleSet
from baca_gui.settings import Settings

NOT_TRAINED = "Nothing is learnt yet: the model is just your rules, with one vote each."


class NoCandidates:
    def serves(self, settings: Settings) -> bool:
        return settings.mines_nothing


def mine(inputs: TrainingInput, progress: Progress) -> NoCandidates:
    return NoCandidates()


def fit(candidates: NoCandidates, inputs: TrainingInput, progress: Progress) -> TrainingResult:
    examples = inputs.examples
    baselines = np.zeros(len(examples.classes))
    model = Model(with_one_vote(inputs.kept), examples.index.analyzer, baselines, None, examples.multi_label)
    return TrainingResult(model, () if inputs.settings.only_my_rules else (NOT_TRAINED,))


def with_one_vote(rules: RuleSet) -> RuleSet:
    """A typed weight stays, and a vote against stays against."""
    fitted = ~rules.has(Flag.FIXED)
    return rules.changed(fitted, weight=np.where(rules.weight[fitted] < 0, -1.0, 1.0))
