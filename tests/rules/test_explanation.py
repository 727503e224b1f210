import json
import math

from hypothesis import given
from hypothesis import strategies as st

from baca_gui.rules.explanation import explain
from baca_gui.rules.rule_set import Flag
from baca_gui.rules.votes import DecisionKind
from tests.rules.building import ENGLISH, documents, model_of, text_rules

weighted_rules = st.tuples(
    text_rules, st.sampled_from("abc"), st.floats(-2, 5), st.sampled_from([0, 0, 0, 1, 32])
)


@given(
    st.lists(weighted_rules, max_size=6),
    st.lists(documents, min_size=1, max_size=4),
    st.booleans(),
    st.booleans(),
)
def test_the_ledger_adds_up_to_the_prediction(rules, texts, weighted, multi_label):
    columns = {"weight": [rule[2] for rule in rules], "flags": [rule[3] for rule in rules]}
    model = model_of(
        [rule[:2] for rule in rules], weighted=weighted, multi_label=multi_label, baselines=-0.4, **columns
    )
    predictions = model.classify_texts(texts)
    for row, text in enumerate(texts):
        explanation = explain(model, text)
        assert explanation.labels == model.label_names(predictions)[row]
        speaking = explanation.rules.has(Flag.ALWAYS) | (explanation.rules.weight > 0)
        assert set(explanation.labels) <= set(map(explanation.rules.label, speaking.nonzero()[0]))
        for column, name in enumerate(model.classes):
            lines = [explanation.baselines[name], *(e.score for e in explanation.ledger if e.label == name)]
            assert round(sum(lines), 3) == explanation.scores[name] == predictions.scores[row, column]


def test_a_line_is_weight_times_strength_times_length_factor():
    model = model_of([("ant bee", "a")], weighted=True, weight=2.0)
    (entry,) = explain(model, "ant ant ant bee bee cat").ledger
    factor = 5 / math.sqrt(1 + (1 + math.log(3)) ** 2 + (1 + math.log(2)) ** 2 + 1)
    assert (entry.occurrences, entry.score) == (2, round(2 * (1 + math.log(2)) * factor, 3))


def test_no_matching_rule_gives_no_label_whatever_the_baselines():
    explanation = explain(model_of([("ant", "a")], baselines=[0, 9]), "cat")
    assert (explanation.label, explanation.basis) == (None, DecisionKind.NO_MATCH)


def test_votes_against_alone_give_no_label():
    model = model_of([("ant", "a"), ("bee", "b")], weighted=True, weight=[-1, 0.1], baselines=[9, 0])
    assert model.label_names(model.classify_texts(["ant", "ant bee"])) == [(), ("b",)]


def test_a_class_never_wins_on_its_baseline_alone():
    explanation = explain(model_of([("ant", "a")], weighted=True, weight=0.1, baselines=[0, 9]), "ant")
    assert (explanation.label, explanation.margin) == ("a", 0)
    assert explanation.summary == 'Labelled "a": "b" scores more, but no rule votes for it.'


def test_the_otherwise_class_needs_no_vote_to_win():
    model = model_of([("ant", "a"), ("bee", "a"), ("OTHERWISE", "b")], baselines=[0, 1.5])
    predictions = model.classify_texts(["ant", "ant bee"])
    assert (
        model.label_names(predictions) == [("b",), ("a",)]
        and model.reason_texts(predictions)[0] == "OTHERWISE"
    )


def test_a_tie_goes_to_the_larger_confidence_or_to_both_classes():
    rules = [("ant", "a"), ("bee", "b")]
    tie = explain(model_of(rules, confidence=[0.6, 0.9]), "ant bee")
    assert (tie.labels, tie.basis) == (("b",), DecisionKind.TIE)
    assert explain(model_of(rules, confidence=[0.6, 0.9], multi_label=True), "ant bee").labels == ("b", "a")


def test_the_earliest_always_rule_overrides_the_vote():
    rules = [("sue", "legal"), ("fraud", "b"), ("ant", "a")]
    model = model_of(rules, flags=[Flag.ALWAYS, Flag.ALWAYS, 0], weight=[1, 1, 99], min_margin=500)
    predictions = model.classify_texts(["ant fraud sue", "ant fraud", "ant"])
    assert model.label_names(predictions) == [("legal",), ("b",), ()]
    assert model.reason_texts(predictions) == ["always: sue", "always: fraud", "too close to call: a or b"]
    assert json.loads(json.dumps(explain(model, "sue").to_json(), allow_nan=False))["basis"] == "always"


def test_otherwise_takes_only_what_no_active_rule_matches():
    model = model_of([("ant", "a"), ("bee", "a"), ("OTHERWISE", "b")], flags=[0, Flag.OFF, 0])
    predictions = model.classify_texts(["ant", "bee", ""])
    assert model.label_names(predictions) == [("a",), ("b",), ("b",)]
    assert [entry.rule for entry in explain(model, "bee").ledger] == ["OTHERWISE"]


def test_marks_fall_on_the_words_that_made_the_rule_hold():
    text = "😀 My CREDIT\r\ncards were stolen; a card, lost keys. Refund!"
    rules = [('"credit card" AND (stolen OR (lost AND wallet))', "a"), ("refunds", "b"), ("stolen", "b")]
    marks = explain(model_of(rules, ENGLISH, weight=[2, 1, 1]), text).marks
    assert [(text[mark.start : mark.end], mark.label) for mark in marks] == [
        ("CREDIT", "a"),
        ("cards", "a"),
        ("stolen", "a"),
        ("Refund", "b"),
    ]
