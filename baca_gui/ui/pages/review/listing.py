"""The ranked documents as a table: unread, judged, unsure, or the reliable negatives."""

import numpy as np
from numpy.typing import NDArray

from baca_gui.project.screening import review
from baca_gui.project.screening.review import Judgement, Ranking
from baca_gui.project.state import State
from baca_gui.rules.marks import Mark
from baca_gui.rules.votes import REASONS
from baca_gui.ui.widgets.columns import Column, Kind
from baca_gui.ui.widgets.table import Table

UNREAD, JUDGED, UNSURE, NEGATIVES = "Unread, likeliest first", "Judged", "Unsure", "Reliable negatives"
LISTS = {
    UNREAD: "Nothing is left unread. File > Add documents adds more.",
    JUDGED: "You have judged none yet.",
    UNSURE: "You have marked none as unsure.",
    NEGATIVES: "There are none.",
}
"""Each list, and what to say when it is empty."""
LOOKS = {
    Judgement.RELEVANT: ("check", "good"),
    Judgement.NOT_RELEVANT: ("close", "bad"),
    Judgement.UNSURE: ("help", "warning"),
    None: ("", ""),
}
_ROWS_AHEAD = 3


class RankedTable(Table):
    """The ranked documents, keyed by corpus row."""

    def __init__(self) -> None:
        super().__init__("Documents to review")
        self.setSelectionMode(Table.SelectionMode.SingleSelection)
        self._ranking: Ranking | None = None
        # Kept for as long as the ranking, since every judgement paints the list anew.
        self._marks: dict[int, list[Mark]] = {}

    @property
    def document(self) -> int | None:
        return next(map(int, self.selected_keys()), None)

    def following(self) -> int | None:
        shown = self.source.keys[self.shown_rows()]
        return next(map(int, shown[np.flatnonzero(shown == self.document)[0] + 1 :]), None)

    def go_to(self, document: int) -> None:
        if self.select_key(document):
            current = self.currentIndex()
            self.scrollTo(current.siblingAtRow(min(current.row() + _ROWS_AHEAD, len(self.shown_rows()) - 1)))
            self.scrollTo(current)

    def show_list(self, name: str, ranking: Ranking | None, state: State) -> None:
        if ranking is not self._ranking:
            self._ranking, self._marks = ranking, {}
        if ranking is None:
            self.empty = "The pool is not ranked yet."
            self.set_columns([])
            return
        rows, texts = _rows(name, ranking, state), state.corpus.texts

        def judged(place: int) -> Judgement | None:
            return review.judgement_of(state, int(rows[place]))

        def marks(place: int) -> list[Mark]:
            if (document := int(rows[place])) not in self._marks:
                self._marks[document] = ranking.marks(document, REASONS)
            return self._marks[document]

        columns = [
            Column(
                "Score",
                ranking.lead[rows],
                Kind.NUMBER,
                format="+.2f",
                tip="Above 0, the model takes it to be relevant. It is not a probability.",
            ),
            Column("Document", lambda place: texts[rows[place]], Kind.SNIPPET, marks=marks),
            Column("Reasons", lambda place: ranking.reason(rows[place]), width=150, tone=lambda _: "muted"),
            Column(
                "Judged",
                lambda place: judgement.value if (judgement := judged(place)) else "",
                width=115,
                icon=lambda place: LOOKS[judged(place)][0],
                tone=lambda place: LOOKS[judged(place)][1],
            ),
        ]
        self.empty = LISTS[name]
        self.set_columns(columns, rows)


def _rows(name: str, ranking: Ranking, state: State) -> NDArray[np.intp]:
    order = ranking.order
    if name == NEGATIVES:
        return order[np.isin(order, ranking.steps.reliable_negatives)]
    if name == UNREAD:
        # As things stood at the ranking, so that a document stays in view once it is judged.
        before = ranking.state
        return order[~before.dataset.examples.labelled[order] & ~np.isin(order, list(before.unsure))]
    if name == UNSURE:
        return order[np.isin(order, list(state.unsure))]
    return order[state.dataset.examples.labelled[order]]
