import pytest

from baca_gui.corpus.reading import AmbiguousInput, ReadOptions, preview, read_corpus
from tests.corpus.saved_files import LABELS, NAMES, ROWS, TEXTS, rows_of, save_csv, save_xlsx

IDS = [f"T-{number}" for number in range(100, 106)]
DATES = ["2024-03-01"] * 3 + ["2024-03-02"] * 3
CHANNELS = ["email", "chat", "email", "email", "chat", "email"]
PEOPLE = ["Ana Müller", "Tom Reed", "José Pérez", "Li Wei", "Sam Hill", "Eva Novak"]
SUBJECTS = ["Double charge", "Where is it", "Odd fee", "Wet box", "New invoice", "Missing items"]
OTHER_TEXTS = [text.upper() for text in reversed(TEXTS)]


@pytest.fixture
def table(tmp_path):
    return lambda columns: save_csv(tmp_path / "a.csv", rows_of(columns))


def test_a_helpdesk_export(table):
    carried = {"Ticket ID": IDS, "Created": DATES, "Channel": CHANNELS, "Customer name": PEOPLE}
    carried |= {"Agent reply": OTHER_TEXTS, "predicted": NAMES[::-1], "reason": CHANNELS}
    corpus = read_corpus(table(carried | {"SUBJECT": SUBJECTS, "Body": TEXTS, "Assigned team": NAMES}))
    assert corpus.texts[1] == f"Where is it\n\n{TEXTS[1]}"
    assert (corpus.text_columns, corpus.labels, corpus.columns) == (("SUBJECT", "Body"), LABELS, carried)


@pytest.mark.parametrize(
    "text, label",
    [
        ("Nachricht", "Kategorie"),
        ("DESCRIPCIÓN", "CATEGORIA"),
        ("متن خبر", "موضوع"),
        ("内容", "类别"),
        ("messageText", "ticket_category"),
        ("Viesti", "Luokka"),
        ("What went wrong with your order?", "Coded as"),
        ("text", "subject"),
        ("Description", "Class Index"),
    ],
)
def test_headers_in_any_language(table, text, label):
    for extra in ({}, {"#": IDS, "Päivä": DATES, "Asiakas": PEOPLE}):
        corpus = read_corpus(table(extra | {label: NAMES, text: TEXTS}))
        assert (corpus.texts, corpus.labels) == (TEXTS, LABELS)


@pytest.mark.parametrize(
    "columns",
    [{"id": IDS}, {"id": IDS, "channel": CHANNELS}, {"predicted": NAMES}, {"label": [""] * 6, "x": CHANNELS}],
)
def test_no_other_column_stands_in_for_a_label(table, columns):
    corpus = read_corpus(table({"message": TEXTS} | columns))
    assert (corpus.texts, corpus.classes) == (TEXTS, ())


@pytest.mark.parametrize(
    "columns, option, candidates, choice",
    [
        ({"text": TEXTS, "queue": NAMES, "topic": CHANNELS}, "label_column", ("queue", "topic"), "Queue"),
        ({"text": TEXTS, "Tags": NAMES, "Group": CHANNELS}, "label_column", ("Tags", "Group"), "Tags"),
        (
            {"body": TEXTS, "comments": [t * 3 for t in OTHER_TEXTS], "y": NAMES},
            "text_columns",
            ("body", "comments"),
            "1",
        ),
        ({"text": TEXTS, "aa": NAMES, "bb": CHANNELS}, "label_column", ("aa", "bb"), "2"),
        ({"aa": TEXTS, "bb": OTHER_TEXTS, "label": NAMES}, "text_columns", ("aa", "bb"), "aa"),
    ],
)
def test_a_true_ambiguity_names_the_candidates(table, columns, option, candidates, choice):
    path = table(columns)
    with pytest.raises(AmbiguousInput, match=f'"{candidates[0]}" and "{candidates[1]}"') as raised:
        read_corpus(path)
    assert (raised.value.option, raised.value.candidates) == (option, candidates)
    assert [ambiguity.candidates for ambiguity in preview(path).ambiguities] == [candidates]
    for corpus in read_corpus(path, **{option: choice}), read_corpus(path, preview(path).options):
        assert (corpus.texts, corpus.labels) == (TEXTS, LABELS)


