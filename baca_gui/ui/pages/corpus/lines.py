"""What is ignored: private details, HTML, quoted replies, and the lines that many documents repeat."""

from functools import partial
from typing import Any

import numpy as np
from PySide6.QtWidgets import QCheckBox

from baca_gui.project.editing.repeated_lines import RepeatedLine, repeated_lines, set_ignored
from baca_gui.project.measuring.ignoring import QuoteEffect, ignored_counts, quote_effect
from baca_gui.settings import SETTINGS
from baca_gui.ui.core.page import Page
from baca_gui.ui.core.session import Session
from baca_gui.ui.core.training import change_settings
from baca_gui.ui.documents.filters import TextSearch
from baca_gui.ui.widgets.columns import Column, Kind
from baca_gui.ui.widgets.layout import STRETCH, row
from baca_gui.ui.widgets.panels import Banner
from baca_gui.ui.widgets.plain import Label, action, isolated, set_tip, shortened
from baca_gui.ui.widgets.table import Table

_LANE = "repeated lines"
_ADVICE = (
    "What is ignored is greyed in the text, and no rule is learnt from it. Rules that you write still match "
    "private details and short lines."
)
_SWITCHES = {
    "strip_private": "Private details",
    "strip_html": "HTML",
    "strip_repeated": "Boilerplate",
    "strip_quotes": "Quoted replies",
}


class LinesTab(Page):
    needs_model = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._lines: list[RepeatedLine] | None = None
        self._texts: list[str] = []
        self._basis: Any = None
        self.search = TextSearch(session.worker, "Find a line…")
        self.search.changed.connect(self.invalidate)
        self.switches = {name: QCheckBox(label) for name, label in _SWITCHES.items()}
        for name, switch in self.switches.items():
            set_tip(switch, SETTINGS[name].help)
            switch.clicked.connect(lambda ignoring, name=name: self._switch(name, ignoring))
        self.quotes = Banner(closable=False)
        self._quote_effect: QuoteEffect | None = None
        self.table = Table("Repeated lines")
        self.table.row_activated.connect(self._show_documents)
        self._actions = [
            action(self.table, text, partial(self._ignore_selected, ignored))
            for text, ignored in (("Ignore", True), ("Stop ignoring", False))
        ]
        self.set_content(
            row(Label("Ignore", "strong"), *self.switches.values(), STRETCH),
            Label(_ADVICE, "muted", wrap=True),
            self.quotes,
            row(Label("Repeated lines", "strong"), STRETCH, (self.search, 1)),
            (self.table, 1),
            margin=0,
        )

    def reset(self) -> None:
        self._lines, self._texts, self._basis = None, [], None
        self.search.clear()

    def refresh(self) -> None:
        state = self.session.state
        if state.dataset.index is not self._basis:
            job = partial(repeated_lines, state)
            self.session.worker.start(_LANE, job, self._take, cancelled=self._forget_basis)
            self._basis, self._quote_effect = state.dataset.index, None
            measure = partial(quote_effect, state)
            self.session.worker.start("quotes", measure, self._take_effect, cancelled=self._forget_basis)
        lines = self._lines or []
        for name, count in ignored_counts(state.dataset.index).items():
            self.switches[name].setChecked(getattr(state.settings, name))
            self.switches[name].setText(_SWITCHES[name] + (f" (in {count:,})" if count else ""))
        offer = "" if state.settings.strip_quotes else "Ignore quotes"
        sentence = self._quote_effect.sentence if self._quote_effect else ""
        self.quotes.say(sentence, offer, partial(self._switch, "strip_quotes", True))
        columns = [
            Column(
                "Ignored",
                [line.digest in state.analyzer.ignored_lines for line in lines],
                Kind.CHECK,
                edit=lambda place, ignored: self._ignore([lines[place]], ignored),
            ),
            Column("Line", self._texts, Kind.SNIPPET),
            Column(
                "Documents",
                [len(line.rows) for line in lines],
                Kind.BAR,
                width=170,
                bar_limit=len(state.corpus),
                tip="The documents that hold the line. Click to read them.",
                clicked=self._show_documents,
            ),
        ]
        self.table.empty = "Looking for repeated lines…" if self._lines is None else "No repeated line."
        keys = np.array([line.digest for line in lines], str)
        self.table.set_columns(columns, keys, shown=self.search.rows_in(self._texts))

    def _forget_basis(self) -> None:
        self._basis = None

    def _take(self, lines: list[RepeatedLine]) -> None:
        self._lines, self._texts = lines, [line.text for line in lines]
        self.invalidate()

    def _take_effect(self, effect: QuoteEffect | None) -> None:
        self._quote_effect = effect
        self.invalidate()

    def _switch(self, name: str, ignoring: bool) -> None:
        # It shows the setting in use until the change has gone through.
        self.switches[name].setChecked(not ignoring)
        change_settings(self.session, **{name: ignoring})

    def _ignore_selected(self, ignored: bool) -> None:
        if self._lines and (places := self.table.selected_rows().tolist()):
            self._ignore([self._lines[place] for place in places], ignored)

    def _ignore(self, lines: list[RepeatedLine], ignored: bool) -> None:
        self.session.transform(set_ignored, lines, ignored, stage="Reading the documents again")

    def _show_documents(self, place: int) -> None:
        assert self._lines is not None
        text, _, rows = self._lines[place]
        # Undo can take added documents away before the lines are counted again.
        rows = rows[rows < len(self.session.state.corpus)]
        self.session.show_documents(f"Documents with “{isolated(shortened(text, 60))}”", rows)
