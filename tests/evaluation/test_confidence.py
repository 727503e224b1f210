import json
import pickle
from copy import deepcopy
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from baca_gui import BacaClassifier, TfpClassifier, load_model, read_corpus
from baca_gui.cli import main
from baca_gui.corpus.corpus import Corpus
from baca_gui.corpus.reading import read_table
from baca_gui.corpus.samples import SAMPLES
from baca_gui.evaluation.reliability import Reliability, reliability
from baca_gui.project import jobs, storage
from baca_gui.project.editing import rule_commands
from baca_gui.project.report import project_report, write_report
from baca_gui.project.state import Due
from baca_gui.rules.explanation import explain
from baca_gui.serving.classifying import answers_for, classify_file
from baca_gui.settings import SupportRange, Thresholds
from tests.evaluation.corpora import CLASSES, topics, trained
from tests.project.projects import row_of
from tests.project.storage.make_fixtures import FOLDER

PAPER = {"paper_support": Thresholds(SupportRange(4, 3)), "document_repetition": 2, "stop_word_share": 1.0}


@cache
def muddled(size, seed=0, multi_label=False):
    """Documents so short that about one in four gets a wrong label."""
    corpus, chance = topics(size, seed, multi_label=multi_label), np.random.default_rng(seed)
    words = [sorted(set(text.split())) for text in corpus.texts]
    texts = [" ".join([*chance.choice(each, 7, replace=False)] * 2) for each in words]
    return replace(corpus, texts=texts)


def on_new_documents(model, multi_label=False):
    new = muddled(3000, 1, multi_label)
    answers = answers_for(model, new.texts)
    right = np.array([set(each.labels) == set(own) for each, own in zip(answers, new.labels, strict=True)])
    return np.array([each.confidence for each in answers], float), right


@pytest.mark.parametrize(
    ("method", "multi_label"), [("weighted", False), ("paper", False), ("tfp", False), ("weighted", True)]
)
def test_a_confidence_says_how_often_new_documents_are_right(method, multi_label):
    state = jobs.finish(trained(muddled(900, 0, multi_label), method=method, **PAPER)).state
    confidence, right = on_new_documents(state.calibrated, multi_label)
    assert right.mean() < 0.85 and Reliability.of(confidence, right).error < 0.06
    assert right[confidence > np.nanmedian(confidence)].mean() > right.mean() + 0.05


def test_a_project_that_was_saved_before_its_refit_gives_the_confidence_of_the_window(tmp_path):
    state = trained(muddled(900)).edited(Due.RULES)
    storage.save_project(state, tmp_path / "p.baca")
    assert load_model(tmp_path / "p.baca").model_.calibration == jobs.refit(state).calibrated.calibration


def test_the_confidence_follows_edits_and_is_saved(tmp_path):
    state = jobs.finish(trained(muddled(900))).state
    for word in ("shared1", "shared2", "shared3", "shared4"):
        state = rule_commands.write_rule(state, word, "alpha").state
        rule = state.model.rules.ids[row_of(state.model.rules, word, "alpha")]
        state = rule_commands.set_weight(state, [rule], 50.0).state
    state = jobs.refit(rule_commands.write_rule(state, "shared5 OR shared6", "beta", True).state)
    confidence, right = on_new_documents(state.calibrated)
    assert right.mean() < 0.65 and abs(np.nanmean(confidence) - right.mean()) < 0.07
    assert explain(state.calibrated, "shared5").confidence < 0.55
    storage.save_model(state, tmp_path / "m.baca")
    assert np.array_equal(on_new_documents(load_model(tmp_path / "m.baca").model_)[0], confidence, True)


def test_an_always_rule_that_was_never_tried_has_no_confidence():
    state = jobs.refit(rule_commands.write_rule(trained(muddled(300)), "zzz", "beta", True).state)
    explanation = explain(state.calibrated, "zzz")
    assert (explanation.label, explanation.confidence) == ("beta", None) and "%" not in explanation.summary


def test_a_withheld_document_has_none_but_its_leader_is_named():
    model = trained(muddled(300), min_margin=50.0).calibrated
    explanation = explain(model, "alpha1 alpha2 alpha3 alpha4")
    assert explanation.confidence is None and '"alpha" leads, with' in explanation.summary


def test_written_rules_have_a_confidence_only_where_labels_can_test_them():
    def with_rules(corpus):
        state = jobs.start(corpus).ready_for_rules()
        for name in CLASSES:
            state = rule_commands.write_rule(state, f"{name}*", name).state
        return jobs.refit(state).calibrated

    corpus = muddled(300)
    assert 0.3 < explain(with_rules(corpus), "beta1").confidence < 1
    unlabelled = explain(with_rules(Corpus("none", corpus.texts, [()] * len(corpus))), "beta1")
    assert (unlabelled.label, unlabelled.confidence, unlabelled.probabilities) == ("beta", None, {})


def test_a_small_corpus_is_calibrated_by_cross_validation():
    state = trained(muddled(90))
    assert not state.dataset.holds_back and state.calibrated.calibration.documents == 90


