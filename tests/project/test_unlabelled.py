"""A project that starts with few labels, or none."""

from dataclasses import replace

import numpy as np
import pytest

from baca_gui.corpus.origins import Origin
from baca_gui.corpus.splits import Part, SplitPlan
from baca_gui.project import jobs, storage, unlabelled
from baca_gui.project.editing import commands, rule_commands
from baca_gui.project.report import project_report, write_report
from baca_gui.project.rule_check.checks import check_rules
from tests.learning.unlabelled.corpora import SEEDS, WORDS, accuracy, corpus, documents

TRUTH = np.array(documents()[1])


def trained(state):
    return jobs.train(state, state.settings).state


@pytest.fixture(scope="module")
def seeded():
    return trained(unlabelled.set_seeds(jobs.start(corpus(0)), SEEDS).state)


def test_themes_have_words_shares_and_typical_documents_and_their_words_seed_classes():
    state = jobs.start(corpus(0))
    themes = unlabelled.themes(state, 3)
    names = [TRUTH[theme.typical[0]] for theme in themes]
    assert sorted(names) == sorted(WORDS) and len(unlabelled.themes(state)) > 3
    for name, theme in zip(names, themes, strict=True):
        assert set(theme.words) < set(WORDS[name]) and theme.name.startswith(theme.words[0])
        assert theme.share == pytest.approx(1 / 3) and set(TRUTH[theme.rows]) == {name}
    state = unlabelled.set_seeds(state, {name: t.words for name, t in zip(names, themes, strict=True)}).state
    assert accuracy(trained(state).model) > 0.97


def test_guesses_are_neither_stored_nor_scored_on(seeded, tmp_path):
    assert accuracy(seeded.model) > 0.97 and not seeded.evaluation.fair and not len(seeded.evaluation.rows)
    storage.save_project(seeded, tmp_path / "p.baca")
    opened = storage.load_project(tmp_path / "p.baca")
    assert set(opened.corpus.labels) == {()} and unlabelled.seeds_of(opened) == SEEDS
    assert not opened.model.rules.fires_on.any() and opened.model.rules.support.all()
    assert unlabelled.learnt_from(opened) == "240 unlabelled documents"
    write_report(project_report(opened), tmp_path / "report.html")
    assert "240 unlabelled and learnt from" in (tmp_path / "report.html").read_text("utf-8")
    assert not check_rules(opened) or all(each.kind.name == "SUBSUMED" for each in check_rules(opened))


def test_an_edit_or_a_label_keeps_the_rules_and_recounts_them(seeded):
    row = next(row for row, text in enumerate(seeded.corpus.texts) if "bread" in text)
    state = jobs.refit(commands.relabel(seeded, {row: ["food"]}, Origin.QUEUE).state)
    state = jobs.refit(rule_commands.write_rule(state, "lemon OR garlic", "food").state)
    rules = state.model.rules
    assert seeded.model.rules.among(rules.ids).all() and accuracy(state.model) > 0.97
    assert rules.fires_on[rules.texts().index("bread")] == 1
    holding = sum("lemon" in text or "garlic" in text for text in state.corpus.texts)
    assert rules.support[rules.texts().index("lemon OR garlic")] == holding


def test_a_written_rule_seeds_a_class_and_seeds_can_be_changed():
    state = trained(unlabelled.set_seeds(jobs.start(corpus(0)), {"food": ["bread"], "sport": ["goal"]}).state)
    state = rule_commands.write_rule(state, "flight OR hotel", "travel").state
    state = trained(unlabelled.set_seeds(state, {"FOOD": ["soup", ""]}).state)
    assert unlabelled.seeds_of(state) == {"food": ["soup"], "sport": ["goal"], "travel": ["flight OR hotel"]}
    assert accuracy(state.model) > 0.97 and "bread" in state.model.rules.texts()


def test_the_labels_of_held_back_and_test_documents_never_reach_the_teacher():
    state = jobs.start(corpus(200, size=600))
    state = trained(jobs.change_split(state, state.dataset.split.replanned(SplitPlan(test_share=0.2))).state)
    dataset = state.dataset
    unseen = np.r_[dataset.held_back_rows, dataset.test_rows]
    assert len(dataset.held_back_rows) and len(dataset.test_rows) and state.model.rules.unlabelled.any()
    wrong = state.corpus.relabelled(dict.fromkeys(unseen.tolist(), ("sport",)))
    other = trained(replace(state, dataset=replace(dataset, corpus=wrong), mined=None))
    for column in ("ids", "weight", "confidence"):
        assert np.array_equal(getattr(other.model.rules, column), getattr(state.model.rules, column))
    assert np.array_equal(state.evaluation.rows, dataset.held_back_rows)
    offered = unlabelled.next_rows(state, 600)
    assert np.array_equal(offered, unlabelled.next_rows(other, 600))
    assert Part.TEST not in dataset.split.parts[np.r_[offered, dataset.pool_rows]]


def test_cross_validation_scores_only_given_labels_and_learns_from_the_pool_too():
    state = trained(jobs.start(corpus(27)))
    assert state.evaluation.fair and state.evaluation.rows.tolist() == list(range(27))
    assert state.evaluation.scores.accuracy == 1


def test_the_queue_leaves_out_labelled_and_skipped_rows(seeded):
    first, second, third = unlabelled.next_rows(seeded, 3).tolist()
    state = commands.relabel(seeded, {first: [TRUTH[first]]}, Origin.QUEUE).state
    offered = unlabelled.next_rows(state, 500, skipped=[second]).tolist()
    assert third in offered and not {first, second} & {*offered}
