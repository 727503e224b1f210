"""The samples give the same rules however they were saved."""

import csv
from functools import cache

import pytest

from baca_gui import read_corpus
from baca_gui.corpus.labels import spelling_key
from baca_gui.corpus.samples import SAMPLES
from baca_gui.project import jobs
from baca_gui.project.saved_model import load_model_file
from tests.corpus.saved_files import save_csv

SUPPORT, NEWS = (sample.path for sample in SAMPLES[:2])
WAYS = {
    "semicolons, as Excel writes": {"delimiter": ";", "encoding": "utf-8-sig"},
    "tabs in UTF-16": {"delimiter": "\t", "encoding": "utf-16"},
    "pipes, all quoted": {"delimiter": "|", "quoting": csv.QUOTE_ALL, "lineterminator": "\n"},
    "old Mac line ends": {"lineterminator": "\r", "quoting": csv.QUOTE_ALL},
    "CRLF inside cells": {"cell": lambda cell: cell.replace("\n", "\r\n")},
    "capitals": {"cell": str.upper},
    "small letters": {"cell": str.lower},
}
# Windows-1256 lacks the Persian yeh and digits, so Windows writes the Arabic yeh and ASCII digits.
FOR_1256 = str.maketrans("ی۰۱۲۳۴۵۶۷۸۹", "ي0123456789")
CODE_PAGES = [
    pytest.param(SUPPORT, {"encoding": "cp1252"}, id="Windows-1252"),
    pytest.param(
        NEWS, {"encoding": "cp1256", "cell": lambda cell: cell.translate(FOR_1256)}, id="Windows-1256"
    ),
]


def weights(model):
    rules = model.rules
    classes = [spelling_key(rules.label(row)) for row in range(len(rules))]
    return dict(zip(zip(classes, rules.keys.tolist(), strict=True), rules.weight.tolist(), strict=True))


@cache
def as_shipped(path):
    return weights(jobs.finish(jobs.start(read_corpus(path))).state.model)


def resaved(source, target, cell=str, **how):
    with source.open(encoding="utf-8-sig", newline="") as file:
        return save_csv(target, [list(map(cell, row)) for row in csv.reader(file)], **how)


@pytest.mark.parametrize(
    ("sample", "how"),
    [
        *(
            pytest.param(path, WAYS[way], id=f"{path.stem}, {way}")
            for path in (SUPPORT, NEWS)
            for way in WAYS
        ),
        *CODE_PAGES,
    ],
)
def test_a_resaved_sample_gives_the_same_rules(baca, tmp_path, sample, how):
    baca("train", resaved(sample, tmp_path / "saved.csv", **how), "-o", tmp_path / "p.baca")
    assert weights(load_model_file(tmp_path / "p.baca").model) == pytest.approx(as_shipped(sample))
