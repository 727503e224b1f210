import json

from baca_gui.corpus.corpus import Corpus
from baca_gui.corpus.report import ImportReport

FIRST = Corpus(
    "first", ["a b", "c d", "e f"], [("Billing",), ("Billing", "Post"), ()], {"ID": ["1", "2", "3"]}
)


def test_relabelling_leaves_the_original_alone():
    changed = FIRST.relabelled({2: ["Apps", "Apps"], 0: []})
    assert changed.labels == [(), ("Billing", "Post"), ("Apps",)]
    assert changed.classes == ("Apps", "Billing", "Post")
    assert FIRST.class_sizes == {"Billing": 2, "Post": 1}


def test_classes_are_renamed_merged_and_dropped():
    assert FIRST.with_classes_mapped({"Post": "Billing"}).labels == [("Billing",), ("Billing",), ()]
    assert FIRST.with_classes_mapped({"Billing": None, "Post": "Mail"}).labels == [(), ("Mail",), ()]


def test_a_second_file_takes_the_spelling_of_the_first():
    labels = [("billing",), ("post",), ("Apps",)]
    both = FIRST.extended(
        Corpus("second", ["g", "a b", "h"], labels, {"id": ["7", "8", "9"], "day": list("xyz")})
    )
    assert both.labels[3:] == [("Billing",), ("Post",), ("Apps",)]
    assert both.columns == {"ID": list("123789"), "day": ["", "", "", "x", "y", "z"]}
    assert both.report.merged == {"billing": "Billing", "post": "Post"}
    assert both.report.conflicting == [5]


def test_labels_are_respelled_as_known_classes():
    test = Corpus("test", ["a", "b", "c", "d"], [("BILLING",), ("ورزشي",), ("IŞIK",), ("new",)])
    assert test.respelled(["billing", "ورزشی", "ışık"]).labels == [
        ("billing",),
        ("ورزشی",),
        ("ışık",),
        ("new",),
    ]


def test_a_report_survives_json():
    report = ImportReport.of(["a", "a", ""], [("x",), ("y",), ()], [2, 3, 4], skipped={"a.png": "a picture"})
    assert ImportReport(**json.loads(json.dumps(report.to_json()))) == report
    assert report.sentences() == [
        "Read 3 documents.",
        "1 document has no label: row 4.",
        "1 document has no text: row 4.",
        "1 document has the same text as an earlier one: row 3.",
        "1 document has the same text as an earlier one but another label: row 3.",
        'Skipped "a.png": a picture.',
    ]
