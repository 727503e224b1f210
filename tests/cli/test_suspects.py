from baca_gui.corpus.reading import read_table
from baca_gui.corpus.writing import write_table
from tests.estimators.test_suspects import TEXTS, TRUTH, spoiled

LABELS, WRONG = spoiled(TRUTH)


def noisy(folder):
    write_table(
        folder / "in.csv", {"ticket id": [f"T{row}" for row in range(300)], "text": TEXTS, "queue": LABELS}
    )
    return folder / "in.csv"


def test_the_list_has_each_rows_own_id_and_the_evidence(baca, tmp_path):
    assert "About 30 of them" in baca("suspects", noisy(tmp_path), "-o", tmp_path / "out.csv")
    table = read_table(tmp_path / "out.csv")
    assert table.header == ["document", "label", "suggested", "score", "evidence", "ticket id", "text"]
    assert {row[5] for row in table.rows[:30]} == {f"T{row}" for row in WRONG}
    number, label, suggested, _, evidence, *_ = table.rows[0]
    assert (label, suggested) == (LABELS[int(number) - 1], TRUTH[int(number) - 1]) and suggested in evidence


def test_a_project_leaves_out_the_documents_that_score_it(baca, tmp_path):
    baca("train", noisy(tmp_path), "-o", tmp_path / "p.baca")
    baca("suspects", tmp_path / "p.baca", "-o", tmp_path / "out.xlsx")
    listed = {int(row[0]) - 1 for row in read_table(tmp_path / "out.xlsx").rows}
    assert 15 < len(listed & WRONG) < len(WRONG)


def test_only_an_untouched_list_is_overwritten(baca, refusal, tmp_path):
    command = "suspects", noisy(tmp_path), "-o", tmp_path / "out.csv"
    assert baca(*command) == baca(*command)
    table = read_table(tmp_path / "out.csv")
    table.rows[0][1] = table.rows[0][2]
    write_table(tmp_path / "out.csv", dict(zip(table.header, zip(*table.rows, strict=True), strict=True)))
    assert "--force" in refusal(*command) and baca(*command, "--force")
    assert "made from" in refusal("suspects", tmp_path / "in.csv", "-o", tmp_path / "in.csv", "--force")
