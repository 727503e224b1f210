import pickle
import random
import subprocess
import sys
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.metrics import accuracy_score
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MultiLabelBinarizer

from baca_gui import BacaClassifier, BacaError, TfpClassifier, load_model, read_corpus
from baca_gui.corpus.samples import SAMPLES
from baca_gui.project import jobs, storage
from baca_gui.settings import METHODS, SETTINGS

CORPUS = read_corpus(SAMPLES[0].path)
TEXTS, LABELS = CORPUS.texts, [labels[0] for labels in CORPUS.labels]
PARCEL, CHARGE = "The courier has not delivered my parcel", "I was charged twice, see the invoice and payment"


@pytest.fixture(params=["weighted", "paper", "tfp"])
def estimator(request):
    return BacaClassifier(request.param, word_repetition=1)


def test_every_setting_is_a_parameter():
    assert set(SETTINGS) <= set(BacaClassifier().get_params())
    for_tfp = set(filter(METHODS["tfp"].reads, SETTINGS))
    assert for_tfp - {"method", "only_my_rules"} <= set(TfpClassifier().get_params())


def test_it_learns_and_its_parts_agree(estimator):
    predicted = estimator.fit(TEXTS[:240], LABELS[:240]).predict(TEXTS[240:])
    assert estimator.score(TEXTS[240:], CORPUS.labels[240:]) == accuracy_score(LABELS[240:], predicted) > 0.5
    assert estimator.classes_.tolist() == sorted(set(LABELS))
    assert estimator.explain(PARCEL).label == "Delivery"
    assert estimator.classes_[estimator.decision_function([PARCEL]).argmax()] == "Delivery"
    assert list(estimator.rules_)[:5] == ["rule", "class", "weight", "support", "confidence"]
    assert estimator.predict([]).shape == (0,)


def test_row_order_refitting_cloning_and_pickling_change_nothing(estimator):
    first = clone(estimator).fit(TEXTS, LABELS)
    order = random.Random(1).sample(range(len(TEXTS)), len(TEXTS))
    estimator.fit(TEXTS[:150], LABELS[:150]).fit(
        [TEXTS[row] for row in order], [LABELS[row] for row in order]
    )
    again = pickle.loads(pickle.dumps(estimator))
    pd.testing.assert_frame_equal(first.rules_, again.rules_)
    assert np.array_equal(first.decision_function(TEXTS), again.decision_function(TEXTS))


def test_bad_input_is_refused_with_the_cause(estimator):
    with pytest.raises(NotFittedError):
        estimator.predict(["a"])
    for texts, labels, cause in [
        (["a", "b"], ["x", "x"], "second class"),
        ([], [], "No document"),
        ("a text", ["x"], "list of texts"),
        (["a", 3], ["x", "y"], "not text"),
        (["a", "b"], ["x"], "one each"),
        (["a", "b"], ["x", 1], "mix"),
    ]:
        with pytest.raises(BacaError, match=cause):
            estimator.fit(texts, labels)


def test_it_works_in_a_pipeline_and_a_grid_search():
    pipeline = make_pipeline(FunctionTransformer(lambda frame: frame["body"]), BacaClassifier())
    search = GridSearchCV(
        pipeline, {"bacaclassifier__rules_per_class": np.array([1, 50])}, cv=3, scoring="f1_macro"
    )
    assert search.fit(pd.DataFrame({"body": TEXTS}), pd.Series(LABELS)).best_index_ == 1
    assert cross_val_score(BacaClassifier(), TEXTS, CORPUS.labels, cv=3).min() > 0.5


def test_labels_keep_their_type_and_blank_ones_are_no_class():
    numbers = [{"Delivery": 10, "Billing": 2}.get(label) for label in LABELS]
    model = BacaClassifier(support={10: 3}).fit(pd.Series([*TEXTS, None]), [*numbers, None])
    assert model.classes_.tolist() == [2, 10]
    assert model.predict([PARCEL, CHARGE]).tolist() == [10, 2]
    assert np.sign(model.decision_function([PARCEL, CHARGE])).tolist() == [1, -1]


