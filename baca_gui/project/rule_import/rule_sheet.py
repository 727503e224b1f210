"""An edited rule table as two versions of the rules: as they were exported, and as the table has them now."""

import math
from collections import Counter

from baca_gui.project.rule_import.renamed_classes import ID_RANGE
from baca_gui.project.rule_import.rule_rows import SheetRow
from baca_gui.project.rule_import.sheet_weights import SheetWeights
from baca_gui.project.state import State
from baca_gui.rules.merge import UNKNOWN, RuleState, RulesVersion
from baca_gui.rules.rule_set import Flag
from baca_gui.serving.export_record import ExportRecord, Manifest, checksum
from baca_gui.serving.rule_cells import is_rendering_of
from baca_gui.wording import counted, listed

_SWITCHES = ("on", "always", "pinned")
# More rules than this that an export has and the project lacks were hardly chosen one by one.
_MAX_UNKNOWN = 20  # By judgement.


class Sheet:
    """Reads a table's rows into `base`, the rules as exported, and `theirs`, the rules as edited."""

    def __init__(
        self,
        rows: list[SheetRow],
        state: State,
        ours: RulesVersion,
        id_shifts: dict[str, int],
        carry_edits: bool,
    ) -> None:
        """With `carry_edits`, the edits that the table held at its export count as made in it."""
        self.notices: list[str] = []
        self.maybe_deleted: set[int] = set()
        """Rules that the table lacks, perhaps without anybody having deleted them."""
        self._state, self._ours, self._carry_edits = state, ours.rules, carry_edits
        self._rows = rows
        edits = state.edits.rules
        self._deleted = set(edits.ids[edits.has(Flag.DELETED)].tolist())
        self._records = {row.record.rule_id: row.record for row in rows if row.record}
        self._named = {row.rule_id for row in rows}
        self._base: dict[int, RuleState] = {}
        self._theirs: dict[int, RuleState] = {}

        self._keyed = self._by_key()
        mined = {each for each, rule in self._ours.items() if not rule.written}
        is_marked = any(row.source or row.cells.get("origin") == "mined" for row in rows)
        is_export = is_marked or len(mined & self._named) > len(mined) / 2
        self._added = {
            key for key, row in self._keyed.items() if self._is_added(key, row, is_export, is_marked)
        }
        # A row that was copied to make another rule has the record of its original.
        records = {key: it for key, row in self._keyed.items() if (it := self._records.get(key, row.record))}
        unmarked = set() if is_marked or not is_export else self._added
        # No export leaves a weight empty.
        doubtful = {key for key in unmarked if self._keyed[key].cells.get("weight", "absent").strip()}
        self._doubtful = doubtful if len(doubtful) > _MAX_UNKNOWN else set()
        rows_to_weigh = {key: row for key, row in self._keyed.items() if key not in self._doubtful}
        self._weights = SheetWeights(rows_to_weigh, records, self._added - doubtful, state)
        self.notices += self._weights.notices
        for key, row in self._keyed.items():
            self._read(key, row, records.get(key))
        self._drop_foreign_mined()
        if is_export:
            self._find_deleted(id_shifts)
        self._refuse_second_otherwise()
        self._notice_lost_classes()
        self.base = RulesVersion(self._base, self._exported_order())
        self.theirs = RulesVersion(self._theirs, self._stated_order())

    def _by_key(self) -> dict[int, SheetRow]:
        """A row whose rule or class was changed goes by the rule that it replaces."""
        keyed: dict[int, SheetRow] = {}
        for row in self._rows:
            if row.rule_id is None or row.error:
                continue
            is_new = not any(row.rule_id in each for each in (self._ours, self._records, self._deleted))
            replaces = is_new and row.source not in self._named and row.source not in keyed
            keyed[row.source if replaces and row.source else row.rule_id] = row
        return keyed

    def _is_added(self, key: int, row: SheetRow, is_export: bool, is_marked: bool) -> bool:
        """Whether somebody wrote the row, rather than an export."""
        if key in self._records or key == row.source:
            return False
        if not is_marked:
            return not (is_export and key in self._ours)
        return bool(row.source) or row.cells.get("origin") not in ("mined", "written")

    def _read(self, key: int, row: SheetRow, record: ExportRecord | None) -> None:
        ours = self._ours.get(key)
        wording = row.wording if key == row.rule_id else ours.wording if ours else UNKNOWN
        untouched = RuleState(wording)
        was = untouched
        if record:
            notes = row.cells.get("note", ""), ours.note if ours and key not in self._added else "", ""
            lost = UNKNOWN if "note" in row.cells else ""
            note = next((each for each in notes if checksum(each) == record.note), lost)
            was = RuleState.of(wording, record.weight, record.flags, note)
        elif ours:
            # Whatever was decided about it may be older or newer than the table.
            decided = zip(untouched[1:-1], ours[1:-1], strict=True)
            was = RuleState._make(
                (wording, *(one if one == now else UNKNOWN for one, now in decided), ours.written)
            )
        theirs = self._as_stated(key, row, was, has_record=record is not None)
        is_written = key in self._added or (not record and not ours and row.cells.get("origin") == "written")
        self._theirs[key] = theirs._replace(written=True) if is_written else theirs

        if key in self._deleted and (is_written or not record):
            self._base[key] = untouched
        elif ours and not record:
            self._base[key] = was
        elif is_written:
            if key in self._doubtful:
                self._base[key] = untouched
        elif self._carry_edits:
            if ours or theirs == untouched:
                self._base[key] = untouched
        else:
            # A written rule that the project never had is not lost without a word.
            never_had = was.written and not ours and key not in self._deleted
            self._base[key] = untouched if never_had else was

    def _as_stated(self, key: int, row: SheetRow, base: RuleState, has_record: bool) -> RuleState:
        """A column that is missing changes nothing. Nor, without a record, does an empty cell."""
        cells, stated, ours = row.cells, row.stated, self._ours.get(key)
        changes = {name: stated[name] for name in _SWITCHES if name in stated}
        if has_record:
            blank = RuleState._field_defaults
            changes = {name: blank[name] for name in _SWITCHES if name in cells} | changes
        if cells.get("note", "").strip() or (has_record and "note" in cells):
            changes["note"] = (
                ours.note if ours and is_rendering_of(ours.note, cells["note"]) else cells["note"]
            )
            if has_record and base.note == cells["note"]:
                del changes["note"]

        is_emptied = "weight" in cells and "weight" not in stated
        if key in self._weights.typed:
            cell, now = self._weights.typed[key], ours.weight if ours else None
            changes["weight"] = now if now is not None and math.isclose(cell, now, rel_tol=1e-9) else cell
        elif (is_emptied and (has_record or stated.get("fixed"))) or (
            has_record and stated.get("fixed") is False
        ):
            changes["weight"] = None
        elif has_record and stated.get("fixed") and base.weight is None and ours:
            self._fix_present_weight(key, changes)
        theirs = base._replace(wording=row.wording, **changes)
        # As in the window, a note or "always" pins its rule.
        is_held = theirs.note or (theirs.always is True and not has_record)
        return theirs._replace(pinned=base.pinned) if is_held and not theirs.pinned else theirs

    def _fix_present_weight(self, key: int, changes: dict[str, object]) -> None:
        notice = (
            'TRUE under "fixed" fixes no weight of a finished project, since those were learnt from the '
            "held-back documents too. Type the weight that you want."
        )
        if self._state.twin is None:
            changes["weight"] = self._weights.present[key]
        elif notice not in self.notices:
            self.notices.append(notice)

    def _drop_foreign_mined(self) -> None:
        """Filling a column must not bring back, as the user's own, the rules that Finish mined."""
        foreign = [
            key
            for key, rule in self._theirs.items()
            if not (rule.written or key in self._ours or key in self._deleted)
            and rule != self._base.get(key)
            and key == self._keyed[key].rule_id
        ]
        if len(foreign) > _MAX_UNKNOWN and self._state.dataset.holds_back:
            for key in foreign:
                del self._theirs[key]
                self._base.pop(key, None)
            self.notices.append(
                f"Not taken: changes to {len(foreign):,} mined rules that the project does not have. They "
                "may come from the held-back documents, and would make the figures too high."
            )

    def _find_deleted(self, id_shifts: dict[str, int]) -> None:
        spared = {each for row in self._rows if row.error for each in (row.source, row.rule_id)}
        missing = {
            key: rule for key, rule in self._ours.items() if key not in self._theirs and key not in spared
        }
        if missing and any(
            row.error and not (row.source or row.rule_id or "id" in row.cells) for row in self._rows
        ):
            self.notices.append(
                f"Kept {counted(len(missing), 'rule')} that the table lacks, because a row with an error may "
                "stand for any of them: mend the errors and import again."
            )
            return
        manifest = Manifest(self._records.values()) if self._records else None
        gone, kept = {}, 0
        for key, rule in missing.items():
            old_id = (key - id_shifts.get(rule.wording.label, 0)) % ID_RANGE
            exported = manifest.holds(old_id) if manifest else None
            if manifest and exported:
                gone[key] = rule if manifest.holds_as(old_id, rule) else rule._replace(note=UNKNOWN)
            elif exported is None and rule.touched:
                kept += 1
            elif exported is None:
                gone[key] = rule
                if manifest or not self._weights.is_current:
                    self.maybe_deleted.add(key)
        self._base |= gone
        self.maybe_deleted |= self._filtered_out(gone)
        if kept:
            self.notices.append(
                f"Kept {counted(kept, 'rule')} of your own that the table lacks: it does not tell whether "
                "they were exported."
            )

    def _filtered_out(self, gone: dict[int, RuleState]) -> set[int]:
        """A copy of some classes, or of less than half of the rows, is likelier than so much deleting."""
        present = Counter(rule.wording.label for rule in self._theirs.values())
        absent = {rule.wording.label for rule in gone.values() if not rule.written} - present.keys()
        others = sum(rule.wording.label not in absent for rule in gone.values())
        is_most = others > len(self._theirs) or len(self._rows) < 0.5 * max(
            (each.size for each in self._records.values() if not absent), default=0
        )
        return {key for key, rule in gone.items() if is_most or rule.wording.label in absent}

    def _refuse_second_otherwise(self) -> None:
        rules = self._state.model.rules
        standing = rules.ids[rules.has(Flag.OTHERWISE)].tolist()
        is_taken = any(
            self._keyed[key].wording.text == "OTHERWISE"
            if key in self._theirs
            else self._base.get(key) != self._ours[key] or key in self.maybe_deleted
            for key in standing
        )
        for key, rule in list(self._theirs.items()):
            if rule.wording.text == "OTHERWISE" and key not in standing and rule != self._base.get(key):
                if is_taken:
                    self._keyed[key].error = "There can be one OTHERWISE rule: remove this row or the other."
                    del self._theirs[key]
                    self._base.pop(key, None)
                is_taken = True

    def _notice_lost_classes(self) -> None:
        exported = {rule.wording.label for rule in self._base.values() if rule.wording is not UNKNOWN}
        if lost := sorted(exported.difference(self._state.classes)):
            self.notices.append(
                f"The project no longer has {listed(lost)}. If you merged it into another class, export "
                "again: rows that were deleted under its old name delete nothing."
            )

    def _exported_order(self) -> tuple[int, ...]:
        turns = {key: record.priority for key, record in self._records.items() if record.priority}
        return () if self._carry_edits else tuple(sorted(turns, key=turns.__getitem__))

    def _stated_order(self) -> tuple[int, ...]:
        """Those with no priority come last. Among equals, the one that was moved there comes first."""

        def turn(key: int) -> tuple[float, bool, float]:
            was = (self._records[key].priority if key in self._records else 0) or math.inf
            row = self._keyed[key]
            now = row.stated.get("priority", math.inf if "priority" in row.cells else was)
            return now, (now == was) == (now < math.inf), was

        always = [key for key, rule in self._theirs.items() if rule.always is True]
        if not any(turn(key)[0] < math.inf for key in always):
            return ()
        return tuple(sorted(always, key=turn))
