"""`suspect_labels`"""

from typing import Any

import pandas as pd

from baca_gui.corpus.examples import Examples
from baca_gui.corpus.index import TextIndex
from baca_gui.estimators.inputs import Targets, as_documents, settings_from
from baca_gui.evaluation.suspects import find_suspects
from baca_gui.text.analyzer import Analyzer


def suspect_labels(texts: Any, y: Any, **settings: Any) -> pd.DataFrame:
    """The labels that are most likely wrong, the likeliest first.

    A row for each text whose label is in doubt: its `position`, its `label`, the `suggested` one, and
    the estimated chance that the label is wrong as `score`. Multi-label texts get tuples of labels.
    """
    documents = as_documents(texts, settings.pop("text_columns", None)).texts
    targets, chosen = Targets.of(y, len(documents)), settings_from(settings)
    values = {str(value): value for value in targets.classes}
    examples = Examples.of(TextIndex.build(documents, Analyzer.for_texts(documents, chosen)), targets.names)
    found = find_suspects(examples, chosen.seed)
    given = [targets.labels[row] for row in found.rows]
    suggested = [tuple(sorted(values[name] for name in names)) for names in found.suggested]
    if not examples.multi_label:
        given, suggested = ([labels[0] for labels in each] for each in (given, suggested))
    return pd.DataFrame(
        {"position": found.rows, "label": given, "suggested": suggested, "score": found.scores}
    )
