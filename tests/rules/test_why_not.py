import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from baca_gui.rules.explanation import explain
from baca_gui.rules.why_not import WhyNot
from tests.rules.building import documents, model_of, words


def test_the_gap_and_the_rules_that_missed_by_one_word():
    typed = ["ant", "cat AND dog", "cat AND NOT ant", "bee", "bee AND dog", "cat"]
    model = model_of(list(zip(typed, "abbbbb", strict=True)), weight=[5, 2, 1, 3, 9, 1.5])
    why_not = WhyNot(explain(model, "ant cat"), "b")
    misses = why_not.near_misses()
    assert why_not.gap == 3.5
    assert list(zip(misses.rules.texts(), misses.lacking, misses.gains, strict=True)) == [
        ("cat AND dog", "dog", 2),
        ("cat AND NOT ant", "NOT ant", 1),
    ]


def test_a_rule_of_which_nothing_occurs_is_no_near_miss():
    typed = ["bee", "bee OR dog", '"bee dog"', "bee AND NOT dog", "be*", '"cat bee"']
    model = model_of([(each, "b") for each in typed] + [("ant", "a")])
    assert WhyNot(explain(model, "ant cat"), "b").near_misses().rules.texts() == ['"cat bee"']


@given(
    st.dictionaries(
        st.tuples(words, st.sampled_from("abc")), st.sampled_from([-2, -0.3, 0.4, 1, 3]), min_size=4
    ),
    documents,
)
def test_removing_the_obstacles_flips_the_label_and_none_is_spare(weights, text):
    model = model_of(list(weights), weighted=True, weight=list(weights.values()))
    explanation = explain(model, text)
    lines = WhyNot(explanation, "b").obstacles()

    def without(removed):
        return explain(
            model.with_rules(model.rules.take(~model.rules.among(explanation.rules.ids[removed]))), text
        )

    if lines is None:
        assert not any(entry.label == "b" and entry.score > 0 for entry in explanation.ledger)
        return
    assert without(lines).leaders == ["b"]
    assert all(without(np.delete(lines, spare)).leaders != ["b"] for spare in range(len(lines)))
