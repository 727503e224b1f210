import math

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest

from baca_gui.corpus.corpus import Corpus
from baca_gui.project import jobs
from tests.project.projects import support_desk
from tests.ui.driving import (
    answer,
    cells,
    choose,
    go_to,
    messages,
    open_corpus,
    train,
    wait_until,
    wait_until_idle,
)
from tests.ui.pages.rules.gestures import (
    LEFT,
    PLAIN,
    SUPPORT_TAB,
    TARGET,
    Key,
    drag,
    go_to_class,
    go_to_table,
    open_rules,
    open_tab,
    press,
    slider_point,
    steps,
    type_text,
)


def is_as_trained_afresh(state):
    fresh = jobs.train(jobs.start(state.corpus), state.settings).state
    same_rules = sorted(fresh.model.rules.ids) == sorted(state.model.rules.ids)
    return same_rules and (fresh.evaluation.predictions.points == state.evaluation.predictions.points).all()


def open_class(window, name, method="weighted", tab=SUPPORT_TAB):
    window.session.open(support_desk(method))
    return go_to_class(window, name, tab)


def wait_for_curve(panel):
    wait_until(lambda: panel.points and not panel.measuring)


@pytest.mark.parametrize("method", ["weighted", "paper"])
def test_a_drag_is_live_and_one_step(window, method):
    page, start = open_rules(window, method), window.session.state
    page.list_class(start.classes[1])
    wait_until_idle(window)
    counts = [len(cells(page.table, "Rule")) for _ in drag(page.support.slider, 0.2, 0.45, 0.7)]
    assert counts == sorted(counts, reverse=True) and counts[0] > counts[-1]
    assert page.last_step.pending.isVisible() == (method == "weighted")
    wait_until_idle(window)
    assert len(steps(page)) == 1 and not page.last_step.pending.isVisible()
    assert len(cells(page.table, "Rule")) == counts[-1], "Nothing fills the gap"
    window.session.undo()
    assert window.session.state is start


def test_a_click_on_the_track_brings_the_handle_there(window):
    slider = open_class(window, "Billing").support.control.slider
    QTest.mouseClick(slider, LEFT, PLAIN, slider_point(slider, 0.5))
    assert abs(slider.value() - slider.maximum() / 2) <= 1 and len(window.session.history.steps) == 2


def test_a_range_is_typed_or_stepped_and_a_wrong_one_is_refused(window):
    control = open_class(window, "Account", "paper").support.control
    control.slider.setFocus()
    press(Key.Key_Right)
    assert control.number.text() == "5:4"
    control.number.setFocus()
    type_text("2:6", replacing=True)
    answer("OK")
    press(Key.Key_Return)
    wait_until(lambda: messages)
    assert "START:FLOOR" in messages[-1] and control.number.text() == "5:4"
    control.number.setFocus()
    type_text("6:2", replacing=True)
    press(Key.Key_Return)
    assert control.number.text() == "6:2" and window.session.state.pending
    wait_until_idle(window)
    assert is_as_trained_afresh(window.session.state)


def test_dragging_the_plots_line_lands_on_the_measured_curve(window):
    overview = open_class(window, "Delivery")
    panel, plot = overview.support, overview.support.plot
    wait_for_curve(panel)
    target = sorted(panel.points)[4]

    def at(support):
        return plot.mapFromScene(plot.getViewBox().mapViewToScene(QPointF(math.log(support), 0.5)))

    QTest.mouseMove(plot.viewport(), at(2))
    QTest.mousePress(plot.viewport(), LEFT, PLAIN, at(2))
    for support in (3, 4, target.support):
        # pyqtgraph drops moves that come too quickly.
        QTest.qWait(15)
        QTest.mouseMove(plot.viewport(), at(support))
    QTest.mouseRelease(plot.viewport(), LEFT, PLAIN, at(target.support))
    wait_until_idle(window)
    row = window.session.state.classes.index("Delivery")
    shown = [
        panel.control.number.text(),
        *(cells(overview.classes, title)[row] for title in ("Rules", "Recall")),
    ]
    assert (
        shown == [str(target.support), str(target.rules), f"{target.recall:.0%}"]
        and len(steps(overview)) == 1
    )


