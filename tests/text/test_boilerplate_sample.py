"""A large sample is searched for boilerplate in two steps."""

import random

import pytest

from baca_gui.settings import Settings
from baca_gui.text.analyzer import Analyzer

FOOTER = "This message was checked for viruses before it left us"


@pytest.mark.parametrize(("every", "ignored"), [(25, True), (400, False)])
def test_a_line_is_ignored_only_if_enough_documents_have_it(every, ignored):
    chance = random.Random(0)
    words = ["".join(chance.choices("bdgklmnprstaeiou", k=7)) for _ in range(3000)]
    texts = [" ".join(chance.choices(words, k=40)) for _ in range(1600)]
    texts[::every] = [f"{text}\n{FOOTER}" for text in texts[::every]]
    analyzer = Analyzer.for_texts(texts, Settings())
    assert analyzer.ignored_lines == (analyzer.line_digests([FOOTER]) if ignored else frozenset())
    assert Analyzer.for_texts(texts[::-1], Settings()) == analyzer
