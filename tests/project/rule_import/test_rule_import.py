import csv
import math
import random
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from baca_gui import BacaError
from baca_gui.corpus.corpus import Corpus
from baca_gui.corpus.reading import read_table
from baca_gui.project import jobs
from baca_gui.project.editing import commands, rule_commands
from baca_gui.project.rule_import.importing import apply_import, plan_import, summary
from baca_gui.project.rule_import.rule_changes import applied, our_side, their_side
from baca_gui.rules.merge import Aspect, RulesVersion, merge
from baca_gui.rules.rule_set import Flag
from baca_gui.serving.rule_table import write_rules
from baca_gui.settings import Settings, SupportRange, Thresholds
from tests.project.projects import SETTINGS, row_of, support_desk
from tests.project.rule_import.sheets import NEWER, by_name, ids, imported, is_empty, mined, rows_of
from tests.project.storage.make_fixtures import worked_on

SUFFIXES = (".csv", ".xlsx", ".json")
ODD_WORDS = [
    "کتاب‌ها",
    "بانک",
    "银行",
    "退款",
    "007",
    "7",
    "1e5",
    "true",
    "mar1",
    "and",
    "1234567890123456789",
    "NA",
]
ODD_CLASSES = ["=SUM(A1)", "01", "ورزش", "-体育"]


@cache
def odd_project():
    chance = random.Random(0)
    texts = [" ".join(chance.sample(ODD_WORDS[row % 4 :: 4], 2)) for row in range(120)]
    corpus = Corpus("odd", texts, [(ODD_CLASSES[row % 4],) for row in range(120)])
    chosen = Settings(
        method="paper",
        language="none",
        strip_private=False,
        word_repetition=1,
        paper_support=Thresholds(SupportRange(2, 2)),
    )
    return jobs.train(jobs.start(corpus, chosen), chosen).state


@cache
def finished(method="weighted"):
    return jobs.finish(support_desk(method)).state


def fixed_weights(state):
    rules = state.model.rules
    return rules.weight[rules.has(Flag.FIXED)].tolist()


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("method", [*SETTINGS, "edited", "odd"])
def test_an_unedited_table_changes_nothing(tmp_path, method, suffix):
    state = {"edited": worked_on, "odd": odd_project}.get(method, lambda: finished(method))()
    write_rules(state.model, tmp_path / f"rules{suffix}")
    table = read_table(tmp_path / f"rules{suffix}")
    assert table.header[:5] == ["rule", "class", "weight", "support", "confidence"]
    assert ("fires_on" in table.header) == (state.settings.method == "paper")
    plan = plan_import(state, tmp_path / f"rules{suffix}")
    assert is_empty(plan) and not plan.notices and plan.rows == len(state.model.rules)
    assert apply_import(state, plan, plan.changes).state is state


@pytest.mark.parametrize(
    "without",
    [(), NEWER, ("id",), ("id", *NEWER), ("weight", "on", "always", "priority", "pinned", "note", "fixed")],
)
def test_a_table_sorted_and_resaved_by_a_german_excel_changes_nothing(tmp_path, without):
    def shown(value):
        if isinstance(value, bool):
            return "WAHR" if value else "FALSCH"
        return f"{value:.10g}".replace(".", ",") if isinstance(value, float) else value

    rows = sorted(rows_of(worked_on().model), key=lambda row: row["rule"])
    names = [name for name in rows[0] if name not in without][::-1]
    with (tmp_path / "rules.csv").open("w", encoding="utf-8-sig", newline="") as file:
        lines = [[name.title() for name in names], *([shown(row[name]) for name in names] for row in rows)]
        csv.writer(file, delimiter=";").writerows(lines)
    assert is_empty(plan_import(worked_on(), tmp_path / "rules.csv"))


