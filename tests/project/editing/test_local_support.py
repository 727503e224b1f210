import numpy as np
import pytest

from baca_gui.project import jobs, storage
from baca_gui.project.editing import commands, rule_commands
from baca_gui.settings import SupportRange
from tests.project.projects import support_desk


def slid(state, support, label="Billing"):
    return jobs.refit(commands.set_support(state, label, SupportRange(support, support)).state)


def ids_of(state, label="Billing", inside=True):
    rules = state.model.rules
    return set(rules.ids[(rules.labels == rules.classes.index(label)) == inside].tolist())


@pytest.mark.parametrize("finished", [False, True])
def test_only_that_class_loses_rules_and_the_same_ones_come_back(finished):
    start = jobs.finish(support_desk()).state if finished else support_desk()
    # After an edit, mining again would fill the gap and change other classes.
    rules = start.model.rules
    start = jobs.refit(
        rule_commands.delete_rules(start, rules.ids[rules.voting & (rules.labels == 0)][:5]).state
    )
    raised = slid(start, 9)
    lowered = slid(slid(raised, 5), 2)
    for before, after, again in (
        (start, raised, lowered),
        (start.measured, raised.measured, lowered.measured),
    ):
        rules = before.model.rules
        rare = set(rules.ids[(rules.support < 9) & rules.voting].tolist())
        assert ids_of(after) == ids_of(before) - rare != ids_of(before)
        assert ids_of(after, inside=False) == ids_of(before, inside=False)
        assert set(again.model.rules.ids) == set(rules.ids)
    assert np.mean(lowered.evaluation.predictions.label == start.evaluation.predictions.label) > 0.95


def test_rules_come_back_after_saving_and_renaming_but_not_if_banned(tmp_path):
    start = support_desk()
    raised = slid(start, 9)
    gone = start.model.rules.take(~start.model.rules.among(raised.model.rules.ids))
    word = gone.text(int(np.flatnonzero(gone.lengths == 1)[0]))
    storage.save_project(commands.ban_words(raised, [word], "Billing").state, tmp_path / "a.baca")
    state = jobs.map_classes(storage.load_project(tmp_path / "a.baca"), {"Billing": "Money"}).state
    rules = slid(state, 2, "Money").model.rules
    back = set(rules.take(rules.labels == rules.classes.index("Money")).texts())
    assert {
        text for text in gone.texts() if word.casefold() not in text.casefold()
    } <= back and word not in back


def test_rules_that_training_left_out_for_their_support_come_in_when_it_is_lowered():
    start = support_desk()
    raised = slid(start, 9)
    assert ids_of(slid(jobs.train(raised, raised.settings).state, 2)) >= ids_of(start)
