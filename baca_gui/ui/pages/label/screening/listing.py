"""The documents of a screening as a table: unread, judged or unsure."""

import numpy as np
from numpy.typing import NDArray

from baca_gui.learning.screening import Ranking
from baca_gui.project.screening import judging
from baca_gui.project.screening.judging import Judgement
from baca_gui.project.state import State
from baca_gui.ui.widgets.columns import Column, Kind
from baca_gui.ui.widgets.table import Table

UNREAD, RELEVANT, EXCLUDED, UNSURE = "Unread, likeliest first", "Relevant", "Not relevant", "Unsure"
LISTS = {
    UNREAD: "Nothing is left unread. File > Add documents adds more.",
    RELEVANT: "None is relevant yet.",
    EXCLUDED: "You have excluded none yet.",
    UNSURE: "You have marked none as unsure.",
}
"""Each list, and what to say when it is empty."""
LIST_OF = {
    None: UNREAD,
    Judgement.RELEVANT: RELEVANT,
    Judgement.NOT_RELEVANT: EXCLUDED,
    Judgement.UNSURE: UNSURE,
}


class RankedTable(Table):
    """Its keys are corpus rows."""

    def __init__(self) -> None:
        super().__init__("Documents to screen")
        self.setSelectionMode(Table.SelectionMode.SingleSelection)

    @property
    def document(self) -> int | None:
        return next(map(int, self.selected_keys()), None)

    def following(self) -> int | None:
        shown = self.source.keys[self.shown_rows()]
        return next(map(int, shown[np.flatnonzero(shown == self.document)[0] + 1 :]), None)

    def show_list(self, name: str, ranking: Ranking | None, state: State) -> None:
        if ranking is None:
            self.empty = "Ranking the documents…"
            self.set_columns([])
            return
        rows, texts = _rows(name, ranking, state), state.corpus.texts
        columns = [Column("Document", lambda place: texts[rows[place]], Kind.SNIPPET)]
        if name == UNREAD:
            tip = "It orders the documents, and is no probability."
            columns.insert(0, Column("Score", ranking.scores[rows], Kind.NUMBER, format="+.3f", tip=tip))
        if name == EXCLUDED:
            columns.append(
                Column("Reason", lambda place: judging.reason_of(state, int(rows[place])), width=150)
            )
        self.empty = LISTS[name]
        self.set_columns(columns, rows)


def _rows(name: str, ranking: Ranking, state: State) -> NDArray[np.intp]:
    """Of the judged documents, the last that was read comes first."""
    if name == UNREAD:
        return ranking.order(judging.unread(state))
    relevant, irrelevant = state.dataset.examples.truth.T
    unsure = ~(relevant | irrelevant | judging.unread(state))
    rows = np.flatnonzero(
        {RELEVANT: relevant, EXCLUDED: irrelevant, UNSURE: unsure}[name] & judging.records(state)
    )
    order, age = list(judging.log_of(state).order), np.zeros(len(state.corpus), np.intp)
    age[order] = -1 - np.arange(len(order))
    return rows[np.argsort(age[rows], kind="stable")]
