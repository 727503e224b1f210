"""Editing an exported rule table as a person would."""

from baca_gui.corpus.writing import write_table
from baca_gui.project.rule_import.importing import apply_import, plan_import
from baca_gui.serving.rule_table import rule_columns

# The columns that the first release did not write.
NEWER = ("baseline", "length_scale", "length_floor", "other_baselines", "importance", "exported")


def rows_of(model):
    columns = rule_columns(model)
    return [dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True)]


def by_name(rows):
    return {(row["rule"], row["class"]): row for row in rows}


def ids(*rows):
    return [int(row["id"][1:], 16) for row in rows]


def mined(rows):
    return [
        row for row in rows if row["origin"] == "mined" and row["on"] and not (row["pinned"] or row["fixed"])
    ]


def saved(rows, path, without=()):
    names = [name for name in dict.fromkeys(name for row in rows for name in row) if name not in without]
    write_table(path, {name: [row.get(name) for row in rows] for name in names})
    return path


def imported(state, rows, folder, suffix=".csv", without=(), also=()):
    """The state after the plain changes, and those of the kinds in `also`; and the plan."""
    plan = plan_import(state, saved(rows, folder / f"rules{suffix}", without))
    chosen = [each for kind in ("changes", *also) for each in getattr(plan, kind)]
    return apply_import(state, plan, chosen).state, plan


def is_empty(plan):
    return not (plan.changes or plan.conflicts or plan.missing or plan.errors)
