"""The commonest words and phrases of a corpus."""

from collections.abc import Callable
from functools import partial

from baca_gui.project.labelling import overview
from baca_gui.project.labelling.overview import Common
from baca_gui.rules.marks import Mark
from baca_gui.rules.rule_set import RuleSet
from baca_gui.ui.core.measurement import Measurement
from baca_gui.ui.core.page import Page
from baca_gui.ui.core.session import Session
from baca_gui.ui.widgets.columns import Column, Kind
from baca_gui.ui.widgets.layout import STRETCH, row
from baca_gui.ui.widgets.plain import Button, Label, isolated
from baca_gui.ui.widgets.table import Table


def marker(session: Session, rules: RuleSet) -> Callable[[int], list[Mark]]:
    state = session.state
    texts = state.corpus.texts
    return lambda row: overview.marks_of(state, rules, texts[row]) if row < len(texts) else []


def show_matches(session: Session, title: str, rules: RuleSet) -> None:
    state, marks = session.state, marker(session, rules)
    session.worker.start(
        "word matches",
        lambda _: overview.rows_matching(state, rules),
        lambda rows: session.show_documents(title, rows, marks),
    )


class CommonWordsPanel(Page):
    needs_model = False

    def __init__(self, session: Session, use: Callable[[list[str]], object]) -> None:
        super().__init__(session)
        self.common: Measurement[tuple[Common, Common]] = Measurement(
            session, self, key=lambda state: state.dataset.index, shows_errors=True
        )
        self.may_count = False
        """Counting waits for the themes, whose slow part it needs."""
        self.words, self.phrases = self._tables = Table("Common words"), Table("Common phrases")
        self.use = Button(
            "Use as seeds…", lambda: use(self._selected()), tip="Add the selected words to a class"
        )
        heading = row(
            Label("Common words and phrases", "heading", tip="Without those that all themes use alike"),
            STRETCH,
            self.use,
        )
        self.set_content(heading, (row(*self._tables), 1), margin=0)
        self.common.changed.connect(self.invalidate)
        for table in self._tables:
            table.selection_changed.connect(self._enable)

    def refresh(self) -> None:
        if self.may_count:
            self.common.keep_up(overview.common_words, before_refit=True)
        found = self.common.fresh
        for place, (table, title) in enumerate(zip(self._tables, ("Word", "Phrase"), strict=True)):
            waiting = "Counting…" if self.may_count else ""
            table.empty = f"No {title.lower()} stands out." if found else waiting
            texts = found[place].texts if found else []
            documents = found[place].documents.tolist() if found else []
            show = partial(self._show_documents, texts)
            shown = [text.strip('"') for text in texts]
            table.set_columns(
                [
                    Column(title, shown, width=60, stretch=True),
                    Column("Documents", documents, Kind.NUMBER, width=88, clicked=show),
                ],
                texts,
            )
        self._enable()

    def _selected(self) -> list[str]:
        return [text for table in self._tables for text in table.selected_keys().tolist()]

    def _enable(self) -> None:
        self.use.setEnabled(bool(self._selected()))

    def _show_documents(self, texts: list[str], place: int) -> None:
        rules = overview.as_rules([texts[place]], self.session.state)
        show_matches(self.session, f"Documents with {isolated(texts[place])}", rules)