@pytest.mark.parametrize("without", [(), NEWER, ("id", *NEWER)])
def test_words_that_excel_made_numbers_of_are_still_their_rules(tmp_path, without):
    turned = {"007": 7, "1e5": 100000, "true": True, "1234567890123456789": "1.23457E+18", "01": 1}
    if "id" not in without:
        turned["mar1"] = "1-Mar"
    rows = rows_of(odd_project().model)
    assert set(turned) <= {row[name] for row in rows for name in ("rule", "class")}
    rows = [row | {name: turned.get(row[name], row[name]) for name in ("rule", "class")} for row in rows]
    assert is_empty(imported(odd_project(), rows, tmp_path, ".xlsx", without)[1])


@pytest.mark.parametrize("without", [(), NEWER])
@pytest.mark.parametrize("method", SETTINGS)
def test_every_kind_of_edit_is_made_once_and_outlives_retraining(tmp_path, method, without):
    state = finished(method)
    rows = rows_of(state.model)
    deleted, old = rows.pop(5), dict(rows[4])
    rows[0]["weight"] = "7,5"
    rows[1]["on"] = False
    rows[2]["note"] = "=checked\nby Sam"
    rows[3]["always"] = "yes"
    rows[4]["rule"] += " AND NOT zebra"
    rows += [
        {"rule": "lawyer OR solicitor", "class": "Courts", "always": True, "priority": 1},
        {"rule": '"money back"', "class": "billing", "weight": 0.25},
        rows[6] | {"rule": "charg* NEAR/3 twice", "class": "Billing"},
    ]
    after, plan = imported(state, rows, tmp_path, ".xlsx", without)
    assert summary(plan.changes) == "3 added, 5 changed, 1 deleted"
    assert not (plan.conflicts or plan.missing or plan.errors) and '"Courts"' in plan.notices[-1]
    assert is_empty(imported(jobs.refit(after), rows, tmp_path, without=without)[1])
    rows[-2]["class"] = "Billing"
    assert by_name(rows_of(after.model)).keys() == by_name(rows).keys()

    settled = jobs.refit(after)
    for each in (after, settled, settled.twin, jobs.train(after, after.settings).state):
        now = by_name(rows_of(each.model))
        first, second, third, fourth, *_, last = (
            now[row["rule"], row["class"]] for row in rows[:5] + rows[-3:]
        )
        assert (first["weight"], second["on"], third["note"]) == (7.5, False, rows[2]["note"])
        assert fourth["priority"] == 2 and last["support"] > 0 and sorted(fixed_weights(each)) == [0.25, 7.5]
        assert not now.keys() & by_name([deleted, old]).keys()
        assert each.model.label_names(each.model.classify_texts([f"{rows[3]['rule']} lawyer"])) == [
            ("Courts",)
        ]


ROUNDINGS = {
    "none": lambda weight: weight,
    "two decimals": lambda weight: round(weight, 2),
    "one decimal": lambda weight: round(weight, 1),
    "whole": round,
    "cut": lambda weight: math.trunc(weight * 100) / 100,
    "two digits": lambda weight: float(f"{weight:.2g}"),
}


@pytest.mark.parametrize("rounding", ROUNDINGS)
@pytest.mark.parametrize("without", [(), NEWER, ("id", "origin", "support", "fixed", *NEWER)])
@pytest.mark.parametrize("is_finished", [False, True])
def test_a_finished_models_weights_never_reach_the_figures(tmp_path, rounding, without, is_finished):
    state = finished() if is_finished else support_desk()
    rows = [row | {"weight": ROUNDINGS[rounding](row["weight"])} for row in rows_of(finished().model)]
    after, plan = imported(state, rows, tmp_path, without=without)
    assert after is state and not plan.errors
    assert is_empty(plan) or (without and not is_finished)


@pytest.mark.parametrize("rounding", ROUNDINGS)
def test_a_typed_weight_is_found_among_rounded_ones(tmp_path, rounding):
    rows = [row | {"weight": ROUNDINGS[rounding](row["weight"])} for row in rows_of(finished().model)]
    rows[3]["weight"] = 20
    assert fixed_weights(imported(support_desk(), rows, tmp_path)[0]) == [20]


def test_weights_that_are_set_to_a_near_whole_number_are_typed(tmp_path):
    rows = rows_of(finished().model)
    chosen = [row for row in rows if abs(row["weight"] - round(row["weight"])) > 0.1][:12]
    for row in chosen:
        row["weight"] = round(row["weight"])
    assert len(fixed_weights(imported(finished(), rows, tmp_path)[0])) == 12


