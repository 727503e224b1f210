from baca_gui.settings import Settings
from baca_gui.ui.shell.settings_dialog import SettingsDialog
from tests.ui.driving import choose

SEARCH = {"negatives", "negative_support", "svm_rounds", "svm_cost", "paragraph_length", "positive_support"}
PAPER = {"word_repetition", "start", "floor"}


def test_only_settings_with_an_effect_show(window):
    dialog = SettingsDialog(window, Settings(), ["Legal"], "en", False)
    assert not dialog.editors["seed"].isVisibleTo(dialog) and dialog.editors["encoder"].isVisibleTo(dialog)
    dialog.advanced.click()

    def shown_after(name, text):
        choose(dialog.editors[name], text)
        return {name for name, editor in dialog.editors.items() if editor.isVisibleTo(dialog)}

    assert not shown_after("method", "Weighted rules") & {*SEARCH, *PAPER, "positive_word_rate"}
    assert shown_after("features", "Those in the TFP dictionary") & SEARCH == {
        "paragraph_length",
        "positive_support",
    }
    assert shown_after("positive", "Legal") & {*SEARCH, "positive_word_rate"} == SEARCH
    assert "positive_word_rate" in shown_after("negatives", "1-DNFC")
    choose(dialog.editors["features"], "Class words")
    assert shown_after("method", "BACA as published") & {*SEARCH, *PAPER, "rules_per_class"} == PAPER
    assert dialog.changes()["positive"] == ""
    dialog.editors["only_my_rules"].click()
    assert not shown_after("method", "Weighted rules") & {"rules_per_class", "max_words", "weighted", *SEARCH}
