import pickle
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from baca_gui.corpus.index import TextIndex
from baca_gui.errors import Cancelled
from baca_gui.progress import Progress
from baca_gui.settings import Settings
from baca_gui.text import batches
from baca_gui.text.analyzer import Analyzer
from tests.text.strategies import languages, texts

ENGLISH = Analyzer("en")
MANY = [f"Ticket {number} about refund{number % 7} and Refunds" for number in range(300)]


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(batches, "CHUNK_CHARACTERS", 200)


def assert_holds(index, documents):
    assert len(index) == len(documents)
    rows = zip(documents, pairwise(index.token_starts), pairwise(index.starts), strict=True)
    for text, tokens, entries in rows:
        words = index.analyzer.words(text)
        forms = index.tokens[slice(*tokens)]
        assert [index.forms[form] for form in forms] == [word.form for word in words]
        assert index.form_terms[forms].tolist() == [index.term_id(word.term) for word in words]
        counted = zip(index.term_ids[slice(*entries)], index.counts[slice(*entries)], strict=True)
        expected = Counter(word.term for word in words if not word.kind)
        assert sorted((index.terms[term], count) for term, count in counted) == sorted(expected.items())


@given(st.lists(texts, max_size=6), languages, st.booleans())
def test_the_index_holds_the_analyzers_words(documents, language, cleaning):
    settings = Settings(language=language, strip_html=cleaning, strip_quotes=cleaning)
    analyzer = Analyzer.for_texts(documents, settings, documents[:1] if cleaning else [])
    assert_holds(TextIndex.build(documents, analyzer), documents)


@given(st.lists(texts, max_size=6), languages)
def test_a_spelling_typed_in_gives_its_term(documents, language):
    index = TextIndex.build(documents, Analyzer(language))
    for number, term in enumerate(index.terms):
        spelling = index.spelling(number)
        assert [word.term for word in index.analyzer.typed_words(spelling)] == [term]
        assert spelling.split() == [spelling]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Refunds refunds refunded", "refunds"),
        ("Rates RATES rates rate rate", "rates"),
        ("NASA NASA nasa", "NASA"),
        ("runs run", "run"),
        ("کتاب ها", "کتاب\u200cها"),
    ],
)
def test_the_commonest_spelling_is_shown(text, shown):
    for order in (text, " ".join(reversed(text.split())) if text.isascii() else text):
        assert TextIndex.build([order], ENGLISH).spelling(0) == shown


@pytest.mark.usefixtures("small_chunks")
def test_chunks_and_threads_change_nothing(monkeypatch):
    built = []
    for threads in ("1", "4"):
        monkeypatch.setenv("BACA_THREADS", threads)
        built.append(TextIndex.build(MANY, ENGLISH))
    assert_holds(built[1], MANY)
    assert built[0].terms == built[1].terms
    assert np.array_equal(built[0].term_ids, built[1].term_ids)


@pytest.mark.usefixtures("small_chunks")
def test_cancelling_stops_every_thread(monkeypatch):
    monkeypatch.setenv("BACA_THREADS", "4")
    progress = Progress(lambda stage, fraction: fraction > 0.3 and progress.cancel())
    with pytest.raises(Cancelled):
        TextIndex.build(MANY, ENGLISH, progress)


def test_new_documents_build_on_the_training_words_and_leave_no_trace():
    analyzer = Analyzer.for_texts(MANY, Settings(language="en"))
    training = TextIndex.build(MANY, analyzer)
    documents = ["refunding zebras " * 50, "ticket"]
    new = TextIndex.build(documents, analyzer)
    assert_holds(new, documents)
    assert new.term_id("about") == training.term_id("about")
    assert new.spelling(new.term_id("refund")) == "refunding"
    assert {new.forms[form] for form in new.forms_with_prefix("refundi")} == {"refunding"}
    assert training.term_id("zebra") == TextIndex.build(MANY, analyzer).term_id("zebra") == -1
    assert b"icket" not in pickle.dumps(analyzer)


@pytest.mark.parametrize("rows", [[2, 0, 2], [], np.array([True, False, True])])
def test_take_keeps_the_ids(rows):
    documents = np.array(["cats and cats", "", "dogs and birds"], object)
    index = TextIndex.build(documents.tolist(), ENGLISH)
    part = index.take(rows)
    assert_holds(part, documents[rows])
    assert part.terms == index.terms


def test_frequencies_and_matrix():
    index = TextIndex.build(["cats and cats", "", "dogs and birds"], ENGLISH)
    columns = [index.term_id(term) for term in ("cat", "and", "dog")]
    assert index.document_frequency[columns].tolist() == [1, 2, 1]
    assert index.matrix().toarray()[:, columns].tolist() == [[2, 1, 0], [0, 0, 0], [0, 1, 1]]


def test_prefixes_match_forms_not_stems():
    index = TextIndex.build(["Cancelled cancer scan cancellation can"], ENGLISH)
    assert [index.forms[form] for form in index.forms_with_prefix("cancell")] == ["cancelled", "cancellation"]
    assert not len(index.forms_with_prefix("x"))


def test_counts_saturate():
    assert TextIndex.build(["a " * 70_000], ENGLISH).counts.tolist() == [65_535]
