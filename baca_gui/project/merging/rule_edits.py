"""Two copies' edits to rules, put as the three versions that `rules.merge` takes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from baca_gui.corpus.column_table import check_columns
from baca_gui.learning import training
from baca_gui.progress import Progress
from baca_gui.project.editing import list_commands
from baca_gui.project.merging.comparison import Changed, Comparison
from baca_gui.project.merging.decisions import ORDER, RULE_PARTS, Key, rule_keys
from baca_gui.project.merging.rewordings import rewordings
from baca_gui.project.rule_import.rule_changes import applied
from baca_gui.project.state import Due, State
from baca_gui.rules.edits import Edits
from baca_gui.rules.merge import UNKNOWN, Aspect, Difference, RuleState, RulesVersion, merge
from baca_gui.rules.rule_set import Flag, RuleSet

_DECIDED = Flag.OFF | Flag.DELETED | Flag.PINNED | Flag.WRITTEN | Flag.FIXED | Flag.ALWAYS


@dataclass(frozen=True, eq=False)
class RuleComparison:
    sides: Comparison
    ours: Edits
    theirs: Edits
    our_model: RuleSet
    their_model: RuleSet

    @cached_property
    def touched(self) -> RuleSet:
        """Each rule that either has edited."""
        return self.theirs.rules.joined(self.ours.rules).distinct()

    def differences(self) -> list[Difference]:
        """Where both have reworded a rule, one conflict stands for the rule that they added."""
        conflicts = {added: conflict for conflict, (_, added) in self._reworded.items()}
        return [conflicts.get(each, each) for each in self._by_rule]

    @cached_property
    def _reworded(self) -> dict[Difference, tuple[Difference, Difference]]:
        """Each such conflict, with the edits that take their side: deleting our rule, and adding theirs."""
        pairs = rewordings(self.sides, self.theirs.rules, self.ours.rules)
        if not pairs:
            return {}
        own, found = RulesVersion.of(self.ours.rules).rules, {}
        added = {each.rule_id: each for each in self._by_rule if each.aspect is Aspect.ADDED}
        for original, theirs, ours in pairs:
            if theirs in added and not self.theirs.shown.among([ours]).any():
                wordings = added[theirs].rule.wording, own[ours].wording
                conflict = Difference(Aspect.WORDING, theirs, own[original], *wordings, True)
                found[conflict] = (
                    Difference(Aspect.DELETED, ours, own[ours], None, own[ours], False),
                    added[theirs],
                )
        return found

    @cached_property
    def _by_rule(self) -> list[Difference]:
        """Mined rules that neither has touched are left out, so retraining makes no difference."""
        touched = self.touched
        keys = dict(zip(touched.ids.tolist(), rule_keys(touched), strict=True))
        plain = {each: RuleState(rule.wording) for each, rule in RulesVersion.of(touched).rules.items()}
        ours = self._version(self.ours, self.our_model, plain)
        theirs = self._version(self.theirs, self.their_model, plain)
        base = {
            each: rule
            for each, key in keys.items()
            if (rule := self._base(key, theirs.rules.get(each), ours.rules.get(each)))
        }
        # An "always" rule that we have ended has no place in their order.
        order = tuple(
            each
            for each in theirs.order
            if each in ours.order
            or Changed.THEIRS in self.sides.changed([keys[each]._replace(part="always")])
        )
        who = self.sides.changed([ORDER])
        was = ours.order if Changed.THEIRS in who else order
        found = merge(RulesVersion(base, was), theirs._replace(order=order), ours)
        return self._with_clashes(found, who == Changed.BOTH)

    def applied(self, state: State, chosen: Sequence[Difference], progress: Progress) -> State:
        if not chosen:
            return state
        chosen = [part for each in chosen for part in self._reworded.get(each, [each])]
        wanted = self.touched.among([each.rule_id for each in chosen if each.aspect is not Aspect.DELETED])
        needed = self.touched.take(wanted)
        check_columns(needed.columns, state.corpus.cells, state.corpus.name)
        known = {each.key() for each in state.edits.lists}
        if lacking := [each for each in needed.lists if each.key() not in known]:
            state = list_commands.set_lists(state, lacking).state
        state = state.ready_for_rules()
        source = self._undecided(state)
        changes = [part for each in chosen for part in _as_edits(each)]
        added = [each.rule_id for each in changes if each.aspect is Aspect.ADDED]
        named = source.among([each.rule_id for each in chosen]) & ~source.among(added)
        mined = source.take(named & ~source.among(state.model.rules.ids)).with_classes(state.classes)
        if len(mined):
            # Our model has not mined them, or we had deleted them: they come in to be edited.
            edits = replace(state.edits, rules=state.edits.rules.take(~state.edits.rules.among(mined.ids)))
            rules = state.model.rules.joined(mined.compacted())
            state = state.edited(Due.COUNTS, edits=edits, working=state.model.with_rules(rules))
        present = {*added, *state.model.rules.ids.tolist()}
        state = applied(state, [each for each in changes if each.rule_id in present], progress, source)
        return self._without_traces(state, chosen, progress)

    def _version(self, edits: Edits, model: RuleSet, plain: dict[int, RuleState]) -> RulesVersion:
        """A rule without a record counts as mined, unless it is a written one that the model lacks."""
        touched, own = self.touched, RulesVersion.of(edits.shown)
        written = np.r_[
            tuple(each.rules.ids[each.rules.has(Flag.WRITTEN)] for each in (self.ours, self.theirs))
        ]
        mined = ~touched.among(edits.rules.ids) & (touched.among(model.ids) | ~touched.among(written))
        rules = {each: plain[each] for each in touched.ids[mined].tolist()}
        rules |= {each: rule._replace(wording=plain[each].wording) for each, rule in own.rules.items()}
        return RulesVersion(rules, own.order)

    def _base(self, key: Key, theirs: RuleState | None, ours: RuleState | None) -> RuleState | None:
        """What the rule must have been, for just those to have changed it who did."""
        parts = [self.sides.changed([key._replace(part=part)]) for part in RULE_PARTS]
        if theirs and ours:
            values = zip(parts, theirs[1:], ours[1:], strict=True)
            return RuleState(ours.wording, *(_was(*each) for each in values))
        who = self.sides.changed(key._replace(part=part) for part in (*RULE_PARTS, "deleted"))
        rule = theirs or ours
        return _was(who, theirs, ours) if who != Changed.BOTH or not rule else rule._replace(note=UNKNOWN)

    def _with_clashes(self, found: list[Difference], both_ordered: bool) -> list[Difference]:
        """There is one OTHERWISE rule, and one order."""
        own, touched = self.ours.shown, self.touched
        deleted = [each.rule_id for each in found if each.aspect is Aspect.DELETED and not each.conflict]
        staying = RulesVersion.of(own.take(own.has(Flag.OTHERWISE) & ~own.among(deleted))).rules
        otherwise = set(touched.ids[touched.has(Flag.OTHERWISE)].tolist())

        def marked(each: Difference) -> Difference:
            if each.aspect is Aspect.ADDED and each.rule_id in otherwise and staying:
                return each._replace(ours=next(iter(staying.values())), conflict=True)
            return each._replace(conflict=both_ordered) if each.aspect is Aspect.ORDER else each

        return list(map(marked, found))

    def _undecided(self, state: State) -> RuleSet:
        """The rules alone. Their weights were fitted on other documents, so only a vote against is kept."""
        rules = self.touched.with_lists({each.key(): each for each in state.edits.lists})
        against = (rules.weight < 0) & ~rules.has(Flag.FIXED)
        rules = rules.flagged(add=Flag.WRITTEN, remove=_DECIDED & ~Flag.WRITTEN)
        rules = rules.changed(weight=np.where(against, -1, state.model.unfitted_weight), notes="")
        return training.without_fitted_weights(Edits(rules), state.settings).rules.flagged(
            remove=Flag.WRITTEN
        )

    def _without_traces(self, state: State, chosen: Sequence[Difference], progress: Progress) -> State:
        """The commands pin a rule and record its deletion, which an edit that was undone did not."""
        ids = [each.rule_id for each in chosen]
        pinned = np.r_[
            tuple(each.rules.ids[each.rules.has(Flag.PINNED)] for each in (self.ours, self.theirs))
        ]
        own = state.edits.shown
        own = own.take(own.among(ids) & own.has(Flag.PINNED) & ~own.among(pinned))
        unpinned = [
            Difference(Aspect.PINNED, each, rule, False, True, False)
            for each, rule in RulesVersion.of(own).rules.items()
        ]
        state = applied(state, unpinned, progress)
        rules = state.edits.rules
        undone = rules.has(Flag.DELETED) & rules.among(ids) & ~rules.among(self.theirs.rules.ids)
        if not undone.any():
            return state
        return state.edited(Due.NOTHING, edits=replace(state.edits, rules=rules.take(~undone)))


def _was(who: Changed, theirs: Any, ours: Any) -> Any:
    return UNKNOWN if who == Changed.BOTH else ours if who == Changed.THEIRS else theirs


def _as_edits(difference: Difference) -> list[Difference]:
    """Adding a rule makes it a written one, so a mined rule that comes back is put in and then edited."""
    rule = difference.rule
    if difference.aspect is not Aspect.ADDED or rule.written:
        return [difference]
    rule_id, plain = difference.rule_id, RuleState(rule.wording)
    return merge(*(RulesVersion({rule_id: each}) for each in (plain, rule, plain)))