@pytest.mark.parametrize("without", [(), NEWER])
@pytest.mark.parametrize(
    "change", [lambda row: {"fixed": True}, lambda row: {"weight": round(row["weight"] * 1.5, 2)}]
)
def test_a_finished_models_weights_cannot_be_fixed_wholesale(tmp_path, change, without):
    rows = [row | change(row) for row in rows_of(finished().model)]
    after, plan = imported(finished(), rows, tmp_path, without=without)
    assert not fixed_weights(after) and ("Not taken" in plan.notices[-1] or "fixes no" in plan.notices[-1])


def test_filling_a_column_brings_no_rule_that_finish_mined(tmp_path):
    rows = [row | {"pinned": True} for row in rows_of(finished().model)]
    after, plan = imported(support_desk(), rows, tmp_path, also=["conflicts"])
    assert (
        set(after.model.rules.ids) == set(support_desk().model.rules.ids) and "held-back" in plan.notices[0]
    )


def test_weights_that_never_saw_the_held_back_documents_can_be_rescaled(tmp_path):
    rows = [row | {"weight": row["weight"] * 2} for row in rows_of(support_desk().model)]
    assert len(fixed_weights(imported(support_desk(), rows, tmp_path)[0])) > 0.95 * len(rows)


@pytest.mark.parametrize("without", [(), NEWER])
@pytest.mark.parametrize("then", ["settle", "finish", "shrink"])
def test_work_done_since_the_export_stays(tmp_path, then, without):
    state = support_desk()
    # The first release did not round its weights.
    rows = [row | {"weight": row["weight"] + 1e-6 * bool(without)} for row in rows_of(state.model)]
    state = rule_commands.write_rule(state, "zebra", "Billing").state
    state = rule_commands.set_weight(state, ids(rows[1]), 4).state
    state = rule_commands.set_note(state, ids(rows[0]), "mine").state
    state = rule_commands.delete_rules(state, ids(rows[2])).state
    state = commands.set_rules_per_class(state, 20).state if then == "shrink" else state
    state = jobs.finish(state).state if then == "finish" else jobs.refit(state)
    rows[0]["weight"] = 6
    gone = rows.pop(3)
    after, plan = imported(state, rows, tmp_path, without=without)
    before, now = by_name(rows_of(state.model)), by_name(rows_of(after.model))
    assert sorted(fixed_weights(after)) == [4, 6] and now[rows[0]["rule"], rows[0]["class"]]["note"] == "mine"
    assert now.keys() <= before.keys() and before.keys() - now.keys() <= by_name([gone]).keys()
    if without:
        assert ids(gone)[0] in [each.rule_id for each in plan.missing]
    else:
        assert len(now) == len(before) - 1 and not (plan.conflicts or plan.missing)
    everything = imported(state, rows, tmp_path, without=without, also=("conflicts", "missing"))[0]
    assert row_of(everything.model.rules, "zebra") is not None


def test_a_class_that_was_renamed_since_the_export_is_followed(tmp_path):
    rows = rows_of(support_desk().model)
    state = jobs.map_classes(support_desk(), {"Account": "Login"}).state
    gone = rows.pop(1)
    rows[0]["weight"] = 9
    after, plan = imported(state, [*rows, {"rule": "zebra", "class": gone["class"]}], tmp_path)
    assert summary(plan.changes) == "1 added, 1 changed, 1 deleted" and not (plan.conflicts or plan.notices)
    assert {each.rule.wording.label for each in plan.changes} == {"Login"} and after.classes == state.classes


