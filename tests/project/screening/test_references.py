import pytest

from baca_gui import read_corpus
from baca_gui.project.screening.references import are_references, citation, look_up

RECORDS = [
    ("Sleep in the old", "We did not study tea in patients of 65 years or more.", "10.5555/a12"),
    ("Tea in patients > or =65 years: a follow-up", "It helped.", "10.5555/A1"),
    ("Coffee", "It did not.", "10.5555/(b)2"),
]


@pytest.fixture
def corpus(tmp_path):
    records = (
        f"TY  - JOUR\nAU  - Writer{row}, A.\nAU  - Other, B.\nPY  - 200{row}\nTI  - {title}\nAB  - {text}\n"
        f"DO  - {doi}\nER  - \n"
        for row, (title, text, doi) in enumerate(RECORDS)
    )
    (tmp_path / "search.ris").write_text("".join(records), "utf-8")
    return read_corpus(tmp_path / "search.ris")


@pytest.mark.parametrize(
    ("typed", "rows"),
    [
        ("“Tea in Patients ≥65 Years — A Follow‐up.”", [1]),
        ("tea in patients", [1, 0]),
        ("writer2 (2002)", [2]),
        ("https://doi.org/10.5555/a1.", [1]),
        ("doi:10.5555/(b)2", [2]),
        ("10.5555/a", []),
        (" ?! ", []),
    ],
)
def test_a_paper_is_found_as_people_cite_it(corpus, typed, rows):
    assert look_up(corpus, typed) == rows


def test_labelled_documents_are_not_offered(corpus):
    assert look_up(corpus.relabelled({1: ["relevant"]}), "tea") == [0]


def test_a_reference_is_cited_by_what_it_has(corpus):
    assert are_references(corpus) and citation(corpus, 1) == ["Writer1, A. et al.", "2001", "10.5555/A1"]
