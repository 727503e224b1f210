from baca_gui.corpus.reading import read_table
from baca_gui.corpus.writing import write_table
from tests.estimators.test_screening import TEXTS, TOPICS


def test_next_offers_the_likeliest_of_one_class_from_a_file_or_a_project(baca, tmp_path):
    write_table(tmp_path / "in.csv", {"text": TEXTS, "label": ["sport", *[""] * 199]})
    reading = "--label-column", "label", "--positive", "sport"
    baca("train", tmp_path / "in.csv", *reading, "-o", tmp_path / "p.baca")
    for source in ([tmp_path / "in.csv", *reading], [tmp_path / "p.baca"]):
        baca("next", *source, "-n", 10, "-o", tmp_path / "next.csv")
        assert [TOPICS[int(row[0]) - 1] for row in read_table(tmp_path / "next.csv").rows] == ["sport"] * 10