@pytest.mark.parametrize(
    ("chosen", "expected"), [({}, "Delivery"), ({"fallback": None}, None), ({"fallback": "?"}, "?")]
)
def test_no_matching_rule_gives_the_fallback(chosen, expected):
    model = BacaClassifier(**chosen).fit(TEXTS, LABELS)
    assert model.predict(["zzz", CHARGE]).tolist() == [expected, "Billing"]
    assert model.explain("zzz").label is None


def test_multi_label_answers_take_the_form_of_the_labels():
    texts = [*TEXTS, *(f"{one} {other}" for one, other in pairwise(TEXTS))]
    labels = [*CORPUS.labels, *({one, other} for one, other in pairwise(LABELS))]
    both = [f"{PARCEL}. {CHARGE}"]
    assert set(BacaClassifier().fit(texts, labels).predict(both)[0]) == {"Billing", "Delivery"}
    binarizer = MultiLabelBinarizer().fit(labels)
    model = BacaClassifier().fit(texts, binarizer.transform(labels))
    assert binarizer.inverse_transform(model.predict(both)) == [("Billing", "Delivery")]
    assert model.score(texts, binarizer.transform(labels)) > 0.7


def test_zero_means_unlabelled_to_the_tfp_classifier():
    delivery = np.array(LABELS) == "Delivery"
    known = delivery & (np.arange(len(TEXTS)) % 2 == 0)
    model = TfpClassifier().fit(TEXTS, known.astype(int))
    assert model.predict([PARCEL, CHARGE, "zzz"]).tolist() == [1, 0, 0]
    assert model.predict(TEXTS)[delivery & ~known].mean() > 0.5
    assert "parcel" in model.dictionary_ and model.decision_function([PARCEL])[0] > 0


def test_a_numbered_class_is_found_in_a_column_with_gaps():
    labels = pd.Series([CORPUS.classes.index(label) for label in LABELS]).mask(lambda each: each.index > 250)
    delivery = CORPUS.classes.index("Delivery")
    model = BacaClassifier(positive=delivery, support={delivery: 3}).fit(TEXTS, labels)
    assert model.predict([PARCEL])[0] == delivery


def test_other_classes_are_scored_as_the_opposite_of_the_class_to_find():
    model = BacaClassifier(positive="Billing").fit(TEXTS, LABELS)
    sides = [label if label == "Billing" else "not Billing" for label in LABELS]
    assert model.score(TEXTS, LABELS) == accuracy_score(sides, model.predict(TEXTS)) > 0.9


def test_a_matrix_of_labels_may_be_a_list_of_rows():
    matrix = MultiLabelBinarizer().fit_transform(CORPUS.labels)
    model = BacaClassifier().fit(TEXTS, matrix.tolist())
    assert model.predict([PARCEL]).tolist() == [[name == "Delivery" for name in CORPUS.classes]]


def test_a_saved_model_is_scored_against_the_numbers_that_its_file_had(tmp_path):
    numbers = list(map(CORPUS.classes.index, LABELS))
    corpus = replace(CORPUS, labels=[(str(number),) for number in numbers])
    storage.save_model(jobs.finish(jobs.start(corpus)).state, tmp_path / "m.baca")
    assert load_model(tmp_path / "m.baca").score(TEXTS, numbers) > 0.9


def test_the_python_interface_imports_no_qt():
    names = "BacaClassifier, TfpClassifier, mine_word_sets, read_corpus"
    script = f"import sys; from baca_gui import {names}; sys.exit('PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_spellings_of_a_label_are_one_class_as_in_a_file():
    typed = [label.lower() + " " if row % 5 == 0 else label for row, label in enumerate(LABELS)]
    model, clean = BacaClassifier().fit(TEXTS, typed), BacaClassifier().fit(TEXTS, LABELS)
    assert model.classes_.tolist() == clean.classes_.tolist()
    assert model.score(TEXTS, list(map(str.upper, LABELS))) == clean.score(TEXTS, LABELS)
    assert 'Merged "delivery " into the class "Delivery".' in model.notices_


def test_numpy_booleans_are_settings():
    names = [name for name, setting in SETTINGS.items() if type(setting.default) is bool]
    given = BacaClassifier(**dict.fromkeys(names, np.False_)).fit(TEXTS, LABELS)
    assert given.rules_.equals(BacaClassifier(**dict.fromkeys(names, False)).fit(TEXTS, LABELS).rules_)
