"""The project's documents."""

import numpy as np
from PySide6.QtWidgets import QMenu

from baca_gui.corpus.labels import Labels
from baca_gui.corpus.origins import DESCRIPTIONS, Origin
from baca_gui.learning.unlabelled.use import learns_from_pool
from baca_gui.project.editing import commands
from baca_gui.ui.core.session import Session
from baca_gui.ui.documents.browser import DocumentBrowser
from baca_gui.ui.widgets.columns import Column
from baca_gui.ui.widgets.pickers import Choice
from baca_gui.ui.widgets.plain import Button, action, shortened

_PARTS = ("Training", "Held back", "Test", "Unlabelled", "Not used")
_PARTS_TIP = (
    "Rules are learnt from the training documents, and measured on the held-back ones. "
    "A test set is kept for the very end. Unlabelled documents are learnt from by a guessed class."
)


class DocumentsTab(DocumentBrowser):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Documents", "Class", "unlabelled")
        self._parts = np.empty(0, np.intp)
        self._carried: set[str] = set()
        self.part_filter = Choice("Part", ["All parts", *_PARTS], _PARTS_TIP, self.invalidate)
        self.columns_button = Button("Columns  ", tip="Show the file's other columns")
        self.columns_button.setMenu(QMenu(self))
        self.columns_button.menu().setStyleSheet("QMenu { menu-scrollable: 1; }")
        self.columns_button.menu().aboutToShow.connect(self._offer_columns)
        self.lay_out([self.part_filter, self.columns_button])

    def refresh(self) -> None:
        dataset = self.session.state.dataset
        corpus = dataset.corpus
        self.texts, self.labels, self.classes = corpus.texts, corpus.labels, corpus.classes
        if dataset.positive and len(corpus.classes) == 1:
            # Or there would be no way to say that a document is not one of those sought.
            self.classes = dataset.classes
        self.several = any(len(labels) > 1 for labels in set(corpus.labels))
        parts = self._parts = np.full(len(corpus), len(_PARTS) - 1)
        for part, rows in enumerate((dataset.training_rows, dataset.held_back_rows, dataset.test_rows)):
            parts[rows] = part
        # Without a pool, the training part's words need not be copied here.
        if len(dataset.pool_rows) and learns_from_pool(dataset.training, self.session.state.settings):
            parts[dataset.pool_rows] = _PARTS.index("Unlabelled")
        wanted = self.part_filter.currentIndex() - 1
        part_column = Column(
            "Part",
            lambda row: _PARTS[parts[row]],
            width=90,
            tip=_PARTS_TIP,
            sort_keys=parts,
            tone=lambda _: "muted",
        )
        carried = {name: cells for name, cells in corpus.columns.items() if name in self._carried}
        self.columns_button.setVisible(bool(corpus.columns))
        self.show_documents([part_column], carried, parts == wanted if wanted >= 0 else None)

    def reset(self) -> None:
        super().reset()
        self._carried.clear()
        self.part_filter.setCurrentIndex(0)

    def describe(self, document: int) -> str:
        line = super().describe(document)
        if not self.labels[document]:
            return line
        line += f" · {_PARTS[self._parts[document]].lower()}"
        origin = Origin(self.session.state.dataset.origins[document])
        return f"{line} · {DESCRIPTIONS[origin]}" if origin else line

    def relabel(self, labels: dict[int, Labels]) -> None:
        if changed := {row: new for row, new in labels.items() if new != self.labels[row]}:
            self.session.apply(commands.relabel, changed, Origin.BULK if len(labels) > 1 else Origin.PICKED)

    def explain(self, document: int) -> None:
        self.session.explain(document)

    def _offer_columns(self) -> None:
        self.columns_button.menu().clear()
        for name in self.session.state.corpus.columns:
            self._offer_column(name)

    def _offer_column(self, name: str) -> None:
        def toggle() -> None:
            self._carried ^= {name}
            self.invalidate()

        entry = action(self.columns_button.menu(), shortened(name, 60), toggle)
        entry.setCheckable(True)
        entry.setChecked(name in self._carried)
