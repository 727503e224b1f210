"""Explaining a text without stalling the window."""

from collections.abc import Callable

from baca_gui.corpus.column_table import ColumnTable
from baca_gui.progress import Progress
from baca_gui.project.state import State
from baca_gui.rules.explanation import Explanation, explain
from baca_gui.rules.model import Model
from baca_gui.ui.core.worker import Worker
from baca_gui.ui.widgets.marks import Highlight

CHARACTERS_AT_ONCE = 20_000  # A longer text is explained on the worker.
_SCORES_AT_ONCE = 300_000  # So is any text, if the confidence is yet to be fitted to more scores than this.
READING = "Reading the document…"
_LANE = "explain"


def explain_to(
    show: Callable[[Explanation], object],
    by: Model | State,
    text: str,
    worker: Worker,
    columns: ColumnTable | None = None,
) -> bool:
    """Explains a text and calls `show`. Returns False if that is slow, and so goes to the worker."""

    def explained() -> Explanation:
        model = by.calibrated if isinstance(by, State) else by
        return explain(model, text, columns or ColumnTable(size=1).or_blank())

    def job(_progress: Progress) -> Explanation:
        explanation = explained()
        _ = explanation.marks, explanation.dropped
        return explanation

    worker.cancel(_LANE)
    if len(text) > CHARACTERS_AT_ONCE or (isinstance(by, State) and _slow_to_calibrate(by)):
        worker.start(_LANE, job, show)
        return False
    show(explained())
    return True


def _slow_to_calibrate(state: State) -> bool:
    scores = len(state.dataset.checking_rows) * len(state.classes)
    return scores > _SCORES_AT_ONCE and "calibrated" not in vars(state)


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
