from baca_gui.rules.diff import compare
from baca_gui.rules.rule_set import RuleSet
from baca_gui.rules.syntax import parse
from baca_gui.text.analyzer import Analyzer


def weighted(**weights):
    expressions = [parse(word, Analyzer()) for word in weights]
    return RuleSet.from_expressions(["a"], 0, expressions, weight=list(weights.values()))


def test_added_removed_and_moved_rules_are_told_apart_from_stirred_weights():
    before = weighted(gone=1, stirred=2, doubled=1, halved=4)
    comparison = compare(before, weighted(halved=2, new=1, doubled=2, stirred=2.1))
    assert comparison.added.texts() == ["new"] and comparison.removed.texts() == ["gone"]
    assert comparison.changed.texts() == comparison.earlier.texts() == ["halved", "doubled"]
    assert comparison.earlier.weight.tolist() == [4, 1]


def test_a_rule_in_another_class_is_another_rule():
    before = weighted(word=1)
    after = RuleSet.from_expressions(["b"], 0, [before.expression(0)])
    assert [len(part) for part in compare(before, after)] == [1, 1, 0, 0]
