"""Finding the rules that are worth a second look, each with a fix."""

from collections.abc import Iterator, Sequence
from enum import Enum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.examples import Examples
from baca_gui.learning.unlabelled.use import learns_from_pool
from baca_gui.progress import SILENT, Progress
from baca_gui.project import jobs
from baca_gui.project.editing.rule_commands import delete_rules, set_class
from baca_gui.project.rule_check.leaks import find_leaks
from baca_gui.project.rule_check.redundancy import MIN_DOCUMENTS, OWN, Rows, twins, wider_rules
from baca_gui.project.state import Change, State
from baca_gui.rules.matching import Matcher, Matches, match
from baca_gui.rules.rule_set import INACTIVE, Flag, RuleSet
from baca_gui.wording import counted, listed

MAX_CHECKED = 50_000


class FindingKind(Enum):
    CONTRADICTORY = "Contradictory"
    NEVER_MATCHES = "Never matches"
    LEAK = "Suspected leak"
    DUPLICATE = "Duplicate"
    SUBSUMED = "Subsumed"


class Finding(NamedTuple):
    """A fault in some rules. Its fix ignores `lines`, moves the rules to `move_to`, or else deletes them."""

    kind: FindingKind
    ids: NDArray[np.uint64]
    reason: str
    lines: tuple[str, ...] = ()
    move_to: str = ""
    kept: int | None = None
    """The id of the rule that they are compared with."""

    @property
    def remedy(self) -> str:
        if self.lines:
            return "Ignore the line" if len(self.lines) == 1 else f"Ignore {len(self.lines)} lines"
        return "Move the rule" if self.move_to else f"Delete {counted(len(self.ids), 'rule')}"


