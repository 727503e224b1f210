"""What every method must do. This module is itself a fourth one, which one line registers."""

from dataclasses import replace

import numpy as np
import pytest

from baca_gui import BacaClassifier, read_corpus
from baca_gui.cli import main
from baca_gui.corpus.samples import SAMPLES
from baca_gui.errors import BacaError
from baca_gui.learning import training
from baca_gui.learning.method import TrainingResult
from baca_gui.project import jobs
from baca_gui.project.editing import rule_commands
from baca_gui.project.rule_check.checks import check_rules
from baca_gui.project.storage import load_project, save_project
from baca_gui.rules.matching import with_counts
from baca_gui.rules.model import Model
from baca_gui.rules.rule_set import RuleSet
from baca_gui.settings import METHODS, SETTINGS, Settings
from baca_gui.settings.methods import Method
from baca_gui.ui.shell.workspace import PAGES
from tests.project.projects import row_of
from tests.ui import driving
from tests.ui.conftest import desktop, new_window, window  # noqa: F401


class BestWords:
    """Each class's ten words with the highest smoothed confidence."""

    def __init__(self, inputs):
        examples = inputs.examples
        inside = examples.truth.T.astype(float) @ examples.index.matrix().sign()
        best = np.argsort(-inside / (inside.sum(axis=0) + 3) * inputs.allowed)[:, :10]
        labels = np.repeat(np.arange(len(best)), 10)
        rules = RuleSet.from_word_sets(examples.index, examples.classes, labels, best.reshape(-1, 1))
        self.rules = with_counts(rules, examples)

    def serves(self, settings):
        return True


def mine(inputs, progress):
    return BestWords(inputs)


def fit(candidates, inputs, progress):
    rules = candidates.rules.take(~candidates.rules.among(inputs.barred)).joined(inputs.kept)
    return TrainingResult(Model(rules, inputs.examples.index.analyzer, np.zeros(len(rules.classes)), None))


@pytest.fixture(params=[*METHODS, "tiny"])
def settings(request, monkeypatch):
    monkeypatch.setitem(METHODS, "tiny", Method("Best words", __name__))
    return Settings(method=request.param, word_repetition=1)


@pytest.fixture
def state(settings):
    return jobs.train(jobs.start(read_corpus(SAMPLES[0].path)), settings).state


def labels(state):
    return state.model.label_names(state.model.classify(state.dataset.index))


def test_it_learns_and_does_what_it_declares(state, settings):
    method, examples = settings.chosen_method, state.dataset.training
    assert state.evaluation.scores.accuracy > 2 / len(state.classes)
    assert set(method.settings) <= set(SETTINGS)
    assert state.model.counts_votes == (method.weights == "votes")
    assert state.mined.serves(examples, settings, state.edits)
    assert training.train(examples, settings).model.rules.ids.tolist() == state.model.rules.ids.tolist()
    if method.reads("rules_per_class"):
        sizes = dict(training.fit_sizes(state.mined, settings, state.edits, [2, 10]))
        assert len(sizes[2].rules) < len(sizes[10].rules)
    finding = settings.changed(positive=state.classes[0])
    if method.reads("positive"):
        assert len(jobs.train(state, finding).state.classes) == 2
    else:
        with pytest.raises(BacaError, match="cannot learn from one class"):
            jobs.train(state, finding)


def test_edits_outlast_training_and_saving(state, settings, tmp_path):
    gone = state.model.rules.ids[:1]
    state = rule_commands.delete_rules(state, gone).state
    state = jobs.refit(rule_commands.write_rule(state, "invoice AND NOT thanks", "Billing").state)
    state = jobs.finish(jobs.train(replace(state, mined=None), settings).state).state
    assert not state.model.rules.among(gone).any()
    assert row_of(state.model.rules, "invoice AND NOT thanks", "Billing") is not None
    assert isinstance(check_rules(state), list)
    save_project(state, tmp_path / "p.baca")
    loaded = load_project(tmp_path / "p.baca")
    assert loaded.settings == settings
    assert labels(loaded) == labels(state)


def test_every_page_shows_it(settings, window):  # noqa: F811
    driving.open_sample(window, word_repetition=1)
    driving.train(window, method=settings.method)
    named = settings.chosen_method.title in driving.visible_text(window.toolbar).splitlines()
    assert named == (settings.method != "weighted")
    for name in PAGES:
        assert driving.go_to(window, name).isVisible()
    assert not driving.messages


def test_the_command_line_and_the_estimator_agree(settings, tmp_path):
    corpus, model, out = read_corpus(SAMPLES[0].path), str(tmp_path / "p.baca"), tmp_path / "out.csv"
    flags = "--method", settings.method, "--word-repetition", "1"
    assert main(["train", str(SAMPLES[0].path), "-o", model, *flags]) == 0
    assert main(["predict", model, str(SAMPLES[0].path), "-o", str(out)]) == 0
    fitted = BacaClassifier(settings.method, word_repetition=1, fallback="")
    fitted.fit(corpus.texts, [each[0] for each in corpus.labels])
    assert [(each or ("",))[0] for each in labels(load_project(tmp_path / "p.baca"))] == list(
        fitted.predict(corpus.texts)
    )
