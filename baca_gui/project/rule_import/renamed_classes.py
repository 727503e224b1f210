"""Following the classes that were renamed in the project after a rule table was exported."""

from dataclasses import replace

import numpy as np

from baca_gui.project.rule_import.rule_rows import SheetRow
from baca_gui.rules.rule_set import RuleSet
from baca_gui.serving.export_record import checksum

ID_RANGE = 2**64


def follow_renames(rows: list[SheetRow], rules: RuleSet) -> dict[str, int]:
    """Puts the new names and ids in the rows. Gives, by new name, what that has added to the class's ids."""
    named = {row.cells["class"] for row in rows}
    shifts: dict[str, int] = {}
    for old in sorted(named.difference(rules.classes)):
        label = checksum(old)
        own = [(row, row.record) for row in rows if row.record and row.record.label == label]
        exported = [record.rule_id for _, record in own]
        for new in sorted({*rules.used_classes} - named - {*shifts}) if own else ():
            now = rules.take(rules.labels == rules.classes.index(new))
            then = replace(now, classes=(old,), labels=np.zeros_like(now.labels))
            if then.among(exported).sum() > min(len(exported), len(now)) / 2:
                shifts[new] = (int(now.ids[0]) - int(then.ids[0])) % ID_RANGE
                for row, record in own:
                    row.source = (record.rule_id + shifts[new]) % ID_RANGE
                    row.record = record._replace(rule_id=row.source, label=checksum(new))
                for row in rows:
                    if row.cells["class"] == old:
                        row.cells["class"] = new
                break
    return shifts
