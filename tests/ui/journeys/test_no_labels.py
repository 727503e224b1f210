"""An analyst codes a council's messages, from a file without labels to a codebook and class shares."""

import re

import numpy as np
from lxml import html

from baca_gui.project import storage
from tests.ui.browsing import read_csv
from tests.ui.driving import (
    RESIDENTS,
    answer,
    button,
    cells,
    click,
    go_to,
    trigger,
    visible_text,
    wait_until_idle,
)
from tests.ui.labelling import Key, label_by, press
from tests.ui.residents import TRUTH, name_for


def right_on_the_unlabelled(state):
    guesses = state.model.label_names(state.model.classify(state.dataset.index))
    rows = [row for row, labels in enumerate(state.corpus.labels) if not labels]
    return np.mean([guesses[row] == (TRUTH[row],) for row in rows])


def export_the_shares(window, path):
    click(button(go_to(window, "Label"), "See the class shares"))
    wait_until_idle(window)
    answer(path)
    click(button(window, "Export shares…"))
    wait_until_idle(window)
    rows = read_csv(path)
    assert {row["Class"] for row in rows if row["Share"]} == set(TRUTH)
    for row in (row for row in rows if row["Share"]):
        true = list(TRUTH).count(row["Class"]) / len(TRUTH)
        assert float(row["Low"]) <= true <= float(row["High"]) and abs(float(row["Share"]) - true) < 0.05


def export_the_codebook(window, path):
    answer(lambda dialog: click(button(dialog, "Save as…")), path)
    click(button(go_to(window, "Label"), "Export a codebook…"))
    wait_until_idle(window)
    assert window.workspace.current_name == "Label"
    page = html.parse(path).getroot()
    assert {each.text_content() for each in page.find_class("class")} == set(TRUTH)
    assert len(page.xpath("//div[@class='rules']//tbody/tr")) == len(window.session.state.model.rules)


def test_from_no_labels_to_a_codebook_and_shares(window, tmp_path):
    click(button(window, RESIDENTS.title))
    wait_until_idle(window)
    assert window.workspace.current_name == "Label"
    page, session = window.workspace.page("Label"), window.session

    for words in cells(page.themes.table, "Words"):
        press(window, name_for(words))
        press(window, Key.Key_Return)
    assert set(session.state.classes) == set(TRUTH)
    click(button(page, "Train and start labelling"))
    wait_until_idle(window)
    assert not session.state.corpus.classes and right_on_the_unlabelled(session.state) > 0.8

    mode = page.labelling
    offers = label_by(window, mode, TRUTH, 30)
    wait_until_idle(window)
    assert mode.accuracy.figure.text() == "No accuracy yet"
    offers += label_by(window, mode, TRUTH, 30)
    wait_until_idle(window)
    state = session.state
    assert len({offer.row for offer in offers}) == 60 == sum(map(bool, state.corpus.labels))
    assert set(state.evaluation.rows.tolist()) == {offer.row for offer in offers if offer.check}
    low, high = map(int, re.findall(r"\d+", mode.accuracy.detail.text())[:2])
    assert low < 100 * right_on_the_unlabelled(state) < high
    ((width, later),) = re.findall(r"(\d+) points wide; 100 more .* about (\d+)", mode.accuracy.detail.text())
    assert abs(int(width) - (high - low)) <= 1 and 0.2 < int(later) / int(width) < 0.6
    points = mode.accuracy.curve.value.points
    assert [point.labels for point in points] == [0, 10, 20, 30] and mode.accuracy.plot.isVisible()
    assert points[-1].accuracy == state.evaluation.scores.accuracy
    assert [offer.check for offer in label_by(window, mode, TRUTH, 4)] == [False, False, False, True]

    wait_until_idle(window)
    assert "100 more random labels would narrow" in visible_text(go_to(window, "Evaluate"))
    export_the_shares(window, tmp_path / "shares.csv")
    export_the_codebook(window, tmp_path / "codebook.html")

    answer(tmp_path / "council.baca")
    trigger(window, "Save")
    wait_until_idle(window)
    assert storage.load_project(tmp_path / "council.baca").corpus.labels == session.state.corpus.labels
    assert go_to(window, "Rules") and session.state.model.rules.unlabelled.any()
