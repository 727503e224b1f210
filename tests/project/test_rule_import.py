import csv
import random
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from baca_gui import BacaError
from baca_gui.corpus.corpus import Corpus
from baca_gui.corpus.reading import read_table
from baca_gui.corpus.writing import write_table
from baca_gui.project import jobs, rule_commands
from baca_gui.project.rule_import import import_rules
from baca_gui.project.rule_table import rule_columns, write_rules
from baca_gui.settings import Settings, SupportRange, Thresholds
from tests.project.desk import SETTINGS, support_desk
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
        method="paper", language="none", word_repetition=1, paper_support=Thresholds(SupportRange(2, 2))
    )
    return jobs.finish(jobs.train(jobs.start(corpus, chosen), chosen).state).state


def rows_of(model):
    columns = rule_columns(model)
    return [dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True)]


def by_name(rows):
    return {(row["rule"], row["class"]): row for row in rows}


def imported(state, rows, folder, suffix=".xlsx", without=()):
    columns = {
        name: [row.get(name) for row in rows] for name in rule_columns(state.model) if name not in without
    }
    write_table(folder / f"rules{suffix}", columns)
    change, report = import_rules(state, folder / f"rules{suffix}")
    return change.state, report


def mined(rows):
    return [
        row for row in rows if row["origin"] == "mined" and row["on"] and not (row["pinned"] or row["fixed"])
    ]


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("method", [*SETTINGS, "edited", "odd"])
def test_an_unedited_table_changes_nothing(tmp_path, method, suffix):
    state = {"edited": worked_on, "odd": odd_project}.get(
        method, lambda: jobs.finish(support_desk(method)).state
    )()
    write_rules(state.model, tmp_path / f"rules{suffix}")
    table = read_table(tmp_path / f"rules{suffix}")
    assert table.header[:5] == ["rule", "class", "weight", "support", "confidence"]
    assert ("fires_on" in table.header) == (state.settings.method == "paper")
    change, report = import_rules(state, tmp_path / f"rules{suffix}")
    assert change.state is state and not report.errors and report.rows == len(state.model.rules)


@pytest.mark.parametrize(
    "without", [(), ("id",), ("id", "weight", "on", "always", "priority", "pinned", "note")]
)
def test_a_table_resaved_by_a_german_excel_changes_nothing(tmp_path, without):
    def shown(value):
        if isinstance(value, bool):
            return "WAHR" if value else "FALSCH"
        return f"{value:.10g}".replace(".", ",") if isinstance(value, float) else value

    rows = sorted(rows_of(worked_on().model), key=lambda row: row["rule"])
    names = [name for name in rows[0] if name not in without][::-1]
    with (tmp_path / "rules.csv").open("w", encoding="utf-8-sig", newline="") as file:
        lines = [[name.title() for name in names], *([shown(row[name]) for name in names] for row in rows)]
        csv.writer(file, delimiter=";").writerows(lines)
    change, report = import_rules(worked_on(), tmp_path / "rules.csv")
    assert change.state is worked_on() and not report.errors


@pytest.mark.parametrize("without", [(), ("id",)])
def test_words_that_excel_made_numbers_of_are_still_their_rules(tmp_path, without):
    state = odd_project()
    turned = {"007": 7, "1e5": 100000, "true": True, "1234567890123456789": "1.23457E+18", "01": 1}
    if not without:
        turned["mar1"] = "1-Mar"
    rows = rows_of(state.model)
    assert set(turned) <= {row[name] for row in rows for name in ("rule", "class")}
    rows = [row | {name: turned.get(row[name], row[name]) for name in ("rule", "class")} for row in rows]
    after, report = imported(state, rows, tmp_path, without=without)
    assert after is state and not report.errors


@pytest.mark.parametrize("method", SETTINGS)
def test_the_final_model_becomes_the_table_and_retraining_keeps_the_edits(tmp_path, method):
    state = jobs.finish(support_desk(method)).state
    rows = rows_of(state.model)
    deleted, old = rows.pop(5), dict(rows[4])
    rows[0]["weight"] = "2,5"
    rows[1]["on"] = False
    rows[2]["note"] = "=checked\nby Sam"
    rows[3]["always"] = "yes"
    rows[4]["rule"] += " AND NOT zebra"
    rows += [
        {"rule": "lawyer OR solicitor", "class": "Courts", "always": True, "priority": 1},
        {"rule": '"money back"', "class": "billing", "weight": 0.25},
        {"rule": "charg* NEAR/3 twice", "class": "Billing"},
    ]
    after, report = imported(state, rows, tmp_path)
    assert (report.added, report.changed, report.deleted, report.errors) == (4, 4, 2, ())
    assert any('"Courts"' in notice for notice in report.notices)
    rows[0]["weight"], rows[-2]["class"] = 2.5, "Billing"
    final = by_name(rows_of(after.model))
    assert final.keys() == by_name(rows).keys()
    assert all(
        final[name]["weight"] == row["weight"] for name, row in by_name(rows).items() if "weight" in row
    )
    assert final["charg* NEAR/3 twice", "Billing"]["support"] > 0

    retrained = jobs.finish(jobs.train(after, after.settings).state).state
    for model in (after.model, after.working, jobs.settle(after).working, retrained.working, retrained.model):
        now = by_name(rows_of(model))
        first, second, third, fourth, *_ = (now[row["rule"], row["class"]] for row in rows[:5] + rows[-3:])
        assert (first["weight"], second["on"], third["note"], fourth["priority"]) == (
            2.5,
            False,
            rows[2]["note"],
            2,
        )
        assert not now.keys() & by_name([deleted, old]).keys()
        assert model.label_names(model.classify_texts([f"{rows[3]['rule']} lawyer"])) == [("Courts",)]
    assert not imported(after, rows, tmp_path)[1].has_changes