def test_conflicts_are_named_and_settled_either_way(tmp_path):
    state = support_desk()
    rows = rows_of(state.model)
    state = rule_commands.set_weight(state, ids(rows[0]), 4).state
    state = rule_commands.set_note(state, ids(rows[1], rows[3]), "mine").state
    state = rule_commands.delete_rules(state, ids(rows[2])).state
    rows[0]["weight"], rows[1]["note"], rows[2]["weight"] = 6, "theirs", 8
    gone = rows.pop(3)
    kept, plan = imported(state, rows, tmp_path)
    assert kept is state
    assert [(their_side(each), our_side(each)) for each in plan.conflicts] == [
        ("weight 6", "weight 4"),
        ("note “theirs”", "note “mine”"),
        ("weight 8", "no longer there"),
        ("deleted", "mined, pinned, note “mine”"),
    ]
    taken = imported(state, rows, tmp_path, also=["conflicts"])[0]
    assert sorted(fixed_weights(taken)) == [6, 8] and set(taken.model.rules.notes) == {"", "theirs"}
    assert row_of(taken.model.rules, gone["rule"], gone["class"]) is None


@pytest.mark.parametrize("seed", range(3))
def test_deleted_rows_are_known_from_the_others_after_the_project_was_finished(tmp_path, seed):
    rows = rows_of(support_desk().model)
    random.Random(seed).shuffle(rows)
    left, gone = rows[len(rows) // 3 :], rows[: len(rows) // 3]
    plan = imported(finished(), left, tmp_path)[1]
    assert {each.rule_id for each in plan.changes} == set(ids(*gone)) & set(
        finished().model.rules.ids.tolist()
    )


@pytest.mark.parametrize("keep", [lambda row: row["class"] == "Billing", lambda row: row["support"] > 12])
@pytest.mark.parametrize("without", [(), NEWER])
def test_a_filtered_copy_deletes_only_when_asked(tmp_path, keep, without):
    rows = list(filter(keep, rows_of(finished().model)))
    rows[0]["on"] = False
    after, plan = imported(finished(), rows, tmp_path, without=without)
    assert summary(plan.changes) == "0 added, 1 changed, 0 deleted"
    assert len(after.model.rules) == len(rows) + len(plan.missing) == len(finished().model.rules)
    assert len(imported(finished(), rows, tmp_path, without=without, also=["missing"])[0].model.rules) == len(
        rows
    )


@pytest.mark.parametrize("method", SETTINGS)
def test_a_table_typed_from_scratch_only_adds(tmp_path, method):
    state = finished(method)
    known = rows_of(state.model)[0]
    phrases = ["money back", "charged twice", "my card", "the invoice", "a refund", "my bill", "was charged"]
    rows = [{"rule": f'"{phrase}"', "class": "billing"} for phrase in phrases]
    rows += [{"rule": known["rule"], "class": known["class"]}]
    rows += [{"rule": "zebra", "class": "Zoo"}, {"rule": "okapi", "class": "zoo "}]
    after, plan = imported(state, rows, tmp_path)
    after = jobs.refit(after)
    assert summary(plan.changes) == "9 added, 1 changed, 0 deleted" and not plan.missing
    assert len(after.classes) == len(state.classes) + 1 and not fixed_weights(after)
    for rules in (after.model.rules, after.twin.model.rules):
        assert rules.has(Flag.WRITTEN).sum() == 10 and rules.weight[row_of(rules, '"charged twice"')] > 0
    assert is_empty(imported(after, rows, tmp_path)[1])


def test_rows_with_errors_are_reported_and_delete_nothing(tmp_path):
    state = worked_on()
    rows = rows_of(state.model)
    first = rows.index(mined(rows)[0])
    faults = [{"rule": "refund AND ("}, {"weight": "heavy"}, {"weight": 1e9}, {"on": "maybe"}, {"class": ""}]
    for row, fault in zip(rows[first:], faults, strict=False):
        row.update(fault)
    gone = rows.pop()
    rows += [dict(rows[-1]), {"rule": "OTHERWISE", "class": "Billing"}, {"rule": "NOT", "class": "Billing"}]
    after, plan = imported(state, rows, tmp_path)
    expected = [*range(first + 2, first + 7), *range(len(rows) - 1, len(rows) + 2)]
    assert [error.row for error in plan.errors] == expected and "heavy" in plan.errors[1].message
    assert (
        by_name(rows_of(after.model)).keys() == by_name(rows_of(state.model)).keys() - by_name([gone]).keys()
    )

    after, plan = imported(state, rows, tmp_path, without=("id", *NEWER))
    assert after is state and "mend the errors" in plan.notices[0]


def test_always_rules_follow_their_priority_and_an_empty_weight_is_released(tmp_path):
    rows = rows_of(worked_on().model)
    for row in rows:
        row["priority"] = row["priority"] and 3 - row["priority"]
        row["weight"] = None if row["fixed"] else row["weight"]
    after = jobs.refit(imported(worked_on(), rows, tmp_path)[0])
    assert not fixed_weights(after) and is_empty(imported(after, rows, tmp_path)[1])
    for state, label in ((worked_on(), "Courts"), (after, "Billing")):
        for model in (state.model, state.twin.model):
            assert model.label_names(model.classify_texts(["cancel my order, says my lawyer"])) == [(label,)]
    assert Aspect.ORDER not in [
        each.aspect for each in imported(after, rows_of(worked_on().model), tmp_path)[1].changes
    ]


def test_the_last_rule_of_a_class_takes_the_class_along(tmp_path):
    rows = [row for row in rows_of(worked_on().model) if row["class"] != "Courts"]
    assert imported(worked_on(), rows, tmp_path)[0].model.classes == support_desk().classes


def test_a_rule_is_unpinned_unless_it_has_a_note(tmp_path):
    rows = [row | {"pinned": False} for row in rows_of(worked_on().model)]
    after, plan = imported(worked_on(), rows, tmp_path)
    assert len(plan.changes) == 1 and all(row["note"] for row in rows_of(after.model) if row["pinned"])


def test_sorting_only_some_columns_mixes_up_no_rules(tmp_path):
    rows = rows_of(worked_on().model)
    mixed = [
        row | {name: other[name] for name in ("id", "exported")}
        for row, other in zip(rows, rows[::-1], strict=True)
    ]
    assert is_empty(imported(worked_on(), mixed, tmp_path)[1])


def test_other_tables_are_refused(tmp_path):
    for content, reason in [("text,label\nhello,a\n", "no column"), ("rule,class\n", "no rules in it")]:
        (tmp_path / "other.csv").write_text(content)
        with pytest.raises(BacaError, match=reason):
            plan_import(worked_on(), tmp_path / "other.csv")


WORD = st.sampled_from([f'"{word}"' for word in ODD_WORDS] + ["بان*", "银*"])
RULE = st.builds(str.format, st.sampled_from(["{} AND NOT {}", "{} OR {}", "{} NEAR/2 {}"]), WORD, WORD)
NOTE = st.text(st.sampled_from("=+-@'\",; \n\t1eی中"), max_size=6)
EDIT = st.tuples(RULE, st.sampled_from(ODD_CLASSES), st.floats(-1000, 1000), NOTE, st.booleans())


@settings(max_examples=25)
@given(edits=st.lists(EDIT, min_size=1, max_size=4), suffix=st.sampled_from(SUFFIXES))
def test_any_edits_reach_another_copy_by_a_table_or_by_a_merge(tmp_path_factory, edits, suffix):
    state = base = odd_project()
    for text, label, weight, note, always in edits:
        state = rule_commands.write_rule(state, text, label, always).state
        ids = rule_commands.typed_rule(state, text, label).ids
        state = rule_commands.set_note(rule_commands.set_weight(state, ids, weight).state, ids, note).state
    path = tmp_path_factory.mktemp("rules") / f"rules{suffix}"
    write_rules(state.model, path)
    assert is_empty(plan_import(state, path))

    plan = plan_import(base, path, carry_edits=True)
    assert not (plan.errors or plan.conflicts)
    before, after = (RulesVersion.of(each.model.rules) for each in (base, state))
    theirs = state.model.classify(base.dataset.index)
    for differences in (plan.changes, merge(before, after, before)):
        copy = applied(base, differences).model
        notes = [{row["id"]: row["note"].strip() for row in rows_of(model)} for model in (copy, state.model)]
        assert notes[0] == notes[1]
        ours = copy.classify(base.dataset.index)
        assert np.array_equal(ours.chosen, theirs.chosen) and np.array_equal(ours.points, theirs.points)