def test_a_model_file_of_format_1_leaves_the_column_blank(tmp_path):
    estimator = load_model(FOLDER / "version-1-model.baca")
    (tmp_path / "in.csv").write_text("text\nI was charged twice and want my money back\n")
    classify_file(estimator.model_, tmp_path / "in.csv", tmp_path / "out.csv")
    table = read_table(tmp_path / "out.csv")
    assert table.header[-1] == "confidence" and table.rows[0][1] and not table.rows[0][-1]
    assert not hasattr(estimator, "predict_proba")


def test_the_command_line_and_python_give_one_confidence(tmp_path, capsys):
    project, text = str(tmp_path / "p.baca"), "alpha1 alpha2 beta3"
    storage.save_project(jobs.finish(trained(muddled(300))).state, project)
    (tmp_path / "in.csv").write_text(f"text\n{text}\n")
    assert not main(["explain", project, "--text", text, "--json"])
    said = json.loads(capsys.readouterr().out)
    assert not main(["predict", project, str(tmp_path / "in.csv"), "-o", str(tmp_path / "out.csv")])
    assert float(read_corpus(tmp_path / "out.csv").columns["confidence"][0]) == said["confidence"]
    assert load_model(project).predict_proba([text]).max() == pytest.approx(said["confidence"], abs=1e-3)
    assert f"{said['confidence']:.0%}" in said["summary"] and "margin" not in said["summary"]


@pytest.mark.parametrize(
    "estimator",
    [BacaClassifier(), BacaClassifier("paper"), BacaClassifier(rules_per_class=5), TfpClassifier()],
    ids=repr,
)
def test_probabilities_add_up_and_agree_with_predict(estimator):
    corpus, texts = muddled(300), [*muddled(3000, 1).texts, "zzz", ""]
    estimator.fit(corpus.texts, [3 - CLASSES.index(own[0]) for own in corpus.labels])
    chances = pickle.loads(pickle.dumps(estimator)).predict_proba(texts)
    assert np.allclose(chances.sum(axis=1), 1) and chances.min() >= 0
    assert (estimator.classes_[chances.argmax(axis=1)] == estimator.predict(texts)).all()
    assert np.array_equal(chances, estimator.predict_proba(texts))


def test_the_probabilities_are_calibrated_and_a_pickle_holds_no_document():
    corpus, new = muddled(3000), muddled(3000, 1)
    estimator = BacaClassifier(language="none").fit(corpus.texts, corpus.labels)
    assert b"TextIndex" not in pickle.dumps(estimator)
    right = estimator.predict(new.texts) == [own[0] for own in new.labels]
    assert Reliability.of(estimator.predict_proba(new.texts).max(axis=1), right).error < 0.04


@pytest.mark.parametrize("method", ["weighted", "paper"])
def test_a_pickle_or_a_copy_holds_no_word_but_those_of_its_rules(method):
    corpus = read_corpus(SAMPLES[0].path)
    estimator = BacaClassifier(method).fit([f"{corpus.texts[0]} zqxsecret", *corpus.texts[1:]], corpus.labels)
    for kept in (deepcopy(estimator), estimator):
        rules = kept.model_.rules
        assert b"zqxsecret" not in pickle.dumps(kept) and rules.terms == rules.compacted().terms


def test_an_explanation_calibrates_only_for_its_confidence(monkeypatch):
    corpus = muddled(300)
    estimator = BacaClassifier().fit(corpus.texts, corpus.labels)
    with monkeypatch.context() as patch:
        patch.delattr("baca_gui.learning.training.train")
        explanation = estimator.explain(corpus.texts[0])
        assert explanation.label and explanation.ledger
    assert explanation.confidence == pytest.approx(estimator.predict_proba(corpus.texts[:1]).max(), abs=1e-3)


def test_with_several_labels_each_class_has_its_own_probability():
    corpus = muddled(300, 0, True)
    matrix = [[int(name in own) for name in CLASSES] for own in corpus.labels]
    estimator, texts = BacaClassifier().fit(corpus.texts, matrix), [*muddled(3000, 1, True).texts, "zzz"]
    assert np.array_equal(estimator.predict_proba(texts) > 0.5, estimator.predict(texts))


def test_a_search_among_unlabelled_documents_gives_no_probabilities():
    corpus = topics(120)
    estimator = TfpClassifier().fit(corpus.texts, [int(row % 6 == 0) for row in range(120)])
    assert not hasattr(estimator, "predict_proba")


def test_the_reliability_plot_is_not_fitted_on_its_own_points(tmp_path):
    state = trained(muddled(300))
    evaluation, model = state.evaluation, state.calibrated
    curve = reliability(evaluation, model)
    fitted = Reliability.of(model.confidence(evaluation.predictions), evaluation.right)
    assert curve.documents.sum() == fitted.documents.sum() and curve.error != fitted.error
    write_report(project_report(state, themed=False), tmp_path / "r.html")
    assert str(curve) in (tmp_path / "r.html").read_text("utf-8")
