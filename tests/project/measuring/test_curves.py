import pytest

from baca_gui.project import jobs
from baca_gui.project.editing import commands
from baca_gui.project.measuring import curves
from tests.project.projects import support_desk


def afresh(state, settings):
    return jobs.train(jobs.start(state.corpus), settings).state


@pytest.mark.parametrize("method", ["weighted", "paper"])
def test_a_point_of_the_support_curve_is_what_the_slider_gives(method):
    state = support_desk(method)
    thresholds = state.settings.thresholds
    moved = commands.set_support(state, "Billing", curves.moved_to(thresholds.of("Billing"), 7))
    fresh, number = jobs.refit(moved.state), state.classes.index("Billing")
    point = curves.support_point(state, "Billing", 7)
    assert point.f1 == fresh.evaluation.scores.f1[number]
    assert point.rules == (fresh.model.rules.labels == number).sum() < curves.rule_counts(state.model)[number]


def test_a_class_keeps_its_curve_along_its_own_slider_only():
    state = support_desk()
    moved = commands.set_support(
        state, "Billing", curves.moved_to(state.settings.thresholds.default, 9)
    ).state
    assert curves.support_curve_key(moved, "Billing") == curves.support_curve_key(state, "Billing")
    assert curves.support_curve_key(moved, "Account") != curves.support_curve_key(state, "Account")


def test_a_point_of_the_size_curve_is_what_training_afresh_gives():
    state = support_desk()
    points = curves.size_curve(state)
    assert [point.rules for point in points] == sorted(point.rules for point in points)
    fresh = afresh(state, state.settings.changed(rules_per_class=points[1].size))
    assert (points[1].rules, points[1].accuracy) == (len(fresh.model.rules), fresh.evaluation.scores.accuracy)