@pytest.mark.parametrize(("method", "lowest"), [("weighted", 2), ("paper", 1)])
def test_the_curve_covers_the_whole_slider(window, method, lowest):
    panel = open_class(window, "Billing", method).support
    wait_for_curve(panel)
    points, stops = sorted(panel.points), panel.control.slider.stops
    assert (points[0].support, points[-1].support) == (stops[0], stops[-1]) and stops[0] == lowest
    assert points[0].rules > points[len(points) // 2].rules >= points[-1].rules and points[-1].rules <= 1


def test_one_control_goes_from_catching_more_to_being_surer(window):
    panel, session = open_class(window, "Billing", tab=TARGET).balance, window.session
    wait_until(lambda: panel.measured.fresh)
    choose(panel.kind, "Miss at most")
    panel.share.setValue(5)
    wait_until_idle(window)
    assert (
        session.state.settings.class_recall == (("Billing", 0.95),)
        and session.state.model.shifts[0].amount > 0
    )
    assert panel.slider.stops[panel.slider.value()] == panel.target and "Catches" in panel.status.text()
    choose(panel.kind, "Be right at least")
    wait_until_idle(window)
    assert (
        dict(session.state.settings.class_precision).keys() == {"Billing"} and not session.state.model.shifts
    )
    panel.slider.setFocus()
    while any(panel.target):
        press(Key.Key_Left)
    wait_until_idle(window)
    assert not session.state.settings.has_target and not panel.share.isVisible()


def test_the_number_of_rules_follows_its_curve_which_is_measured_only_when_shown(window):
    page = open_rules(window)
    panel = page.size_panel
    assert not panel.points
    open_tab(page.side_tabs, 3)
    wait_until(panel.slider.isEnabled)
    panel.slider.setFocus()
    press(Key.Key_Home)
    press(Key.Key_Right)
    state, point = window.session.state, panel.points[1]
    assert (len(cells(page.table, "Rule")), state.evaluation.scores.accuracy) == (point.rules, point.accuracy)
    assert not state.pending and len(steps(page)) == 1 and is_as_trained_afresh(state)

    assert not panel.auto.isChecked() and f"({point.size} a class)" in panel.summary.text()
    panel.auto.click()
    wait_until_idle(window)
    chosen = window.session.state
    assert chosen.settings.rules_per_class == "auto" and is_as_trained_afresh(chosen)
    panel.auto.click()
    wait_until_idle(window)
    assert f"({window.session.state.settings.rules_per_class} a class)" in panel.summary.text()


def test_tfp_has_figures_but_no_thresholds(window):
    overview = open_class(window, "Billing", "tfp", TARGET)
    assert (
        "F1" in overview.figures.text()
        and overview.balance.isVisible()
        and not overview.tabs.isTabVisible(SUPPORT_TAB)
    )
    assert not go_to_table(window).side_tabs.isTabVisible(3)


def test_one_of_500_classes_is_found_by_name(window):
    numbers = [number for number in range(500) for _ in range(5)]
    texts = [f"topic{number} note{place}" for place, number in enumerate(numbers)]
    open_corpus(window, Corpus("many", texts, [(f"queue {number}",) for number in numbers]))
    train(window)
    panel = go_to(window, "Rules").overview
    panel.search.setFocus()
    type_text("queue 437")
    press(Key.Key_Return)
    assert cells(panel.classes, "Class") == ["queue 437"] and panel.classes.current_class == "queue 437"


@pytest.mark.parametrize("method", ["weighted", "paper"])
def test_the_open_explanation_follows_a_drag(window, method):
    page = open_rules(window, method)
    state = window.session.state
    page.list_class(state.classes[1])
    window.session.explain(state.corpus.labels.index(state.classes[1:2]))
    go_to(window, "Rules")
    open_tab(page.side_tabs, 2)
    assert page.explanation.text.text() == state.corpus.texts[window.session.open_document]
    before = cells(page.explanation.scores, "Score")
    for _ in drag(page.support.slider, 0.99):
        assert cells(page.explanation.scores, "Score") != before
