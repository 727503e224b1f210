"""Comparing a batch with a model's profile, and saying what changed."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.index import TextIndex
from baca_gui.corpus.labels import spelling_key
from baca_gui.corpus.near_duplicates import groups
from baca_gui.evaluation.drift import rates
from baca_gui.evaluation.drift.rates import RuleChange, Withheld
from baca_gui.evaluation.drift.sampling import Sample
from baca_gui.evaluation.drift.topics import new_topics
from baca_gui.evaluation.drift.words import WordUses
from baca_gui.model_file.profile import Profile
from baca_gui.progress import SILENT, Progress
from baca_gui.rules.matching import match
from baca_gui.rules.model import Model
from baca_gui.wording import counted

MIN_DOCUMENTS = 30  # By judgement: of different documents, on either side.
MAX_RULES = 200
EXAMPLES = 5
WORDS_IN_NAME = 3
_ONE_CASE = "Capitals do not mark names here, as they did in training, so a new topic is more easily missed."


class Topic(NamedTuple):
    words: tuple[str, ...]
    share: float
    rows: NDArray[np.intp]
    """Its documents among those compared, the most typical first and their copies last."""
    examples: tuple[str, ...]
    """The texts of the first few."""
    labels: dict[str, int]
    """What the model calls them, the commonest first. "" stands for no label."""

    @property
    def name(self) -> str:
        return ", ".join(self.words[:WORDS_IN_NAME])

    def class_name(self, classes: Sequence[str]) -> str:
        """A name to offer, which no class has."""
        taken = set(map(spelling_key, classes))
        name = next((word for word in self.words if spelling_key(word) not in taken), "new topic")
        return name[0].upper() + name[1:] if any(each[0].isupper() for each in classes) else name

    @property
    def labelled_as(self) -> str:
        parts = [f"{name or 'no label'} {count:,}" for name, count in self.labels.items()]
        return ", ".join(parts[:EXAMPLES]) + ", …" * (len(parts) > EXAMPLES)


@dataclass(frozen=True, eq=False)
class DriftReport:
    documents: int
    compared: int
    withheld: Withheld
    topics: tuple[Topic, ...] = ()
    rules: tuple[RuleChange, ...] = ()
    """At most `MAX_RULES` of the `changed_rules`."""
    changed_rules: int = 0
    obstacle: str = ""
    """Why topics and rules could not be compared, if so."""
    caveat: str = ""

    @property
    def warnings(self) -> list[str]:
        """A sentence for each kind of change."""
        said = []
        if topics := self.topics:
            share = sum(each.share for each in topics)
            what = "a new topic" if len(topics) == 1 else f"{len(topics)} new topics"
            names = "; ".join(each.name for each in topics[:WORDS_IN_NAME])
            more = "; …" if len(topics) > WORDS_IN_NAME else "."
            said.append(f"{share:.0%} of these documents are on {what}: {names}{more}")
        if count := self.changed_rules:
            said.append(f"{counted(count, 'rule fires', 'rules fire')} much more or less often than before.")
        return [*said, self.withheld_sentence] if self.withheld.rose else said

    @property
    def withheld_sentence(self) -> str:
        before, now, _ = self.withheld
        if before is None:
            return f"{now:.1%} got no label. There is no earlier figure, from unseen documents, to compare."
        return f"{now:.1%} got no label, against {before:.1%} before."

    @property
    def notices(self) -> list[str]:
        sampled = f"This is from a random sample of {self.compared:,} of the {self.documents:,} documents."
        return list(
            filter(None, [self.obstacle, self.caveat, sampled if self.compared < self.documents else ""])
        )


def _added_classes(model: Model, profile: Profile) -> NDArray[np.bool_]:
    """Those made of an earlier batch's topic: most of their rules fired mainly on documents added from it."""
    rules, size = model.rules, len(model.classes)
    voting = rules.weight > 0
    understated = voting & np.isin(np.arange(len(rules)), profile.understated)
    own, whole = (np.bincount(rules.labels[each], minlength=size) for each in (understated, voting))
    return np.asarray(2 * own > whole)


def compare(model: Model, profile: Profile, sample: Sample, progress: Progress = SILENT) -> DriftReport:
    progress.report("Looking for changes")
    progress = progress.quiet()
    whole = TextIndex.build(sample.texts, model.analyzer, progress, sample.columns)
    predictions = model.classify(whole, progress, reasons=False)
    # A text that comes a hundred times is no more evidence than one.
    _, distinct, copy_of = np.unique(groups(whole), return_index=True, return_inverse=True)
    no_label = float((predictions.label < 0).sum() / max(1, len(whole)))
    known = sample.documents, len(whole), rates.withheld(profile, no_label, len(distinct))
    if min(len(distinct), profile.documents) < MIN_DOCUMENTS:
        where = "this batch" if len(distinct) < MIN_DOCUMENTS else "training"
        return DriftReport(
            *known,
            obstacle=f"Comparing topics and rules takes {MIN_DOCUMENTS} different documents in {where}.",
        )
    index, names = whole.take(distinct), model.label_names(predictions)

    topics, uses = [], WordUses.of(index)
    leading, added = predictions.points[distinct].argmax(axis=1), _added_classes(model, profile)
    for group in new_topics(profile, index, uses, leading, added, progress):
        first = distinct[group.rows]
        places = np.append(first, np.setdiff1d(np.flatnonzero(np.isin(copy_of, group.rows)), first))
        labels = Counter(name for place in places.tolist() for name in names[place] or ("",))
        examples = tuple(sample.texts[place] for place in first[:EXAMPLES].tolist())
        share = len(places) / len(whole)
        topics.append(Topic(group.words, share, sample.rows[places], examples, dict(labels.most_common())))

    fires = rates.fire_counts(model, index, progress)
    changed = rates.changed_rules(model, profile, fires, len(index))
    rules = model.rules.take(changed[:MAX_RULES])
    matches = match(rules.compacted(), whole, progress)
    changes = tuple(
        RuleChange(
            int(rules.ids[place]),
            rules.text(place),
            rules.label(place),
            float(profile.fires[row] / profile.documents),
            float(fires[row] / len(index)),
            sample.rows[matches.document[matches.rule == place]],
        )
        for place, row in enumerate(changed[:MAX_RULES].tolist())
    )
    return DriftReport(
        *known, tuple(topics), changes, len(changed), caveat=_ONE_CASE * uses.hides_names(profile)
    )
