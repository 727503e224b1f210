"""Looking up the documents that are known to be relevant, and ticking them."""

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QWidget

from baca_gui.project.screening.references import citation, look_up
from baca_gui.ui.core.measurement import Measurement
from baca_gui.ui.core.session import Session
from baca_gui.ui.widgets.columns import Column, Kind
from baca_gui.ui.widgets.layout import column
from baca_gui.ui.widgets.pickers import SearchBox
from baca_gui.ui.widgets.table import Table

_SHOWN_ROWS = 4


class KnownDocuments(QWidget):
    """The ticked documents stay listed under the finds of the next search."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._ticked: list[int] = []
        self.search = SearchBox("Find one by its title, author or DOI…")
        self._found = Measurement[list[int]](
            session, self, key=lambda state: (state.dataset, self.search.text())
        )
        self.table = Table("Known documents")
        self.table.setFixedHeight((_SHOWN_ROWS + 1) * self.table.verticalHeader().defaultSectionSize() + 4)
        self.table.row_activated.connect(lambda place: self._tick(int(self.table.source.keys[place]), True))
        self.setLayout(column(self.search, self.table))
        self.search.searched.connect(self.changed)
        self._found.changed.connect(self.changed)

    @property
    def rows(self) -> list[int]:
        """An undo may have taken documents away, and another page may have labelled some."""
        labels = self._session.state.corpus.labels
        return [row for row in self._ticked if row < len(labels) and not labels[row]]

    def forget(self) -> None:
        self._ticked = []
        with QSignalBlocker(self.search):
            self.search.clear()

    def refresh(self) -> None:
        corpus, typed, ticked = self._session.state.corpus, self.search.text(), self.rows
        self._found.keep_up(lambda _, progress: look_up(corpus, typed, progress), before_refit=True)
        rows = list(dict.fromkeys([*(self._found.value or ()), *ticked]))
        columns = [
            Column(
                "Relevant",
                [row in ticked for row in rows],
                Kind.CHECK,
                width=76,
                edit=lambda place, known: self._tick(rows[place], known),
            ),
            Column("Document", [corpus.texts[row] for row in rows], Kind.SNIPPET),
        ]
        if any(sources := [", ".join(citation(corpus, row)[:2]) for row in rows]):
            columns.append(Column("Source", sources, width=170, tone=lambda _: "muted"))
        self.table.empty = "Looking…" if self._found.stale else "No unread document has all of that."
        self.table.set_columns(columns, rows)
        self.table.setVisible(bool(rows or typed.strip()))

    def _tick(self, row: int, known: bool) -> None:
        self._ticked = [each for each in self._ticked if each != row] + [row] * known
        self.changed.emit()
