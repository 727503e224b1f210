import csv
import json
from pathlib import Path

import pytest

from baca_gui.cli import main

GROUPS = json.loads(Path(__file__).with_name("typed-rules.json").read_text("utf-8"))
CASES = [(group, rule, expected) for group in GROUPS for rule, expected in group["rules"].items()]


def table(folder, documents):
    path = folder / "documents.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(documents[0]))
        writer.writeheader()
        writer.writerows(documents)
    return str(path)


@pytest.mark.parametrize(("group", "rule", "expected"), CASES, ids=[rule for _, rule, _ in CASES])
def test_a_typed_rule_finds_what_it_says_or_is_refused(group, rule, expected, tmp_path, capsys):
    status = main(
        ["search", table(tmp_path, group["documents"]), rule, "--json", "--language", group["language"]]
    )
    out, error = capsys.readouterr()
    if expected is None:
        assert (status, out) == (2, "") and error.startswith("baca: ")
    else:
        assert (status, json.loads(out)["documents"]) == (0, expected)


def test_matches_are_listed_with_their_text(tmp_path, capsys):
    path = table(tmp_path, GROUPS[0]["documents"])
    columns = ["--text-column", "subject", "--text-column", "body"]
    assert main(["search", path, "subject: urgent OR body: locked", *columns]) == 0
    out, error = capsys.readouterr()
    assert out == "8\tUrgent Please send a refund\n13\tMy account is locked\n"
    assert "matches 2 of 19 documents" in error


@pytest.mark.parametrize("rule", ["zebra", '"a zebra"', "/zeb+ra/"])
def test_each_long_document_is_shown_from_just_before_its_match(rule, tmp_path, capsys):
    texts = [f"<p>{f'word{row} ' * (300 + row)}a zebra{' and more' * 40}</p>" for row in range(600)]
    texts[5] = "nothing here"
    assert main(["search", table(tmp_path, [{"text": text} for text in texts]), rule]) == 0
    lines = [line.split("\t") for line in capsys.readouterr().out.splitlines()]
    assert [int(number) for number, _ in lines] == [*range(1, 6), *range(7, 601)]
    assert all(38 <= shown.index("zebra") <= 43 for _, shown in lines)


def test_a_rule_on_the_text_column_sees_ignored_lines_in_a_file_and_in_its_project(tmp_path, capsys):
    footer = "This message is confidential and meant only for the person to whom it was addressed"
    documents = [
        {"text": f"{topic} number{row} arrived\n{footer}", "label": topic}
        for row, topic in enumerate(["parcel", "invoice"] * 30)
    ]
    path, project = table(tmp_path, documents), str(tmp_path / "p.baca")
    assert main(["train", path, "-o", project]) == 0
    for source in path, project:
        for rule, expected in ("confidential", 0), ("text: confidential", 60):
            capsys.readouterr()
            assert main(["search", source, rule, "--json"]) == 0
            assert len(json.loads(capsys.readouterr().out)["documents"]) == expected
