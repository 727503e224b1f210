from pathlib import Path

from baca_gui.corpus.reading import read_corpus
from baca_gui.ui.files.import_dialog import ask_import_options
from tests.ui.browsing import MARKUP, renders_no_markup, tick, typing, write_csv
from tests.ui.driving import (
    answer,
    button,
    cells,
    choose,
    click,
    open_sample,
    trigger,
    visible_text,
    wait_until_idle,
)

INPUTS = Path(__file__).parents[2] / "corpus" / "inputs"
TICKETS = [(f"my parcel number {n} has not come yet", "Delivery") for n in range(15)] + [
    (f"you charged my card {n} times this week", "Billing") for n in range(15)
]


def importing(window, *steps):
    """An answer that takes each step once the preview has come, and then presses Import."""

    def fill(dialog):
        for step in steps:
            wait_until_idle(window)
            step(dialog)
        wait_until_idle(window)
        click(dialog.import_button)

    return fill


def shown(dialog):
    return {name: choice.currentText() for name, choice in dialog.choices.items() if choice.isVisible()}


def unfold(dialog):
    assert set(shown(dialog)) <= {"sheet", "label_column"}
    click(button(dialog, "More options"))


def test_it_is_already_filled_in_rightly(window):
    for name, expected in [
        ("semicolons-cp1252.csv", {"separator": "Semicolon", "encoding": "Western (1252)"}),
        ("persian-cp1256.csv", {"encoding": "Arabic, Persian (1256)"}),
        ("no-header.tsv", {"separator": "Tab"}),
        ("second-sheet.xlsx", {}),
        ("title-and-blanks.csv", {}),
        ("multi-label.jsonl", {}),
    ]:
        seen = {}
        answer(importing(window, unfold, lambda dialog, seen=seen: seen.update(shown(dialog))))
        choice = ask_import_options(window, window.session, INPUTS / name)
        assert expected.items() <= seen.items() and ("sheet" in seen) == name.endswith("xlsx")
        assert read_corpus(INPUTS / name, choice.options) == read_corpus(INPUTS / name)


def test_an_ambiguous_file_asks_and_the_choices_reach_the_project(window, tmp_path):
    header = ["text", f"{MARKUP} note", "alpha", "beta"]
    rows = [
        [text, "<b>urgent</b>", f"{MARKUP}{n % 2}", f"{label}/new"] for n, (text, label) in enumerate(TICKETS)
    ]

    def look(dialog):
        assert "could be in the columns" in dialog.notice.label.text()
        assert "(--" not in visible_text(dialog)
        choose(dialog.choices["label_column"], "beta")

    def split_labels(dialog):
        assert not dialog.notice.isVisible()
        answer(typing("/"))
        choose(dialog.choices["label_separator"], "Other…")

    def clean(dialog):
        assert cells(dialog.table, "Label")[0] == "Delivery; new"
        assert dialog.language.currentText() == "English (detected)"
        tick(dialog.text_columns, header[1])
        choose(dialog.language, "German")
        dialog.cleaning["strip_html"].click()

    answer(importing(window, look, split_labels, clean))
    window.opener.open_path(write_csv(tmp_path / "R&D.csv", [header, *rows]))
    wait_until_idle(window)
    state = window.session.state
    assert state.corpus.texts[0] == TICKETS[0][0] + "\n\n<b>urgent</b>"
    assert state.corpus.labels[0] == ("Delivery", "new")
    assert state.analyzer.language == "de" and not state.analyzer.strip_html


def test_an_error_is_shown_in_place_until_it_is_mended(window, tmp_path):
    def spoil(dialog):
        dialog.header_row.setValue(99)

    def mend(dialog):
        assert "Row 99" in dialog.notice.label.text() and not dialog.import_button.isEnabled()
        dialog.header_row.setValue(1)

    def untick(dialog):
        tick(dialog.text_columns, "text")
        assert not dialog.import_button.isEnabled()
        tick(dialog.text_columns, "text")

    path = write_csv(tmp_path / "tickets.csv", [("text", "label"), *TICKETS])
    answer(importing(window, spoil, mend, untick))
    assert len(read_corpus(path, ask_import_options(window, window.session, path).options)) == len(TICKETS)


def test_what_only_the_whole_file_shows_is_explained(window, tmp_path):
    rows = [(text, f"{MARKUP} {n}", label) for n, (text, label) in enumerate(TICKETS)]
    path = write_csv(tmp_path / "tickets.csv", [("text", MARKUP, "label"), *rows])

    def mend(dialog):
        assert "probably an id" in dialog.notice.label.text() and renders_no_markup(dialog)
        assert dialog.cleaning["strip_quotes"].isChecked()
        choose(dialog.choices["label_column"], "label")

    def mistake(dialog):
        choose(dialog.choices["label_column"], MARKUP)
        dialog.cleaning["strip_quotes"].click()

    answer(path, importing(window, mistake), importing(window, mend))
    trigger(window, "Import with options…")
    wait_until_idle(window)
    assert (
        window.session.state.classes == ("Billing", "Delivery") and window.session.state.analyzer.strip_quotes
    )


def test_a_second_file_may_change_the_cleaning_in_the_same_step(window, tmp_path):
    open_sample(window)
    size = len(window.session.state.corpus)
    path = write_csv(tmp_path / "more.csv", [("text", "label"), *TICKETS])
    answer(path, importing(window, lambda dialog: dialog.cleaning["strip_html"].click()))
    trigger(window, "Add documents…")
    wait_until_idle(window)
    assert (
        len(window.session.state.corpus) == size + len(TICKETS)
        and not window.session.state.analyzer.strip_html
    )
    window.session.undo()
    assert window.session.state.settings.strip_html


def test_a_file_that_cannot_be_read_can_only_be_cancelled(window, tmp_path):
    def cancel(dialog):
        wait_until_idle(window)
        assert "is empty" in dialog.notice.label.text() and not dialog.import_button.isEnabled()
        click(button(dialog, "Cancel"))

    (tmp_path / "empty.csv").touch()
    answer(cancel)
    assert ask_import_options(window, window.session, tmp_path / "empty.csv") is None


def test_header_rows_verdicts_paths_and_label_groups_can_be_chosen(window):
    def imported(name, *steps):
        answer(importing(window, *steps))
        return read_corpus(INPUTS / name, ask_import_options(window, window.session, INPUTS / name).options)

    def picking(option, text):
        return lambda dialog: choose(dialog.choices[option], text)

    assert len(imported("qualtrics.csv", lambda dialog: dialog.header_rows.setValue(4))) == 17
    assert len(imported("prodigy-mixed.jsonl").report.unlabelled) == 3
    assert not imported("prodigy-mixed.jsonl", picking("verdict_column", "None")).report.unlabelled
    assert "Спорт" in imported("cp866-names.zip", picking("encoding", "Cyrillic, DOS (866)")).classes
    for name, plain, wanted in [
        ("one-hot.csv", "Urgent", "Billing + Delivery + Account + Urgent"),
        ("label-studio.json", "project", "annotations.result.topic.choices"),
    ]:
        corpus = imported(name, picking("label_column", plain), picking("label_column", wanted))
        assert corpus == read_corpus(INPUTS / name)
