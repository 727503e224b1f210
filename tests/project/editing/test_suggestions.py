import numpy as np
import pytest

from baca_gui.corpus.corpus import Corpus
from baca_gui.project import jobs
from baca_gui.project.editing import commands
from baca_gui.project.editing.suggestions import add_suggested, suggest_rules
from baca_gui.settings import SupportRange, Thresholds
from tests.evaluation.corpora import topics, trained
from tests.evaluation.test_experiments import with_held_back_labels_changed

SMALL = {
    "weighted": {"rules_per_class": 3},
    "paper": {"method": "paper", "max_words": 1, "paper_support": Thresholds(SupportRange(26, 26))},
}


def alternatives(rule):
    return set(rule.text.partition(" AND NOT ")[0].strip("()").split(" OR "))


def accepted(state, rules):
    for rule in rules:
        state = add_suggested(state, *rule[:3]).state
    return jobs.refit(state)


@pytest.mark.parametrize("multi_label", [False, True])
def test_they_help_on_new_documents_and_do_what_they_promise(multi_label):
    state = trained(topics(600, multi_label=multi_label), rules_per_class=3)
    rules = suggest_rules(state)
    assert accepted(state, rules).evaluation.scores.accuracy > state.evaluation.scores.accuracy + 0.1
    after, effect = accepted(state, rules[:1]), rules[0].effect
    assert {*effect.fixes} <= {*after.checked.since(state.checked).fixes} and len(effect.fixes)
    assert not any(
        alternatives(rules[0]) & alternatives(each) for each in suggest_rules(after, rules[0].label)
    )


def test_held_back_labels_have_no_say_and_bans_hold():
    state = trained(topics(600), rules_per_class=3)
    texts = [rule.text for rule in suggest_rules(state, "alpha")]
    assert texts == [rule.text for rule in suggest_rules(with_held_back_labels_changed(state), "alpha")] != []
    word = texts[0].split()[0].strip('("')
    rules = suggest_rules(commands.ban_words(state, [word]).state, "alpha")
    assert rules and not any(word in rule.text.replace("(", "").split() for rule in rules)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("method", SMALL)
def test_shuffled_labels_get_none(method, seed):
    assert suggest_rules(trained(topics(600, seed, shuffled=True), **SMALL[method])) == []


@pytest.mark.parametrize(
    ("hard", "expected"),
    [
        ({"credit card": "a", "card credit": "b"}, '"credit card"'),
        ({"transfer": "a", "transfer pending": "b", "pending": "b"}, "(apple OR transfer) AND NOT pending"),
    ],
)
def test_a_phrase_or_an_exception_is_found_where_words_fail(hard, expected):
    random = np.random.default_rng(0)
    kinds = [("apple", "a")] * 3 + [("berry", "b")] * 3 + [("cherry", "c")] * 6 + [("", "b"), *hard.items()]
    documents = [kinds[row % len(kinds)] for row in range(900)]
    texts = [
        " ".join([text, *(f"w{each}" for each in random.integers(500, size=4))]) for text, _ in documents
    ]
    corpus = Corpus("hard", texts, [(label,) for _, label in documents])
    assert suggest_rules(trained(corpus, rules_per_class=1, max_words=1), "a")[0].text == expected
