"""Explaining a text without stalling the window."""

from collections.abc import Callable

from baca_gui.corpus.column_table import ColumnTable
from baca_gui.progress import Progress
from baca_gui.rules.explanation import Explanation, explain
from baca_gui.rules.model import Model
from baca_gui.ui.core.worker import Worker
from baca_gui.ui.widgets.marks import Highlight

CHARACTERS_AT_ONCE = 20_000  # A longer text is explained on the worker.
READING = "Reading a long document…"
_LANE = "explain"


def explain_to(
    show: Callable[[Explanation], object],
    model: Model,
    text: str,
    worker: Worker,
    columns: ColumnTable | None = None,
) -> bool:
    """Explains a text and calls `show`. Returns False if the text is long, and so goes to the worker."""

    def job(_progress: Progress) -> Explanation:
        explanation = explain(model, text, columns or ColumnTable(size=1).or_blank())
        _ = explanation.marks, explanation.dropped
        return explanation

    worker.cancel(_LANE)
    if len(text) > CHARACTERS_AT_ONCE:
        worker.start(_LANE, job, show)
        return False
    show(explain(model, text, columns or ColumnTable(size=1).or_blank()))
    return True


def highlights_of(explanation: Explanation) -> list[Highlight]:
    """Each word that counted, keyed by its line in the ledger; and, greyed, those that TFP dropped."""
    rules, points = explanation.rules, explanation.points
    tips = {
        line: f"{rules.text(line)}: {'against' if points[line] < 0 else 'for'} {rules.label(line)}"
        for line in {mark.rule for mark in explanation.marks}
    }
    return [
        *(Highlight(word.start, word.end, faint=True) for word in explanation.dropped),
        *(Highlight(*mark, tips[mark.rule], against=points[mark.rule] < 0) for mark in explanation.marks),
    ]
