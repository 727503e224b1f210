import pytest

from baca_gui.project import jobs
from baca_gui.project.editing import rule_commands
from baca_gui.project.rule_check.checks import FindingKind, check_rules, fix, fix_leaks
from tests.project.projects import SETTINGS, SIGNATURE, row_of, support_desk


def written(*rules, method="weighted"):
    state = support_desk(method)
    for rule in rules:
        state = rule_commands.write_rule(state, *rule).state
    return jobs.refit(state)


def found(state, kind):
    return [finding for finding in check_rules(state) if finding.kind == kind]


def texts(state, findings):
    rules = state.model.rules
    return {text for finding in findings for text in rules.take(rules.among(finding.ids)).texts()}


@pytest.mark.parametrize("method", ["weighted", "tfp"])
def test_fitted_rules_raise_no_noise(method):
    assert {finding.kind for finding in check_rules(support_desk(method))} <= {FindingKind.DUPLICATE}


@pytest.mark.parametrize(
    ("kind", "rules", "blamed"),
    [
        (FindingKind.NEVER_MATCHES, [("qwxz", "Billing")], "qwxz"),
        (FindingKind.DUPLICATE, [("password", "Account"), ("password OR qwxz", "Account")], "password"),
        (FindingKind.SUBSUMED, [("parcel", "Delivery", True), ('"my parcel"', "Delivery")], '"my parcel"'),
        (
            FindingKind.SUBSUMED,
            [("parcel OR courier", "Delivery", True), ("parcel my", "Delivery")],
            "parcel AND my",
        ),
        (FindingKind.CONTRADICTORY, [("voucher", "Billing"), ("voucher", "Returns")], "voucher"),
        (FindingKind.CONTRADICTORY, [("courie*", "Account")], "courie*"),
    ],
)
@pytest.mark.parametrize("method", SETTINGS)
def test_each_fault_is_found_and_its_fix_removes_it(method, kind, rules, blamed):
    state = written(*rules, method=method)
    findings = found(state, kind)
    assert blamed in texts(state, findings)
    fixed = jobs.refit(fix(state, findings).state)
    assert blamed not in texts(fixed, found(fixed, kind))


def test_a_rule_in_the_wrong_class_is_moved_not_deleted():
    state = written(("courie*", "Account"))
    rules = fix(state, found(state, FindingKind.CONTRADICTORY)).state.model.rules
    assert rules.label(row_of(rules, "courie*")) == "Delivery"


def test_a_longer_rule_is_subsumed_only_if_it_is_no_more_reliable():
    state = support_desk("paper")
    rules = state.model.rules
    findings = found(state, FindingKind.SUBSUMED)
    assert findings
    words = [set(text.split(" AND ")) for text in rules.texts()]
    for row in [row for finding in findings for row in rules.rows_of(finding.ids)]:
        wider = [each for each in range(len(rules)) if words[each] < words[row]]
        wider = [each for each in wider if rules.labels[each] == rules.labels[row]]
        assert rules.confidence[wider].max() >= rules.confidence[row]


@pytest.mark.parametrize("method", SETTINGS)
def test_a_signature_is_a_leak_until_it_is_ignored(method):
    state = support_desk(method, signed=True)
    (leak,) = found(state, FindingKind.LEAK)
    assert leak.lines == (SIGNATURE,) and "Zorgphone" in texts(state, [leak])
    fixed = fix_leaks(state, [leak]).state
    assert not any("Zorgphone" in text for text in fixed.model.rules.texts())
    assert not any(SIGNATURE in each.lines for each in found(fixed, FindingKind.LEAK))


def test_a_vote_against_another_class_is_no_contradiction():
    state = written(("voucher", "Billing"), ("voucher", "Returns"))
    ids = rule_commands.typed_rule(state, "voucher", "Returns").ids
    state = rule_commands.set_weight(state, ids, -2).state
    assert not found(state, FindingKind.CONTRADICTORY)
