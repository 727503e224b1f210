"""What is ignored: private details, HTML, quoted replies, and the lines that many documents repeat."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QCheckBox

from baca_gui.project.editing.repeated_lines import RepeatedLine, repeated_lines, set_ignored
from baca_gui.project.measuring.ignoring import QuoteEffect, ignored_counts, quote_effect
from baca_gui.project.state import State
from baca_gui.settings import SETTINGS
from baca_gui.ui.core.measurement import Measurement
from baca_gui.ui.core.page import Page
from baca_gui.ui.core.session import Session
from baca_gui.ui.core.training import change_settings
from baca_gui.ui.documents.filters import TextSearch
from baca_gui.ui.widgets.columns import Column, Kind
from baca_gui.ui.widgets.layout import STRETCH, row
from baca_gui.ui.widgets.panels import Banner
from baca_gui.ui.widgets.plain import Label, action, isolated, set_tip, shortened
from baca_gui.ui.widgets.table import Table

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


def _index_of(state: State) -> object:
    return state.dataset.index


class LinesTab(Page):
    needs_model = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._lines = Measurement[list[RepeatedLine]](session, self, key=_index_of)
        self._quote_effect = Measurement[QuoteEffect | None](session, self, key=_index_of)
        self.search = TextSearch(session, "Find a line…")
        for source in (self._lines, self._quote_effect, self.search):
            source.changed.connect(self.invalidate)
        self.switches = {name: QCheckBox(label) for name, label in _SWITCHES.items()}
        for name, switch in self.switches.items():
            set_tip(switch, SETTINGS[name].help)
            switch.clicked.connect(lambda ignoring, name=name: self._switch(name, ignoring))
        self.quotes = Banner(closable=False)
        self.table = Table("Repeated lines")
        self.table.row_activated.connect(self._show_documents)
        for text, ignored in (("Ignore", True), ("Stop ignoring", False)):
            action(self.table, text, partial(self._ignore_selected, ignored))
        self.set_content(
            row(Label("Ignore", "strong"), *self.switches.values(), STRETCH),
            Label(_ADVICE, "muted", wrap=True),
            self.quotes,
            row(Label("Repeated lines", "strong"), STRETCH, (self.search, 1)),
            (self.table, 1),
            margin=0,
        )

    def reset(self) -> None:
        self.search.clear()

    def refresh(self) -> None:
        state = self.session.state
        self._lines.keep_up(repeated_lines, before_refit=True)
        self._quote_effect.keep_up(quote_effect, before_refit=True)
        lines, effect = self._lines.value or [], self._quote_effect.fresh
        texts = [line.text for line in lines]
        for name, count in ignored_counts(state.dataset.index).items():
            self.switches[name].setChecked(getattr(state.settings, name))
            self.switches[name].setText(_SWITCHES[name] + (f" (in {count:,})" if count else ""))
        offer = "" if state.settings.strip_quotes else "Ignore quotes"
        self.quotes.say(effect.sentence if effect else "", offer, partial(self._switch, "strip_quotes", True))
        columns = [
            Column(
                "Ignored",
                [line.digest in state.analyzer.ignored_lines for line in lines],
                Kind.CHECK,
                edit=lambda place, ignored: self._ignore([lines[place]], ignored),
            ),
            Column("Line", texts, Kind.SNIPPET),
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
        self.table.empty = "Looking for repeated lines…" if self._lines.value is None else "No repeated line."
        keys = np.array([line.digest for line in lines], str)
        self.table.set_columns(columns, keys, shown=self.search.rows_in(texts))

    def _switch(self, name: str, ignoring: bool) -> None:
        # It shows the setting in use until the change has gone through.
        self.switches[name].setChecked(not ignoring)
        change_settings(self.session, **{name: ignoring})

    def _ignore_selected(self, ignored: bool) -> None:
        if (lines := self._lines.value) and (places := self.table.selected_rows().tolist()):
            self._ignore([lines[place] for place in places], ignored)

    def _ignore(self, lines: list[RepeatedLine], ignored: bool) -> None:
        self.session.transform(set_ignored, lines, ignored, stage="Reading the documents again")

    def _show_documents(self, place: int) -> None:
        text, _, rows = (self._lines.value or [])[place]
        self.session.show_documents(f"Documents with “{isolated(shortened(text, 60))}”", rows)
