"""A fair stand-in for a version that has learnt from documents which are now held back."""

from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.examples import Examples, Unlabelled
from baca_gui.corpus.index import TextIndex
from baca_gui.corpus.near_duplicates import with_near_duplicates
from baca_gui.corpus.splits import Part
from baca_gui.learning import training
from baca_gui.progress import Progress
from baca_gui.project.dataset import Dataset
from baca_gui.project.versions.snapshot import Snapshot
from baca_gui.rules.model import Model

_known: WeakKeyDictionary[Dataset, dict[tuple[str, tuple[str, ...]], Model]] = WeakKeyDictionary()


def twin_of(
    snapshot: Snapshot, dataset: Dataset, checksums: NDArray[np.uint32], index: TextIndex, progress: Progress
) -> Model:
    """Trained with the version's settings, edits and labels, on its documents less the held-back ones.

    Today's labels would teach it classes that the version never knew. `index` has the version's analyzer.
    """
    known, key = _known.setdefault(dataset, {}), (snapshot.fingerprint, snapshot.model.classes)
    if key in known:
        return known[key]
    labelling, settings = snapshot.labelling, snapshot.settings
    assert labelling and snapshot.edits
    then = labelling.rows_of(checksums)
    labels = [labelling.labels[row] if row >= 0 else () for row in then.tolist()]
    examples = Examples.of(index, labels, settings.positive, snapshot.model.classes)
    scored = np.r_[dataset.held_back_rows, dataset.test_rows]
    allowed = (then >= 0) & ~with_near_duplicates(dataset.index, scored)
    rows = np.flatnonzero(allowed & labelling.learnt[then])
    part, untested = examples.take(rows), dataset.split.parts != Part.TEST
    pool = np.flatnonzero(allowed & untested & ~examples.labelled)
    if len(pool) and not settings.positive:
        part = replace(part, unlabelled=Unlabelled(index, dataset.corpus.texts, pool, rows, untested))
    edits = training.without_fitted_weights(snapshot.edits, settings)
    model = training.train(part, settings, edits, progress).model
    # A class that came after the version's last training has only the expert's rules there.
    own = snapshot.model.rules
    mined = own.take(~own.among(edits.rules.ids) & own.voting).used_classes
    unmined = np.array([name not in mined for name in model.classes])[model.rules.labels]
    model = model.with_rules(edits.without_mined(model.rules, unmined))
    known[key] = model.with_margins(snapshot.model.margins)
    return known[key]
