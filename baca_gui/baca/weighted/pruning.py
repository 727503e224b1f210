"""From all the candidates down to the rule budget."""

from collections.abc import Iterable, Iterator

import numpy as np

from baca_gui.baca.learning import Learned, Lesson
from baca_gui.baca.weighted.candidates import LENGTH_FACTOR, Candidates
from baca_gui.baca.weighted.fitting import Entrants, Fit
from baca_gui.baca.weighted.postings import Postings
from baca_gui.progress import SILENT, Progress
from baca_gui.rules.model import Model
from baca_gui.rules.rule_set import RuleSet

STAGE = "Choosing and weighing rules"
# Rules a class. They do not depend on the budget, so one descent passes by every size.
RUNGS = (400, 240, 150, 100, 60, 40, 25, 15, 10, 6, 4, 2)


def fit(candidates: Candidates, lesson: Lesson, progress: Progress = SILENT) -> Learned:
    ((_, model),) = ladder(candidates, lesson, [lesson.settings.rules_per_class], progress)
    return Learned(model, candidates.notices)


def ladder(
    candidates: Candidates, lesson: Lesson, sizes: Iterable[int], progress: Progress = SILENT
) -> Iterator[tuple[int, Model]]:
    """The model that `fit` gives for each number of rules a class, the largest first."""
    progress.report(STAGE)
    examples = lesson.examples
    kept = lesson.kept.with_classes(examples.classes)
    mined = len(candidates.words)
    kept_postings = Postings.of_rules(kept, examples.index, candidates.factor, progress)
    own = Entrants.of_rules(kept, kept_postings, examples, progress)
    entrants = own._replace(columns=own.columns + mined).joined(_admitted(candidates, lesson))
    current = Fit(candidates.postings.joined(kept_postings), entrants, examples)
    current.improve(progress, 5)

    def pruned(fit: Fit, size: int) -> Fit:
        rules = fit.entrants
        worth = np.where(rules.columns >= mined, np.inf, rules.weight**2 * rules.curvature)
        most = len(kept) + size * len(examples.classes) if size else None
        return fit.keeping(np.sort(np.argsort(-worth, kind="stable")[:most]))

    rungs = list(RUNGS)
    for size in sorted(set(sizes), key=lambda size: -size if size else -np.inf):
        while size and rungs and rungs[0] > size:
            current = pruned(current, rungs.pop(0))
            current.improve(progress, 3)
        final = pruned(current, size)
        final.improve(progress)
        rules = final.entrants
        own = rules.take(rules.columns >= mined)
        rules = rules.take((rules.columns < mined) & (rules.weight != 0))
        support = final.postings.supports[rules.columns]
        found = RuleSet.from_word_sets(
            examples.index,
            examples.classes,
            rules.labels,
            candidates.words[rules.columns],
            weight=rules.weight,
            support=support,
            fires_on=support,
            confidence=rules.hits / support,
        )
        everything = kept.changed(own.columns - mined, weight=own.weight).joined(found).ranked()
        yield (
            size,
            Model(
                everything,
                examples.index.analyzer,
                final.baselines,
                LENGTH_FACTOR,
                examples.multi_label,
                lesson.settings.min_margin,
            ),
        )


def _admitted(candidates: Candidates, lesson: Lesson) -> Entrants:
    """The candidates that reach their class's threshold and that the expert has not touched."""
    rules, classes = candidates.entrants, lesson.examples.classes
    least = np.array([lesson.settings.weighted_support.of(name).floor for name in classes])
    admitted = candidates.postings.supports[rules.columns] >= least[rules.labels]
    if len(lesson.barred):
        terms = lesson.examples.index.terms
        named = RuleSet.from_terms(
            classes, terms, terms, candidates.words[rules.columns], labels=rules.labels
        )
        admitted &= ~named.among(lesson.barred)
    return rules.take(admitted)
