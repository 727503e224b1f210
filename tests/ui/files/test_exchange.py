import csv
from functools import partial

import pytest
from PySide6.QtWidgets import QWidget

from baca_gui import BacaError
from baca_gui.project import jobs, storage
from baca_gui.project.editing import commands, rule_commands
from baca_gui.project.saved_model import load_model_file
from baca_gui.serving.rule_table import rule_columns
from baca_gui.ui.core.session import Session
from baca_gui.ui.files import exchange
from tests.project.projects import row_of, support_desk
from tests.project.rule_import.sheets import ids, rows_of, saved
from tests.ui.driving import answer, button, cells, click, click_cell, messages, wait_until


@pytest.fixture
def session(desktop):
    session = Session()
    session.failed.connect(messages.append)
    session.open(support_desk())
    yield session
    session.stop()
    assert session.worker.join(30)


@pytest.fixture
def use(session, qtbot):
    parent = QWidget()
    qtbot.addWidget(parent)

    def run(command, *replies, meanwhile=lambda: None):
        answer(*replies)
        command(parent, session)
        meanwhile()
        wait_until(lambda: session.idle)

    return run


def reading_into(seen):
    def read(dialog):
        seen.append(dialog.summary.text())
        if dialog.plan.errors:
            seen.extend(cells(dialog.errors, title) for title in ("Row", "Rule"))
        click(button(dialog, "Apply" if dialog.chosen() else "Close"))

    return read


def exported(use, path, *more_rows):
    use(exchange.export_rules, path, "OK")
    with path.open("a", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(more_rows)
    return path


def test_rules_go_out_and_come_back_unchanged(use, session, tmp_path):
    use(exchange.export_rules, tmp_path / "rules", "OK")
    assert f"{len(session.state.model.rules)} rules" in messages[-1]
    seen = []
    use(exchange.import_rules, tmp_path / "rules.xlsx", reading_into(seen))
    assert "no rule changed" in seen[0] and not session.history.unsaved


def test_an_import_is_one_step_and_lists_its_errors(use, session, tmp_path):
    path = exported(use, tmp_path / "rules.csv", ["zebra", "Billing", 3], ["<img> AND (", "Billing"])
    size, seen = len(session.state.model.rules), []
    use(exchange.import_rules, path, reading_into(seen))
    assert "1 added" in seen[0] and seen[1:] == [[str(size + 3)], ["<img> AND ("]]
    assert (
        len(session.state.model.rules) == size + 1 and row_of(session.state.model.rules, "zebra") is not None
    )
    session.undo()
    assert row_of(session.state.model.rules, "zebra") is None and session.history.undo_label is None


def test_changes_are_shown_first_and_conflicts_are_settled_one_by_one(use, session, tmp_path):
    rows = rows_of(session.state.model)
    session.apply(rule_commands.set_weight, ids(*rows[:2]), 4)
    rows[0]["weight"], rows[1]["weight"], rows[2]["on"] = 6, 7, False
    path = saved(rows[:5], tmp_path / "rules.xlsx")
    use(exchange.import_rules, path, lambda dialog: click(button(dialog, "Cancel")))
    assert session.history.undo_label.startswith("Set the weight")

    def settle_one(dialog):
        assert cells(dialog.changes, "In the table")[:4] == [
            "weight 6",
            "weight 7",
            "switched off",
            "deleted",
        ]
        assert cells(dialog.changes, "Apply")[:4] == ["no", "no", "yes", "no"]
        click(button(dialog, "Take the table's"))
        click_cell(dialog.changes, 0, "Apply")
        click(button(dialog, "Apply"))

    use(exchange.import_rules, path, settle_one)
    now = {row["id"]: row for row in rows_of(session.state.model)}
    assert [now[row["id"]]["weight"] for row in rows[:2]] == [4, 7]
    assert len(now) == len(rows) and not now[rows[2]["id"]]["on"]


def test_a_ban_made_during_an_import_is_not_lost(use, session, tmp_path):
    path = exported(use, tmp_path / "rules.csv", ["zebra", "Billing", 3])
    ban = partial(session.apply, commands.ban_words, ["giraffe"])
    use(exchange.import_rules, path, reading_into([]), meanwhile=ban)
    assert session.state.edits.bans and row_of(session.state.model.rules, "zebra") is not None


def test_a_file_that_is_no_rule_table_changes_nothing(use, session, tmp_path):
    (tmp_path / "other.csv").write_text("text,label\nhello,a\n")
    use(exchange.import_rules, tmp_path / "other.csv")
    assert "no column" in messages[-1] and not session.history.unsaved


def test_the_exported_model_is_the_one_on_screen_with_the_latest_edit(use, session, tmp_path):
    session.apply(rule_commands.write_rule, "zebra", "Billing")
    use(exchange.export_model, tmp_path / "shared", "OK")
    columns = rule_columns(load_model_file(tmp_path / "shared.baca").model)
    assert columns == rule_columns(session.state.model)
    assert "zebra" in columns["rule"] and "none of the documents" in messages[-1]


def test_a_model_never_replaces_a_project(use, session, tmp_path):
    storage.save_project(session.state, tmp_path / "work.baca")
    use(exchange.export_model, tmp_path / "work.baca", "Replace", "OK")
    assert "may be a project" in messages[-1]
    assert storage.load_project(tmp_path / "work.baca").corpus == session.state.corpus


@pytest.mark.parametrize("command", [exchange.export_rules, exchange.export_model])
def test_cancelling_does_nothing_and_an_untrained_project_asks_for_no_file(use, session, command):
    use(command, None)
    assert session.state is support_desk()
    session.open(jobs.start(support_desk().corpus))
    with pytest.raises(BacaError, match="Train first"):
        use(command)
