"""The documents behind a number, under whichever page is showing."""

import numpy as np

from baca_gui.ui.core.page import Page
from baca_gui.ui.core.session import Session, ShowDocuments
from baca_gui.ui.documents.document_list import DocumentList
from baca_gui.ui.widgets import theme
from baca_gui.ui.widgets.layout import STRETCH, row
from baca_gui.ui.widgets.plain import ElidedLabel, Handler, IconButton, Label, action
from baca_gui.wording import counted


class DocumentsPanel(Page):
    needs_model = False

    def __init__(self, session: Session, close: Handler) -> None:
        super().__init__(session)
        self._request: ShowDocuments | None = None
        self.title = ElidedLabel(role="heading")
        self.count = Label(role="muted")
        self.list = DocumentList(session)
        explain = Label("Double-click a document to see why it got its label", "muted")
        export = IconButton("tray-arrow-down", "Export these documents…", self.list.export)
        header = row(self.title, self.count, STRETCH, explain, export, IconButton("close", "Close", close))
        action(self, "Close", close, shortcut="Esc")
        self.set_content(header, (self.list, 1), margin=0)
        self.body.setContentsMargins(theme.MARGIN, 0, theme.MARGIN, theme.MARGIN)

    def reveal(self, target: object) -> None:
        assert isinstance(target, ShowDocuments)
        self._request = target
        self.title.setText(target.title)
        self.list.clearSelection()
        self.refresh()
        self.list.scrollToTop()
        self.list.setFocus()

    def reset(self) -> None:
        self._request = None

    def refresh(self) -> None:
        if self._request:
            rows = np.asarray(self._request.rows, np.intp)
            # Undo can take added documents away again.
            rows = rows[rows < len(self.session.state.corpus)]
            self.count.setText(counted(len(rows), "document"))
            self.list.show_rows(rows, self._request.marks, packed=self._request.packed)