def test_rows_with_errors_are_reported_and_delete_nothing(tmp_path):
    state = worked_on()
    rows = rows_of(state.model)
    first = rows.index(mined(rows)[0])
    faults = [{"rule": "refund AND ("}, {"weight": "heavy"}, {"weight": 1e9}, {"on": "maybe"}, {"class": ""}]
    for row, fault in zip(rows[first:], faults, strict=False):
        row.update(fault)
    gone = rows.pop()
    rows += [dict(rows[-1]), {"rule": "OTHERWISE", "class": "Billing"}, {"rule": "NOT", "class": "Billing"}]
    after, report = imported(state, rows, tmp_path)
    expected = [*range(first + 2, first + 7), *range(len(rows) - 1, len(rows) + 2)]
    assert [error.row for error in report.errors] == expected and "heavy" in report.errors[1].message
    assert rows_of(after.model) == [row for row in rows_of(state.model) if row != gone]

    after, report = imported(state, rows, tmp_path, without=("id",))
    assert after is state and "mend the errors" in report.notices[0]


def test_always_rules_follow_their_priority_and_an_empty_weight_is_released(tmp_path):
    rows = rows_of(worked_on().model)
    for row in rows:
        row["priority"] = row["priority"] and 3 - row["priority"]
        row["weight"] = None if row["fixed"] else row["weight"]
    after, report = imported(worked_on(), rows, tmp_path)
    after = jobs.finish(jobs.settle(after)).state
    assert report.changed == 3 and not any(row["fixed"] for row in rows_of(after.model))
    for state, label in ((worked_on(), "Courts"), (after, "Billing")):
        for model in (state.model, state.working):
            assert model.label_names(model.classify_texts(["cancel my order, says my lawyer"])) == [(label,)]


def test_a_released_weight_is_fitted_again_whatever_was_typed(tmp_path):
    state = support_desk("weighted")
    best = state.model.rules.take([0])
    state = jobs.finish(rule_commands.set_weight(state, best.ids, -9).state).state
    rows = rows_of(state.model)
    by_name(rows)[best.text(0), best.label(0)]["weight"] = None
    state = jobs.finish(jobs.settle(imported(state, rows, tmp_path)[0])).state
    assert all(each.rules.weight[each.rules.among(best.ids)] > 0 for each in (state.model, state.model))


def test_the_last_rule_of_a_class_takes_the_class_along(tmp_path):
    rows = [row for row in rows_of(worked_on().model) if row["class"] != "Courts"]
    after, _ = imported(worked_on(), rows, tmp_path)
    assert after.model.classes == after.working.classes == support_desk().classes


def test_rounded_weights_are_pointed_out(tmp_path):
    rows = [row | {"weight": round(row["weight"], 2)} for row in rows_of(worked_on().model)]
    assert "rounded" in imported(worked_on(), rows, tmp_path)[1].notices[0]


def test_other_tables_are_refused(tmp_path):
    for content, reason in [("text,label\nhello,a\n", "no column"), ("rule,class\n", "no rules in it")]:
        (tmp_path / "other.csv").write_text(content)
        with pytest.raises(BacaError, match=reason):
            import_rules(worked_on(), tmp_path / "other.csv")
    with pytest.raises(BacaError, match="Train first"):
        import_rules(jobs.start(support_desk().corpus), tmp_path / "other.csv")


WORD = st.sampled_from([f'"{word}"' for word in ODD_WORDS] + ["بان*", "银*"])
RULE = st.builds(str.format, st.sampled_from(["{} AND NOT {}", "{} OR {}", "{} NEAR/2 {}"]), WORD, WORD)
NOTE = st.text(st.sampled_from("=+-@'\",; \n\t1eی中"), max_size=6)
EDIT = st.tuples(RULE, st.sampled_from(ODD_CLASSES), st.floats(-1000, 1000), NOTE, st.booleans())


@settings(max_examples=40)
@given(edits=st.lists(EDIT, min_size=1, max_size=4), suffix=st.sampled_from(SUFFIXES))
def test_a_table_carries_any_edits_to_another_copy_of_the_project(tmp_path_factory, edits, suffix):
    state = base = odd_project()
    for text, label, weight, note, always in edits:
        state = rule_commands.write_rule(state, text, label, always).state
        ids = rule_commands.typed_rule(state, text, label).ids
        state = rule_commands.set_note(rule_commands.set_weight(state, ids, weight).state, ids, note).state
    state = jobs.finish(rule_commands.delete_rules(state, base.model.rules.ids[:1]).state).state
    path = tmp_path_factory.mktemp("rules") / f"rules{suffix}"
    write_rules(state.model, path)
    assert import_rules(state, path).change.state is state

    change, report = import_rules(base, path)
    copy = change.state.model
    assert not report.errors
    notes = [{row["id"]: row["note"].strip() for row in rows_of(model)} for model in (copy, state.model)]
    assert notes[0] == notes[1]
    ours, theirs = (model.classify(base.documents.index) for model in (copy, state.model))
    assert np.array_equal(ours.chosen, theirs.chosen) and np.array_equal(ours.points, theirs.points)


def test_a_rule_that_is_unpinned_is_left_to_the_learner_again(tmp_path):
    rows = [row | {"pinned": False} for row in rows_of(worked_on().model)]
    after, report = imported(worked_on(), rows, tmp_path)
    assert report.changed == 1 and all(row["note"] for row in rows_of(after.model) if row["pinned"])
    assert rows_of(jobs.settle(after).working) == rows_of(jobs.train(after, after.settings).state.working)