def test_the_columns_of_an_earlier_file_settle_an_ambiguity(table):
    path = table({"AA": OTHER_TEXTS, "BB": TEXTS, "topic": CHANNELS, "queue": NAMES})
    corpus = read_corpus(path, expected=ReadOptions(text_columns=("bb",), label_column="Queue"))
    assert (corpus.texts, corpus.labels) == (TEXTS, LABELS)


def test_a_missing_column_is_answered_with_those_that_exist(table):
    with pytest.raises(AmbiguousInput, match=r'no column "body".*"text" and "label".*--text-column\)'):
        read_corpus(table({"text": TEXTS, "label": NAMES}), text_columns=["body"])


def test_labels_can_be_declined(table):
    assert read_corpus(table({"text": TEXTS, "label": NAMES}), label_column="").columns == {"label": NAMES}


def test_an_id_is_called_out(table):
    with pytest.raises(AmbiguousInput, match="probably an id"):
        read_corpus(table({"text": TEXTS, "id": IDS}), label_column="id")
    with pytest.raises(AmbiguousInput, match="probably an id"):
        read_corpus(table({"text": TEXTS * 5, "label": range(30)}))
    assert "probably an id" in " ".join(read_corpus(table({"text": TEXTS, "label": PEOPLE})).report.notes)


@pytest.mark.parametrize("both", ["a;b", "a | b", "a, b", "['a', 'b']", '["a","b"]', "['a' 'b']"])
def test_several_labels_in_a_cell(table, both):
    corpus = read_corpus(table({"text": TEXTS, "tags": ["a", "b", both] * 2}))
    assert corpus.labels[:3] == [("a",), ("b",), ("a", "b")]


def test_a_comma_in_a_class_name_splits_nothing(table):
    names = ["Payday loan", "Payday loan, title loan, or personal loan", "Cards, prepaid"]
    path = table({"text": TEXTS, "label": names * 2})
    assert read_corpus(path).classes == tuple(sorted(names))
    assert "prepaid" in read_corpus(path, label_separator=",").classes


def test_the_report_gives_row_numbers_as_a_spreadsheet_does(tmp_path):
    rows = [["Export"], ROWS[0], ["two\nlines", "a"], [], ["", "a"], ["same", "A "], ["same", "b"], ["x", ""]]
    report = read_corpus(save_csv(tmp_path / "a.csv", rows)).report
    assert (report.read, report.empty, report.conflicting, report.unlabelled) == (5, [5], [7], [8])
    assert report.merged == {"A": "a"}
    assert report.notes == ["Left out what stands above the header: row 1.", "Left out 1 blank row."]


def test_a_preview_shows_the_resolved_options(tmp_path):
    seen = preview(save_csv(tmp_path / "a.csv", [["Export"], *ROWS], "cp1252", delimiter=";"))
    assert seen.options == ReadOptions(None, 2, ";", "cp1252", ("text",), "label", "")
    assert (seen.columns, seen.rows, seen.texts, seen.labels) == (("text", "label"), ROWS[1:], TEXTS, LABELS)
    seen = preview(save_xlsx(tmp_path / "a.xlsx", About=[["Hello"]], Data=ROWS))
    assert (seen.sheets, seen.options.sheet, seen.adjustable) == (
        ("About", "Data"),
        "Data",
        ("sheet", "header_row", "header_rows"),
    )


def test_a_preview_leaves_open_what_only_the_end_of_a_large_file_shows(tmp_path):
    rows = [ROWS[0], *[["word " * 1000, "a"]] * 2000, ["café crème", "a;b"]]
    path = save_csv(tmp_path / "a.csv", rows, "cp1252")
    options = preview(path).options
    assert (options.encoding, options.label_separator) == (None, None)
    corpus = read_corpus(path, options)
    assert (corpus.texts[-1], corpus.labels[-1]) == ("café crème", ("a", "b"))
