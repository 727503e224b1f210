"""The box that searches documents. It takes a rule, and can hand it to the rule editor."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import Signal

from baca_gui.corpus.index import TextIndex
from baca_gui.errors import BacaError
from baca_gui.progress import Progress
from baca_gui.project.state import State
from baca_gui.rules.conditions.columns import written_column, written_value
from baca_gui.rules.search import Search
from baca_gui.rules.syntax import parse
from baca_gui.ui.core.measurement import Measurement
from baca_gui.ui.core.session import Session
from baca_gui.ui.widgets.layout import as_widget, row
from baca_gui.ui.widgets.pickers import SearchBox
from baca_gui.ui.widgets.plain import Button, ElidedLabel, Link, isolated, set_role, set_tip

SYNTAX = """refund AND NOT password: one word, but not the other
"credit card": these words in a row
stolen OR lost: either; use brackets to group
cancel*: any word that starts so
cancel NEAR/5 order: at most 5 words apart
tier = gold, amount > 500, subject: urgent: other columns
<MONEY>, LIST(fraud), /ORD-\\d+/: a shape, a list, a pattern"""
# Marks are found on the UI thread, so only a long document's opening is searched.
_MARKED_CHARACTERS = 20_000
_MARKED_DOCUMENTS = 200

Indexing = Callable[[State, Progress], TextIndex]


class _Found(NamedTuple):
    spans: Callable[[int], list[tuple[int, int]]]
    mask: NDArray[np.bool_]
    instead: str
    """Where nothing was found: a search that was perhaps meant, and finds something."""


def _find(text: str, state: State, index: TextIndex, progress: Progress) -> _Found:
    def search_for(rule: str) -> Search:
        return Search(parse(rule, index.analyzer, index.columns, state.edits.lists), index)

    search, mask = search_for(text), np.zeros(len(index), bool)
    mask[search.rows(progress)] = True
    spans = lru_cache(_MARKED_DOCUMENTS)(lambda document: search.spans(document, _MARKED_CHARACTERS))
    in_columns = (f"{written_column(name)} = {written_value(text)}" for name in index.columns.names)
    for other in () if mask.any() else (f"{text}*", *in_columns):
        with suppress(BacaError):
            if len(search_for(other).rows(progress)):
                return _Found(spans, mask, other)
    return _Found(spans, mask, "")


class DocumentSearch(SearchBox):
    """Ask for `rows_in` on every refresh, and refresh on `changed`. Lay out `make_rule` and `remark` too."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__("Search the documents…")
        self._session = session
        self._documents: object = None
        self._shown: _Found | None = None
        self._found = Measurement[_Found](session, self, key=self._key, shows_errors=True)
        self.make_rule = Button("Make a rule", self._propose, icon="plus", tip="Open this search as a rule")
        self.fault, self.instead = ElidedLabel(), Link()
        self.remark = as_widget(row(self.instead, (self.fault, 1)))
        self.setMinimumWidth(130)
        set_tip(self, SYNTAX)
        self._found.changed.connect(self.changed)
        self.searched.connect(self.changed)

    def rows_in(self, documents: object, size: int, indexing: Indexing) -> NDArray[np.bool_] | None:
        """None passes every row. `documents` changes when they do; `indexing` runs on the worker."""
        text, self._documents = self.text().strip(), documents
        if text:
            self._found.keep_up(
                lambda state, progress: _find(text, state, indexing(state, progress), progress), True
            )
        else:
            self._found.forget()
        found, error = self._found.value, self._found.error
        self._shown = found if found and len(found.mask) == size else None
        instead = found.instead if found and not self._found.stale else ""
        self.fault.setText(error)
        set_role(self.fault, "bad")
        self.instead.setText(f"Search for {isolated(instead)} instead")
        self.instead.on_click = lambda: self.setText(instead)
        self.instead.setVisible(bool(instead))
        self.remark.setVisible(bool(error or instead))
        self.make_rule.setVisible(bool(text))
        self.make_rule.setEnabled(not error)
        # Never the whole list, which could be taken for the hits.
        return np.zeros(size, bool) if error else self._shown and self._shown.mask

    def spans(self, document: int) -> list[tuple[int, int]]:
        found = self._shown
        return found.spans(document) if found and found.mask[document] else []

    def _key(self, state: State) -> object:
        return self.text().strip(), self._documents, state.analyzer, state.edits.lists

    def _propose(self) -> None:
        self._session.propose_rule(self.text().strip())
