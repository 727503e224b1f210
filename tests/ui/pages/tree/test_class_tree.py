import pytest
from PySide6.QtCore import QPoint

from baca_gui.corpus.corpus import Corpus
from baca_gui.project.editing.rule_commands import write_rule
from baca_gui.ui.core.session import ProposeRule
from baca_gui.ui.pages.tree.results import band_colour
from tests.ui.driving import button, click, go_to, open_corpus, train, visible_text, wait_until_idle
from tests.ui.pages.tree.driving import click_box, drawn, paragraphs


@pytest.fixture
def page(window):
    kinds = {
        ("bank bank bank rates them 2004 £5m thousand percent", "Money"): 150,
        ("goal mortgage", "Money"): 30,
        ("goal keeper", "Sport"): 170,
        ("keeper", "Sport"): 10,
    }
    documents = [each for each, count in kinds.items() for _ in range(count)]
    texts = [f"{text} u{row}x v{row}x w{row}x" for row, (text, _) in enumerate(documents)]
    open_corpus(window, Corpus("news", texts, [(label,) for _, label in documents]), language="en")
    return go_to(window, "Tree")


def rows_with(page, word):
    state = page.session.state
    return [row for row in state.dataset.training_rows.tolist() if word in state.corpus.texts[row]]


def test_it_opens_on_the_whole_class_counting_documents_without_numerals(page):
    banks, mortgages = (len(rows_with(page, word)) for word in ("bank", "mortgage"))
    assert len(page.pane.drawing.tree.rows) == banks + mortgages > 100
    assert sorted(drawn(page)) == [("bank", banks), ("mortgage", mortgages), ("rates", banks)]
    assert "Press Train" in visible_text(page) and "Construction" not in visible_text(page)
    paragraphs(page.window())
    wait_until_idle(page)
    tree = page.pane.drawing.tree
    assert len(tree.rows) == 50 and tree.count.max() > 100 and "Construction" in visible_text(page)


def test_branches_show_how_the_rules_do_and_their_mistakes_give_a_rule(window, page, requests):
    train(window)
    window.session.apply(write_rule, "goal", "Sport", True)
    wait_until_idle(window)
    drawing, mortgages = page.pane.drawing, rows_with(page, "mortgage")
    accuracy = {word: drawing.accuracy[box] for (word, _), box in drawn(page).items()}
    assert accuracy == {"bank": 1, "rates": 1, "mortgage": 0} and "Labelled right" in visible_text(page)
    picture = page.pane.canvas.grab().toImage()
    for (word, _), box in drawn(page).items():
        ground = picture.pixelColor(page.pane.canvas.place_of(box).toPoint() + QPoint(0, -8))
        assert abs(ground.hue() - band_colour(accuracy[word]).hue()) < 10
    click_box(page, drawn(page)["mortgage", len(mortgages)])
    assert f"0 of {len(mortgages)} documents right" in visible_text(page)

    click(button(page, "Mistakes"))
    wait_until_idle(window)
    assert sorted(page.pane.drawing.tree.rows) == mortgages
    click_box(page, drawn(page)["mortgage", len(mortgages)])
    click(button(page, "Make a rule…"))
    assert requests[-1] == ProposeRule("mortgage", "Money")
    go_to(window, "Tree")
    click(button(page, "Wrongly given"))
    wait_until_idle(window)
    assert "No such mistakes" in visible_text(page)


def test_mistakes_need_a_model(page):
    click(button(page, "Mistakes"))
    assert page.pane.drawing is None and "Press Train" in visible_text(page)
