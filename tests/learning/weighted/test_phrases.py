"""Phrases, shapes, negation and function words in mined rules."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from baca_gui.corpus.examples import Examples
from baca_gui.corpus.index import TextIndex
from baca_gui.learning import weighted
from baca_gui.rules.edits import Ban, Edits
from baca_gui.rules.matching import with_counts
from baca_gui.rules.rule_set import Flag, RuleSet
from baca_gui.rules.syntax import parse
from baca_gui.text.analyzer import Analyzer
from baca_gui.text.languages import LANGUAGES, function_words, negations
from tests.learning.weighted.corpora import described, inputs_of, learn, predicted


def examples_in(rows, language="en"):
    index = TextIndex.build([text for text, _ in rows], Analyzer(language, strip_private=True))
    return Examples.of(index, [(label,) for _, label in rows])


def texts_of(model, label):
    rules = model.rules
    return rules.take((rules.labels == rules.classes.index(label)) & (rules.weight > 0)).texts()


def typed_again(rules, analyzer):
    trees = [parse(text, analyzer) for text in rules.texts()]
    return RuleSet.from_expressions(rules.classes, rules.labels, trees)


# Both classes have the same words, and only their order differs.
ORDERED = examples_in(
    [("parcel not received, receiving the bill", "late"), ("parcel received, not receiving the bill", "bill")]
    * 20
)


def test_a_phrase_is_spelled_as_it_stands_and_is_the_rule_that_one_would_type():
    model = learn(ORDERED).model
    assert '"parcel not"' in texts_of(model, "late")
    assert '"parcel received"' in texts_of(model, "bill")
    assert typed_again(model.rules, model.analyzer).ids.tolist() == model.rules.ids.tolist()
    assert predicted(model, ["Parcels received"]) == [("bill",)]


def test_a_phrase_that_says_no_more_than_its_word_is_not_mined():
    model = learn(examples_in([("the refund", "money"), ("the parcel", "post")] * 20)).model
    assert model.rules.texts() == ["refund", "parcel"]


def test_one_word_a_rule_means_no_phrases():
    assert not learn(ORDERED, max_words=1).model.rules.voting.any()


@pytest.mark.parametrize(
    "edits",
    [Edits(bans=(Ban("parcel"),)), Edits(stop_words_added=("parcel",)), Edits(bans=(Ban("parcel", "late"),))],
)
def test_a_banned_word_stands_in_no_phrase(edits):
    before = learn(ORDERED).model
    assert '"parcel not"' in before.rules.take(edits.banned_among(before.rules, before.analyzer)).texts()
    assert not any("parcel" in text for text in texts_of(learn(ORDERED, edits).model, "late"))


def test_a_deleted_phrase_does_not_return():
    deleted = learn(ORDERED).model.rules.take([0]).flagged(add=Flag.DELETED)
    assert deleted.text(0).startswith('"')
    assert not learn(ORDERED, Edits(deleted)).model.rules.among(deleted.ids).any()


def test_shapes_take_the_place_of_numbers_and_addresses():
    kinds = {"MONEY": "${}", "NUMBER": "{}", "EMAIL": "kim{}@example.org", "URL": "https://example.org/{}"}
    model = learn(
        examples_in(
            [(f"see {form.format(row % 3)}", name) for name, form in kinds.items() for row in range(12)]
        )
    ).model
    assert [texts_of(model, name)[0] for name in kinds] == [f"<{name}>" for name in kinds]
    assert not model.rules.holding(["0", "1", "2", "exampl", "org", "https"]).any()
    assert predicted(model, ["£70", "70", "a@b.example"]) == [("MONEY",), ("NUMBER",), ("EMAIL",)]


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_function_word_stands_alone(language):
    listed = function_words(language)
    assert len(listed) >= 25 and not set(listed) & set(negations(language))
    analyzer = Analyzer(language)
    # A word of several characters or pieces brings others along, which are not on trial here.
    words = [word for word in (*listed, *analyzer.stop_words) if len(analyzer.words(word)) == 1]
    rows = [(word, "grammar") for word in words] * 3 + [("xylophone", "music")] * 20
    rules = learn(examples_in(rows, language), rules_per_class=0).model.rules
    assert rules.take(rules.voting).texts() == ["xylophone"]


def test_negations_questions_and_look_alikes_of_function_words_may_stand_alone():
    words = ["not", "why", "mining", "US"]
    model = learn(examples_in([(f"{word} them", word) for word in words] * 10)).model
    assert [texts_of(model, word) for word in words] == [['"not"'], ["why"], ["mining"], ["US"]]


def test_a_word_taken_off_the_stop_list_may_stand_alone():
    examples = examples_in([("was", "past"), ("rain", "weather")] * 15)
    assert texts_of(learn(examples, Edits(stop_words_removed=("was",))).model, "past") == ["was"]


def reviews(reversing):
    chance, rows = random.Random(0), []
    for _ in range(1500):
        good, negated = chance.random() < 0.5, chance.random() < 0.15
        word = f"{'fine' if good else 'poor'}x{chance.randrange(30)}"
        before = f"{chance.choice(['not', 'never'])} {chance.choice(['', 'so', 'very'])}" if negated else ""
        rows.append((f"{before} {word} film", "up" if good != (negated and reversing) else "down"))
    return examples_in(rows)


def test_negation_reverses_a_word_where_the_documents_show_that_it_does():
    examples = reviews(reversing=True)
    fitted = learn(examples).model
    unseen = [f"it isn't really {word}x{number}" for word in ("fine", "poor") for number in range(30)]
    for model in fitted, weighted.reweigh(fitted, inputs_of(examples)):
        labels = predicted(model, unseen)
        assert labels[:30].count(("down",)) + labels[30:].count(("up",)) >= 45
        assert predicted(model, ["finex1", "poorx1"]) == [("up",), ("down",)]
    assert not any("NEGATED" in text for text in learn(reviews(reversing=False)).model.rules.texts())


WORDS = ["card", "cards", "Card", "the", "not", "7", "$7", "a@b.org", "股票", "市场", "票", ",", "ها", "کتاب"]
ROWS = st.tuples(st.lists(st.sampled_from(WORDS), max_size=6).map(" ".join), st.sampled_from("xy"))


@given(st.lists(ROWS, min_size=2, max_size=15))
def test_any_mined_phrase_can_be_typed_and_has_true_counts_in_any_order(rows):
    examples = examples_in(rows * 2)
    model = learn(examples).model
    rules = model.rules.take(model.rules.voting)
    assert typed_again(rules, model.analyzer).ids.tolist() == rules.ids.tolist()
    assert with_counts(rules, examples).support.tolist() == rules.support.tolist()
    assert described(learn(examples_in(rows[::-1] * 2)).model) == described(model)
