from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from lxml import html

from baca_gui.corpus.corpus import Corpus
from baca_gui.corpus.origins import Origin
from baca_gui.errors import BacaError
from baca_gui.project import jobs, storage
from baca_gui.project.editing import rule_commands
from baca_gui.project.report import project_report, write_report
from baca_gui.project.themes import commands
from baca_gui.project.themes.grouping import themes_of
from baca_gui.rules.rule_set import Flag
from baca_gui.settings import Settings
from tests.project.projects import SETTINGS, support_desk

SUBJECTS = {"tennis": "Sport", "rugby": "Sport", "rowing": "Sport", "shares": "Money", "taxes": "Money"}


def news(each=35, seed=0):
    chance = np.random.default_rng(seed)
    subjects = [name for name in SUBJECTS for _ in range(each)]
    texts = [
        " ".join(f"{name}{letter}x" for letter in chance.choice(list("bcdfghjklmnp"), 5)) for name in subjects
    ]
    return Corpus("news", texts, [(SUBJECTS[name],) for name in subjects])


@pytest.fixture(scope="module")
def start():
    return jobs.train(jobs.start(news()), Settings(rules_per_class=0)).state


def theme_about(state, word):
    return next(
        each for each in themes_of(state, "Sport") if each.share and word in state.corpus.texts[each.rows[0]]
    )


def test_each_subject_becomes_a_theme(start):
    themes = [each for each in themes_of(start, "Sport") if each.share]
    assert sorted(each.name[:5] for each in themes) == ["rowin", "rugby", "tenni"]
    for theme in themes:
        assert theme.share == pytest.approx(1 / 3) and all(
            theme.name[:5] in text for text in theme.rules.texts()
        )
        assert all(theme.name[:5] in start.corpus.texts[row] for row in theme.rows)


def test_with_few_labels_the_themes_come_from_the_unlabelled_documents_too():
    corpus = news()
    corpus = replace(corpus, labels=[each if row % 12 == 0 else () for row, each in enumerate(corpus.labels)])
    state = jobs.train(jobs.start(corpus), Settings(rules_per_class=0)).state
    theme = theme_about(state, "rugby")
    assert len(theme.rows) > 20 and all("rugby" in corpus.texts[row] for row in theme.rows)
    assert commands.split_off(state, theme, "Rugby").state.corpus.class_sizes["Rugby"] == len(theme.rows)


@pytest.mark.parametrize("method", SETTINGS)
def test_every_rule_and_document_of_a_class_is_in_one_theme(method):
    state = rule_commands.write_rule(support_desk(method), "zebra", "Wildlife").state
    rules = state.model.rules
    for number, name in enumerate(state.classes):
        themes = themes_of(state, name)
        assert sorted(np.concatenate([each.rules.ids for each in themes])) == sorted(
            rules.ids[rules.labels == number]
        )
        assert sum(each.share for each in themes) == pytest.approx(0 if name == "Wildlife" else 1)


def test_names_and_definitions_outlive_new_documents_training_renaming_and_saving(start, tmp_path):
    state = commands.rename_theme(start, theme_about(start, "rugby"), " The  scrum ").state
    state = commands.set_definition(state, "Sport", "Games, not bets\n").state
    state = jobs.add_documents(state, news(60, 1)).state
    state = jobs.finish(jobs.train(state, state.settings.changed(rules_per_class=20)).state).state
    storage.save_project(jobs.map_classes(state, {"Sport": "Games"}).state, tmp_path / "a.baca")
    state = storage.load_project(tmp_path / "a.baca")
    (named,) = [each for each in themes_of(state, "Games") if each.named]
    assert named.name == "The scrum" and all("rugby" in state.corpus.texts[row] for row in named.rows)
    assert named.share > 0.1 and state.codebook.definitions == {"Games": "Games, not bets"}
    assert not any(each.named for each in themes_of(commands.rename_theme(state, named, "").state, "Games"))


def test_a_theme_that_is_switched_off_stays_listed_and_has_no_say(start):
    theme = theme_about(start, "rugby")
    state = jobs.refit(commands.switch_theme(start, theme, False).state)
    assert theme_about(state, "rugby").rules.has(Flag.OFF).all()
    assert state.model.classify_texts([state.corpus.texts[theme.rows[0]]]).reasons[0, 0] == -1


def test_splitting_off_gives_bulk_labels_that_are_never_scored_on(start):
    start = jobs.refit(rule_commands.write_rule(start, "rugbyb*", "Sport").state)
    theme = theme_about(start, "rugby")
    state = commands.split_off(start, theme, "Rugby").state
    assert state.model.label_names(state.model.classify_texts(["rugbybx rugbycx"])) == [("Rugby",)]
    assert (
        state.dataset.origins[theme.rows] == Origin.OVERWRITTEN
    ).all() and state.edits.shown.used_classes == ["Rugby"]
    assert not (state.dataset.examples.scorable[theme.rows].any() or state.evaluation.fair)
    with pytest.raises(BacaError, match="already in"):
        commands.split_off(start, theme, "sport")


def test_the_codebook_opens_on_the_rules_that_do_the_work_and_folds_the_whole_list(start, tmp_path):
    write_report(project_report(start), tmp_path / "a.html")
    root, model = html.parse(tmp_path / "a.html").getroot(), start.model
    predictions = model.classify_texts(start.corpus.texts)
    reasons = list(zip(model.label_names(predictions), model.reason_texts(predictions), strict=True))
    for name, table, lead in zip(
        start.classes, root.find_class("main"), root.find_class("lead"), strict=True
    ):
        first = Counter(reason.split("; ")[0] for labels, reason in reasons if labels == (name,))
        shown = {line[0].text_content().strip(): line[1].text for line in table.xpath(".//tbody/tr")}
        assert shown == {rule: f"{first[rule] / first.total():.1%}" for rule in shown}
        assert [first[rule] for rule in shown] == [count for _, count in first.most_common(10)]
        assert f"For {sum(map(first.get, shown)) / first.total():.1%} of them" in lead.text_content()
    folded = root.xpath("//details/following-sibling::div[1]/div[@class='rules']//tbody/tr")
    assert len(folded) == len(model.rules) and not root.xpath("//details//table")


def test_the_codebook_follows_the_overview_and_quotes_only_when_asked(start, tmp_path):
    state = commands.set_definition(start, "Sport", "<b>Games</b>").state
    state = commands.rename_theme(state, theme_about(state, "rugby"), "<i>Scrum").state
    write_report(project_report(state), tmp_path / "a.html")
    root = html.parse(tmp_path / "a.html").getroot()
    themes = [theme for name in state.classes for theme in themes_of(state, name)]
    assert [each.text_content() for each in root.xpath("//h4/bdi")] == [theme.name for theme in themes]
    assert (
        "<b>Games</b>" in root.text_content()
        and state.corpus.texts[themes[0].rows[0]] not in root.text_content()
    )
