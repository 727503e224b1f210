import math

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest

from baca_gui.corpus.corpus import Corpus
from baca_gui.project import jobs
from tests.ui.driving import cells, click_cell, go_to, open_corpus, train, wait_until, wait_until_idle
from tests.ui.pages.rules.gestures import (
    LEFT,
    PLAIN,
    Key,
    open_rules,
    open_tab,
    press,
    slider_point,
    steps,
    type_text,
    write_rule,
)


def is_as_trained_afresh(state):
    fresh = jobs.train(jobs.start(state.corpus), state.settings).state
    same_rules = sorted(fresh.model.rules.ids) == sorted(state.model.rules.ids)
    return same_rules and (fresh.evaluation.predictions.points == state.evaluation.predictions.points).all()


@pytest.mark.parametrize("method", ["weighted", "paper"])
def test_a_drag_is_live_one_step_and_refits_as_training_afresh(window, method):
    page, start = open_rules(window, method), window.session.state
    table, counts = page.support.table, []
    QTest.mousePress(table.viewport(), LEFT, PLAIN, slider_point(table, 1, table.share(1)))
    for share in (0.45, 0.6, 0.75):
        QTest.mouseMove(table.viewport(), point := slider_point(table, 1, share))
        counts.append(int(cells(table, "Rules")[1]))
        assert cells(page.table, "Class").count(start.classes[1]) == counts[-1]
    assert counts == sorted(counts, reverse=True) and counts[0] > counts[-1]
    assert page.last_step.pending.isVisible() == (method == "weighted")
    QTest.mouseRelease(table.viewport(), LEFT, PLAIN, point)
    wait_until_idle(window)
    assert len(steps(page)) == 1 and not page.last_step.pending.isVisible()
    assert is_as_trained_afresh(window.session.state)
    window.session.undo()
    assert window.session.state is start


def test_a_range_is_typed_or_stepped_and_a_wrong_one_is_refused_in_place(window):
    page = open_rules(window, "paper")
    table = page.support.table
    click_cell(table, 0, "Class")
    press(Key.Key_Right)
    press(Key.Key_Right)
    assert cells(table, "Support")[0] == "5:4"
    press(Key.Key_Return)
    type_text("2:6", replacing=True)
    press(Key.Key_Return)
    assert len(steps(page)) == 1
    type_text("6:2", replacing=True)
    press(Key.Key_Return)
    assert cells(table, "Support")[0] == "6:2" and window.session.state.pending
    wait_until_idle(window)
    assert is_as_trained_afresh(window.session.state)


def test_dragging_the_plots_line_lands_on_the_measured_curve(window):
    page = open_rules(window)
    panel, plot = page.support, page.support.plot
    click_cell(panel.table, 2, "Class")
    wait_until(lambda: panel.status.text() == "Drag the line")
    target = panel.points[4]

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
    shown = [cells(panel.table, title)[2] for title in ("Support", "Rules", "F1")]
    assert shown == [str(target.support), str(target.rules), f"{target.f1:.0%}"] and len(steps(page)) == 1


def test_the_number_of_rules_follows_its_curve_which_is_measured_only_when_shown(window):
    page = open_rules(window)
    panel = page.size_panel
    wait_until(lambda: page.support.status.text() == "Drag the line")
    assert not panel.points
    open_tab(page.side_tabs, 1)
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
    page = open_rules(window, "tfp")
    titles = [column.title for column in page.support.table.source.columns]
    assert "F1" in titles and "Support" not in titles
    assert not page.support.plot.isVisible() and not page.side_tabs.isTabVisible(1)


def test_one_of_500_classes_is_found_by_name(window):
    numbers = [number for number in range(500) for _ in range(5)]
    texts = [f"topic{number} note{place}" for place, number in enumerate(numbers)]
    open_corpus(window, Corpus("many", texts, [(f"queue {number}",) for number in numbers]))
    train(window)
    panel = go_to(window, "Rules").support
    panel.search.setFocus()
    type_text("queue 437")
    press(Key.Key_Return)
    assert cells(panel.table, "Class") == ["queue 437"] and panel.table.current_class == "queue 437"


def test_the_plot_ends_where_only_the_experts_rules_are_left(window):
    page = open_rules(window, "paper")
    write_rule(page, "login*", page.support.table.current_class)
    wait_until(lambda: page.support.status.text() == "Drag the line")
    last = next(point.support for point in page.support.points if point.rules == 1)
    assert page.support.plot.line.bounds()[1] == math.log(last) and last < page.support.points[-1].support


@pytest.mark.parametrize("method", ["weighted", "paper"])
def test_the_open_explanation_follows_a_drag(window, method):
    page = open_rules(window, method)
    state, table = window.session.state, page.support.table
    window.session.explain(state.corpus.labels.index(state.classes[1:2]))
    go_to(window, "Rules")
    open_tab(page.lower_tabs, 2)
    assert page.explanation.text.text() == state.corpus.texts[window.session.open_document]
    before = cells(page.explanation.scores, "Score")
    QTest.mousePress(table.viewport(), LEFT, PLAIN, slider_point(table, 1, table.share(1)))
    QTest.mouseMove(table.viewport(), point := slider_point(table, 1, 0.99))
    assert cells(page.explanation.scores, "Score") != before
    QTest.mouseRelease(table.viewport(), LEFT, PLAIN, point)
