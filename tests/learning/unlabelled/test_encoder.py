import shutil
import sys

import numpy as np
import pytest

from baca_gui import BacaClassifier, BacaError, load_model, next_to_label
from baca_gui.errors import Cancelled
from baca_gui.learning.unlabelled import encoder as encoding
from baca_gui.progress import Progress
from baca_gui.project import jobs, storage, unlabelled
from baca_gui.settings import Settings
from baca_gui.settings.unlabelled import SUGGESTED_ENCODER
from tests.learning.unlabelled.corpora import WORDS, accuracy, corpus, documents, first

# With one word of its class in a document, only their meaning joins those words.
TEXTS, LABELS = documents(own=1)


def test_an_encoder_teaches_what_the_words_cannot_and_orders_the_queue(encoder):
    y = first(LABELS, 9)
    assert accuracy(BacaClassifier().fit(TEXTS, y), own=1) < 0.7
    assert accuracy(BacaClassifier(encoder=encoder).fit(TEXTS, y), own=1) > 0.85
    assert {LABELS[row] for row in next_to_label(TEXTS, None, 3, encoder=encoder)} == set(WORDS)


def test_it_suggests_words_of_like_meaning(encoder):
    state = jobs.start(corpus(0), Settings(encoder=str(encoder)))
    assert set(unlabelled.similar(state, ["bread", "soup"], 10)) < set(WORDS["food"]) - {"bread", "soup"}


def test_a_saved_model_or_project_needs_neither_it_nor_the_extra(encoder, tmp_path, monkeypatch):
    state = jobs.finish(jobs.start(corpus(9), Settings(encoder=str(encoder), language="en"))).state
    storage.save_model(state, tmp_path / "model.baca")
    storage.save_project(state, tmp_path / "project.baca")
    shutil.rmtree(encoder)
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    for name in ("model.baca", "project.baca"):
        assert accuracy(load_model(tmp_path / name)) > 0.95
    state = storage.load_project(tmp_path / "project.baca")
    assert "not on this computer" in jobs.train(state, state.settings).state.notices[0]
    with pytest.raises(BacaError, match=r"pip install .*\[meaning\]"):
        BacaClassifier(encoder=SUGGESTED_ENCODER).fit(TEXTS, first(LABELS, 9))


def test_only_a_name_that_the_user_gives_is_downloaded_and_only_once(hub):
    state = jobs.start(corpus(9), Settings(encoder="someone/else"))
    unlabelled.next_rows(jobs.train(state, state.settings).state, 5)
    BacaClassifier().fit(TEXTS, first(LABELS, 9))
    assert not hub.asked and not hub.downloaded
    for language, warned in (("en", False), ("de", True)):
        model = BacaClassifier(encoder=SUGGESTED_ENCODER, language=language).fit(TEXTS, first(LABELS, 9))
        assert any("is for English" in notice for notice in model.notices_) == warned
    assert len(hub.asked) == 1 and [file for _, file in hub.downloaded] == ["tokenizer.json", "model.onnx"]


def test_vectors_are_kept_privately_even_after_cancel(encoder, tmp_path, monkeypatch):
    progress = Progress(lambda _, fraction: fraction > 0.5 and progress.cancel())
    with pytest.raises(Cancelled):
        encoding.encode(str(encoder), TEXTS, progress)
    encoded, vector = [], encoding._Encoder.vector
    monkeypatch.setattr(encoding._Encoder, "vector", lambda *given: encoded.append(1) or vector(*given))
    vectors = encoding.encode(str(encoder), TEXTS)
    assert np.array_equal(encoding.encode(str(encoder), TEXTS), vectors) and 0 < len(encoded) < len(TEXTS) / 2
    (store,) = (tmp_path / "cache" / "vectors").iterdir()
    assert sys.platform == "win32" or not store.parent.stat().st_mode & 0o077
    store.write_bytes(b"damaged" * 999)
    assert np.array_equal(encoding.encode(str(encoder), TEXTS), vectors)


def test_what_is_no_encoder_is_refused(encoder, tmp_path):
    (encoder / "model.onnx").write_bytes(b"not a network")
    for name, message in ((encoder, "damaged"), (tmp_path, "holds no encoder"), (tmp_path / "no", "neither")):
        with pytest.raises(BacaError, match=message):
            BacaClassifier(encoder=name).fit(TEXTS, first(LABELS, 9))
