"""Whether wrong labels are what puts a target precision out of reach."""

from weakref import WeakKeyDictionary

import numpy as np

from baca_gui.corpus.examples import Examples
from baca_gui.errors import BacaError
from baca_gui.progress import SILENT, Progress
from baca_gui.rules.model import Model
from baca_gui.settings import MAX_MARGIN, Settings

MAX_SAMPLE = 20_000
OPENING = "Wrong labels stand in the way of the target"
# No edit of the rules changes it.
_shares: WeakKeyDictionary[Examples, float] = WeakKeyDictionary()


def wrong_labels_notice(
    examples: Examples, settings: Settings, model: Model, progress: Progress = SILENT
) -> tuple[str, ...]:
    """A sentence, if they use up at least half of the errors that a missed target allows."""
    if not _missed_targets(settings, model) or (settings.positive and not examples.labelled.all()):
        return ()
    share = wrong_share(examples, settings.seed, progress)
    cause = as_cause(share, max(_missed_targets(settings, model)))
    return (f"{cause} Check labels at random on the Label page, or see baca suspects.",) if cause else ()


def as_cause(share: float, target: float) -> str:
    if share < (1 - target) / 2:
        return ""
    return (
        f"{OPENING}: about {share:.1%} of the labels look wrong, so even perfect rules "
        f"would show only {1 - share:.1%}."
    )


def wrong_share(examples: Examples, seed: int, progress: Progress = SILENT) -> float:
    """Of the labels that are scored on."""
    if examples not in _shares:
        _shares[examples] = _estimated_share(examples, seed, progress)
    return _shares[examples]


def without_notice(notices: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(each for each in notices if not each.startswith(OPENING))


def _estimated_share(examples: Examples, seed: int, progress: Progress) -> float:
    from baca_gui.evaluation.suspects import find_suspects

    if len(rows := np.flatnonzero(examples.labelled)) > MAX_SAMPLE:
        examples = examples.take(np.sort(np.random.default_rng(0).permutation(rows)[:MAX_SAMPLE]))
    try:
        found = find_suspects(examples, seed, progress)
    except BacaError:
        return 0.0
    return float(found.scores[examples.scorable[found.rows]].sum() / max(1, examples.scorable.sum()))


def _missed_targets(settings: Settings, model: Model) -> list[float]:
    own = dict(settings.class_precision)
    margins = [(own.get(name, 0), margin) for name, margin in model.class_margins]
    return [
        target
        for target, margin in [*margins, (settings.target_precision, model.min_margin)]
        if margin >= MAX_MARGIN
    ]
