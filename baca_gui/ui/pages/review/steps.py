"""Each step of the search as a number that leads to its words or documents, and how well it is doing."""

from collections.abc import Callable

import numpy as np
from PySide6.QtWidgets import QDialog

from baca_gui.evaluation.recall import Recall
from baca_gui.project.screening.review import Ranking, judged_finds
from baca_gui.ui.core.session import Session
from baca_gui.ui.widgets import dialogs, theme
from baca_gui.ui.widgets.columns import Column, Kind
from baca_gui.ui.widgets.layout import STRETCH, Card, column, row
from baca_gui.ui.widgets.plain import ElidedLabel, Label, Link, set_tip
from baca_gui.ui.widgets.table import Table


class _Figure:
    def __init__(self, caption: str, tip: str, on_click: Callable[[], object]) -> None:
        self.number = Link("…", on_click, tip=tip)
        self.number.setFont(theme.font(1.25, bold=True))
        self.number.setAccessibleName(caption)
        self.caption = ElidedLabel(caption, "muted")
        self.caption.setIndent(4)
        self.box = column(row(self.number, STRETCH), self.caption, gap=0)

    def show(self, number: str, caption: str = "", leads: bool = True) -> None:
        self.number.setText(number)
        self.number.setEnabled(leads)
        if caption:
            self.caption.setText(caption)


class StepsCard(Card):
    def __init__(self, session: Session, show_negatives: Callable[[], object]) -> None:
        self.known = _Figure("known relevant", "The documents that it learnt from", self._list_known)
        self.words = _Figure(
            "positive words", "Common in the known documents, rarer elsewhere", self._list_words
        )
        self.negatives = _Figure("reliable negatives", "Unread, and taken to be irrelevant", show_negatives)
        self.dictionary = _Figure(
            "dictionary words", "The words of the frequent patterns", self._list_dictionary
        )
        self.found = _Figure("likely relevant", "Unread documents that score above 0", self._list_found)
        self.recall = _Figure("recall", "", self._list_known)
        self.precision = _Figure(
            "judged finds",
            "The likely documents that you have judged, and how many were relevant. "
            "They are the top of the list, so this is no estimate for the rest.",
            self._list_judged,
        )
        steps = (
            self.known,
            self.words,
            self.negatives,
            self.dictionary,
            self.found,
            self.recall,
            self.precision,
        )
        super().__init__(
            "", row(*((step.box, share) for step, share in zip(steps, (5, 5, 6, 8, 5, 7, 8), strict=True)))
        )
        self._session = session
        self._ranking: Ranking | None = None

    def show_ranking(self, ranking: Ranking) -> None:
        self._ranking, steps = ranking, ranking.steps
        self.known.show(f"{len(steps.positives):,}")
        self.words.show(f"{len(steps.positive_words):,}")
        self.negatives.show(f"{len(steps.reliable_negatives):,}")
        self.dictionary.show(f"{len(steps.dictionary):,}", f"dictionary words, of {steps.vocabulary_size:,}")
        self.found.show(f"{len(self._found_rows()):,}")
        right, wrong = map(len, judged_finds(self._session.state))
        if right + wrong:
            self.precision.show(f"{right:,} of {right + wrong:,}", "judged finds were relevant")
        else:
            self.precision.show("–", "no find is judged yet", leads=False)

    def show_recall(self, recall: Recall | str) -> None:
        """A sentence says why there is no figure."""
        if isinstance(recall, str):
            self.recall.show("–", f"recall: {recall}", leads=False)
            return
        self.recall.show(f"{recall.estimate:.0%}", f"recall ({recall.low:.0%} to {recall.high:.0%})")
        set_tip(
            self.recall.number,
            f"Known documents were hidden among the unread in turn, and {recall.found} of {recall.held_out} "
            "were found again. The range is the 95% interval.",
        )

    def _found_rows(self) -> np.ndarray:
        assert self._ranking is not None
        order, labelled = self._ranking.order, self._session.state.dataset.examples.labelled
        return order[self._ranking.found[order] & ~labelled[order]]

    def _list_known(self) -> None:
        if self._ranking:
            self._session.show_documents("Known to be relevant", self._ranking.steps.positives)

    def _list_found(self) -> None:
        if self._ranking:
            self._session.show_documents("Likely to be relevant", self._found_rows())

    def _list_judged(self) -> None:
        right, wrong = judged_finds(self._session.state)
        self._session.show_documents("Likely to be relevant, then judged", [*wrong, *right])

    def _list_words(self) -> None:
        if self._ranking:
            words = np.array(self._ranking.steps.positive_words).reshape(-1, 3)
            rates = [
                Column(title, words[:, place], Kind.BAR, format=".0%", bar_limit=1)
                for place, title in ((1, "In the known"), (2, "In the others"))
            ]
            self._show_words("Positive words", "The share of documents that hold each.", words[:, 0], rates)

    def _list_dictionary(self) -> None:
        if self._ranking:
            terms, index = self._ranking.steps.dictionary, self._ranking.state.dataset.index
            holders = Column("Documents", index.document_frequency[terms], Kind.NUMBER)
            self._show_words("Dictionary", "The most telling first.", terms, [holders])

    def _show_words(self, title: str, about: str, terms: np.ndarray, columns: list[Column]) -> None:
        assert self._ranking is not None
        index, dialog, table = self._ranking.state.dataset.index, QDialog(self), Table(title)
        words = Column("Word", lambda place: index.spelling(int(terms[place])))
        table.set_columns([words, *columns], terms)
        dialog.setWindowTitle(title)
        dialog.setLayout(
            column(Label(about, "muted"), (table, 1), dialogs.close_button(dialog), margin=theme.MARGIN)
        )
        dialog.resize(520, 560)
        dialogs.run(dialog)
