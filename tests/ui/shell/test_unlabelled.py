"""Training with unlabelled documents, and choosing an encoder."""

from baca_gui.project import unlabelled
from baca_gui.settings.unlabelled import SUGGESTED_ENCODER
from baca_gui.ui.pages.rules.rule_table import RuleTable
from baca_gui.ui.shell.encoder_choice import BY_FOLDER
from baca_gui.ui.shell.workspace import PAGES
from tests.learning.unlabelled.corpora import SEEDS, accuracy, corpus
from tests.ui.driving import (
    answer,
    button,
    cells,
    choose,
    click,
    go_to,
    messages,
    open_corpus,
    visible_text,
    wait_until_idle,
)


def press(window, name):
    click(button(window.toolbar, name))
    wait_until_idle(window)


def test_train_works_from_seed_words_and_every_page_opens(window):
    open_corpus(window, corpus(0))
    window.session.apply(unlabelled.set_seeds, SEEDS)
    press(window, "Train")
    assert accuracy(window.session.state.model) > 0.97
    assert "Trained on 240 unlabelled documents" in visible_text(window)
    table = go_to(window, "Rules").findChild(RuleTable)
    assert set(cells(table, "Labelled")) == {"0"} and not any("%" in cell for cell in cells(table, "Conf."))
    for name in PAGES:
        go_to(window, name)
    assert not messages and set(window.session.state.corpus.labels) == {()}


def choosing(text):
    def fill(dialog):
        choose(dialog.editors["encoder"], text)
        dialog.accept()

    return fill


def test_settings_ask_before_an_encoder_is_downloaded(window, hub):
    open_corpus(window, corpus(9))
    press(window, "Train")
    for reply, chosen in (("Cancel", ""), ("Download", SUGGESTED_ENCODER)):
        assert not hub.downloaded
        answer(choosing("MiniLM, for English (24 MB)"), reply)
        press(window, "Settings")
        assert "12 MB" in messages[-1] and window.session.state.settings.encoder == chosen
    assert hub.downloaded and accuracy(window.session.state.model) > 0.97


def test_settings_take_an_encoders_folder(window, hub, encoder):
    open_corpus(window, corpus(9))
    answer(choosing(BY_FOLDER), encoder)
    press(window, "Settings")
    assert window.session.state.settings.encoder == str(encoder) and not hub.asked
