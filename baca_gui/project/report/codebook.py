"""The report's codebook: every rule that counts, and all else that a score is made of."""

from collections.abc import Iterator

import numpy as np

from baca_gui.project.report.markup import Html, joined, note, own, table, tag
from baca_gui.rules.model import Model
from baca_gui.rules.rule_set import INACTIVE, Flag, RuleSet
from baca_gui.rules.strength import LengthFactor
from baca_gui.wording import counted, listed

# A class with more rules is folded away, so that a browser need not lay it out.
MAX_UNFOLDED_RULES = 2_000
_STANDING = {Flag.WRITTEN: "written", Flag.FIXED: "weight typed"}


def codebook_section(model: Model) -> Iterator[Html]:
    active = model.rules.take(~model.rules.has(INACTIVE))
    turns = {rule_id: turn for turn, rule_id in enumerate(active.ids[active.has(Flag.ALWAYS)].tolist(), 1)}
    rules = active.ranked()
    yield tag("h2", "Codebook", class_="new-page")
    yield note(
        f"All {counted(len(rules), 'rule')} that count. Support is the number of training documents that a "
        "rule matches; confidence, the share of them in its class."
    )
    yield from _scoring(model)
    for label, name in enumerate(rules.classes):
        own_rules = rules.take(rules.labels == label).compacted()
        yield tag("h3", own(name))
        titles = "Rule", "Weight", "Support", "Confidence", "Note"
        listing = tag("div", table(titles, _lines(own_rules, turns), text=(0, 4)), class_="rules")
        if len(own_rules) > MAX_UNFOLDED_RULES:
            listing = tag("details", tag("summary", f"Show its {len(own_rules):,} rules"), listing)
        yield listing if len(own_rules) else note("No rules.")
    if model.length_factor and model.length_factor.importance is not None:
        yield tag("h3", "Importance of words")
        yield note("By stem. Any other word has an importance of 0.")
        words = ((own(term), _number(value)) for term, value in sorted(model.length_factor.importance))
        yield tag("div", table(("Word", "Importance"), words), class_="importance")


def _number(value: float) -> str:
    """Scores are counted in thousandths, so this is enough to give them again."""
    return f"{value:.6f}".rstrip("0").rstrip(".")


def _scoring(model: Model) -> Iterator[Html]:
    yield tag("h3", "How a document is scored")
    if model.length_factor is None:
        yield tag("p", "score(class) = baseline + Σ weight", class_="formula")
        yield note("The sum is over the class's rules that match the document, however often.")
    else:
        yield tag(
            "p", "score(class) = baseline + Σ weight × (1 + ln count) × length factor", class_="formula"
        )
        yield tag("p", _length_formula(model.length_factor), class_="formula")
        yield note(
            "The first sum is over the class's rules that match the document, each product rounded to three "
            "decimals. A rule's count is how often its word or phrase occurs: the least over AND and NEAR, "
            "the most over OR. The second sum is over the document's distinct stems, stop words included "
            "and ignored text left out; "
            "where it leaves 0 under the root, that counts as 1."
        )
    yield note(
        "The first “always” rule that matches decides. Otherwise ",
        "a document can get several classes, by their scores."
        if model.multi_label
        else "the best score wins, among the classes that a matching rule votes for.",
        f" With a margin below {model.min_margin:g}, no label is given." * bool(model.min_margin),
        *(
            f" For {listed([name])}, the least margin is {margin:g} instead."
            for name, margin in model.class_margins
        ),
    )
    baselines = zip(map(own, model.classes), map(_number, model.baselines.tolist()), strict=True)
    yield tag("div", table(("Class", "Baseline"), baselines), class_="baselines")


def _length_formula(factor: LengthFactor) -> str:
    word = "(1 + ln count)²" if factor.importance is None else "(importance × (1 + ln count))²"
    return f"length factor = {_number(factor.scale)} / √({_number(factor.floor)} + Σ {word})"


def _lines(rules: RuleSet, turns: dict[int, int]) -> Iterator[tuple[object, ...]]:
    votes = rules.voting
    marked = set(np.flatnonzero(rules.flags).tolist())
    for row, (rule_id, text) in enumerate(zip(rules.ids.tolist(), rules.texts(), strict=True)):
        words = (part for word in text.split(" ") for part in (word if word.isascii() else own(word), " "))
        standing = [f"always decides, turn {turns[rule_id]}"] if rule_id in turns else []
        standing += [said for flag, said in _STANDING.items() if row in marked and rules.flags[row] & flag]
        remarks = [own(rules.notes[row]), note(", ".join(standing))] if rules.notes[row] or standing else []
        yield (
            joined(words) if rules.lengths[row] else own(text),
            _number(rules.weight[row]) if votes[row] else "–",
            int(rules.support[row]),
            float(rules.confidence[row]),
            joined(remarks),
        )