def check_rules(state: State, progress: Progress = SILENT) -> list[Finding]:
    """By kind, and within a kind the weightiest first. Switched-off rules are left alone."""
    progress.report("Checking the rules")
    dataset, method = state.dataset, state.settings.chosen_method
    rows = dataset.training_rows
    examples = dataset.training
    if learns_from_pool(examples, state.settings):
        rows = np.union1d(rows, dataset.pool_rows)
        examples = dataset.subset(rows)
    if len(rows) > MAX_CHECKED:
        rows = rows[:: -(-len(rows) // MAX_CHECKED)]
        examples = dataset.subset(rows)
    rules = state.model.rules
    rules = rules.take(~rules.has(INACTIVE | Flag.OTHERWISE))
    if not len(rules):
        return []
    fires_on, fingerprints = _fingerprints(rules, examples, progress)
    rules = rules.changed(fires_on=fires_on)
    findings = [] if examples.multi_label else [*_contradictory(rules), *_misfiled(rules, examples)]
    findings += _never_matching(rules, state)

    # A vote against a class is no twin of a vote for it.
    live = np.flatnonzero((fires_on > 0) & (rules.weight >= 0))
    rules, fingerprints = rules.take(live), fingerprints[live]
    findings += _leaks(rules, [state.corpus.texts[row] for row in rows.tolist()], examples, progress)
    twin = twins(rules, fingerprints, method)
    for kept, others in _grouped(twin):
        verb = "matches" if len(others) == 1 else "match"
        same, label = counted(int(rules.fires_on[kept]), "document"), listed([rules.label(kept)])
        reason = f"{_named(rules, others)} {verb} the same {same} as {_named(rules, [kept])}, for {label}."
        findings.append(_against(FindingKind.DUPLICATE, rules, kept, others, reason))
    progress.check()
    rules = rules.take(twin < 0)
    for wider, others in _grouped(wider_rules(rules, method, progress)):
        verb = "matches" if len(others) == 1 else "match"
        why = "always decides" if rules.flags[wider] & Flag.ALWAYS else "is at least as reliable"
        reason = f"{_named(rules, others)} {verb} only where {_named(rules, [wider])} does, which {why}."
        findings.append(_against(FindingKind.SUBSUMED, rules, wider, others, reason))
    return findings


def fix(state: State, findings: Sequence[Finding]) -> Change:
    """The quick fixes: all but those of leaks."""
    changes = []
    for finding in findings:
        if finding.move_to:
            changes.append(set_class(state, finding.ids, finding.move_to))
            state = changes[-1].state
    if unwanted := [finding.ids for finding in findings if not finding.move_to]:
        changes.append(delete_rules(state, np.concatenate(unwanted)))
    label = changes[0].label if len(changes) == 1 else f"Fix {counted(len(findings), 'finding')}"
    return Change(label, changes[-1].state)


def fix_leaks(state: State, findings: Sequence[Finding], progress: Progress = SILENT) -> Change:
    """Slow, since the documents are read again. Any other findings are fixed in the same step."""
    if quick := [finding for finding in findings if not finding.lines]:
        state = fix(state, quick).state
    lines = [line for finding in findings for line in finding.lines]
    change = jobs.ignore_lines(state, tuple(dict.fromkeys([*state.edits.ignored_lines, *lines])), progress)
    ignoring = f"Ignore {counted(len(set(lines)), 'repeated line')}"
    return Change(f"Fix {counted(len(findings), 'finding')}" if quick else ignoring, change.state)


def _named(rules: RuleSet, rows: Sequence[int] | Rows) -> str:
    more = f" and {counted(len(rows) - 1, 'more rule')}" if len(rows) > 1 else ""
    return f"“{rules.text(rows[0])}”{more}"


def _against(kind: FindingKind, rules: RuleSet, kept: int, others: Rows, reason: str) -> Finding:
    return Finding(kind, rules.ids[others], reason, kept=int(rules.ids[kept]))


def _grouped(partner: Rows) -> Iterator[tuple[int, Rows]]:
    """Each rule that is a partner, with the rules whose partner it is; the largest group first."""
    rows = np.flatnonzero(partner >= 0)
    rows = rows[np.argsort(partner[rows], kind="stable")]
    partners, starts, sizes = np.unique(partner[rows], return_index=True, return_counts=True)
    for group in np.argsort(-sizes, kind="stable").tolist():
        yield int(partners[group]), rows[starts[group] : starts[group] + sizes[group]]


def _fingerprints(rules: RuleSet, examples: Examples, progress: Progress) -> tuple[np.ndarray, np.ndarray]:
    """Each rule's number of matches, and a number that is equal for rules with the same matches."""
    tickets = np.random.default_rng(0).integers(0, 2**64, len(examples), np.uint64)

    def tally(start: int, _stop: int, matches: Matches) -> np.ndarray:
        sums = np.zeros(len(rules), np.uint64)
        np.add.at(sums, matches.rule, tickets[matches.document + start])
        return np.stack([np.bincount(matches.rule, minlength=len(rules)).astype(np.uint64), sums])

    fires_on, fingerprints = np.sum(Matcher(rules, examples.index).map_batches(tally, progress), axis=0)
    return fires_on, fingerprints


def _contradictory(rules: RuleSet) -> Iterator[Finding]:
    """Mined rules may well share a word between classes, so one of the two must be the expert's."""
    own, favouring = rules.has(OWN), (rules.weight > 0) | (rules.has(Flag.WRITTEN) & (rules.weight == 0))
    shared = np.flatnonzero(np.isin(rules.keys, rules.keys[own]) & favouring)
    shared = shared[np.lexsort((-rules.confidence[shared], ~own[shared], rules.keys[shared]))]
    _, firsts, group = np.unique(rules.keys[shared], return_index=True, return_inverse=True)
    kept = shared[firsts[group]]
    partner = np.full(len(rules), -1)
    partner[shared] = np.where((kept != shared) & own[kept], kept, -1)
    for row, others in _grouped(partner):
        label, rivals = listed([rules.label(row)]), listed(map(rules.label, others))
        reason = f"{_named(rules, [row])} is your rule for {label}, but also votes for {rivals}."
        yield _against(FindingKind.CONTRADICTORY, rules, row, others, reason)


def _misfiled(rules: RuleSet, examples: Examples) -> Iterator[Finding]:
    """The expert's rules whose documents are nearly all of one other class."""
    own = rules.take(rules.has(OWN) & (rules.fires_on >= MIN_DOCUMENTS) & (rules.weight >= 0)).compacted()
    matches = match(own, examples.index)
    by_rule = np.argsort(matches.rule)
    starts = np.searchsorted(matches.rule[by_rule], np.arange(len(own) + 1))
    for row in range(len(own)):
        sizes = examples.truth[matches.document[by_rule[starts[row] : starts[row + 1]]]].sum(axis=0)
        best = int(sizes.argmax())
        # A class without documents is the expert's own idea, which the labels cannot speak against.
        if (
            best != own.labels[row]
            and sizes[best] > 0.75 * sizes.sum()
            and examples.class_sizes[own.labels[row]]
        ):
            name = examples.classes[best]
            reason = (
                f"{_named(own, [row])} is a rule for {listed([own.label(row)])}, but "
                f"{sizes[best]:,} of its {sizes.sum():,} documents are {listed([name])}."
            )
            yield Finding(FindingKind.CONTRADICTORY, own.ids[[row]], reason, move_to=name)


def _never_matching(rules: RuleSet, state: State) -> Iterator[Finding]:
    idle = rules.take(rules.fires_on == 0).compacted()
    for row in np.setdiff1d(np.arange(len(idle)), match(idle, state.dataset.index).rule).tolist():
        yield Finding(
            FindingKind.NEVER_MATCHES, idle.ids[[row]], f"{_named(idle, [row])} matches no document."
        )


def _leaks(rules: RuleSet, texts: list[str], examples: Examples, progress: Progress) -> Iterator[Finding]:
    pull = rules.weight * rules.fires_on
    leaks = find_leaks(rules, texts, examples.index, progress)
    for rows, lines, documents in sorted(leaks, key=lambda leak: -pull[leak.rows].sum()):
        rows = rows[np.argsort(-pull[rows], kind="stable")]
        verb = "rests" if len(rows) == 1 else "rest"
        reason = f"{_named(rules, rows)} {verb} on a line that {documents:,} documents repeat: “{lines[0]}”"
        yield Finding(FindingKind.LEAK, rules.ids[rows], reason, tuple(lines))
