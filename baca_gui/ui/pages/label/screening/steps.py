"""Each step of the search as a number that leads to its words or documents, and how well it is doing."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtWidgets import QDialog, QWidget

from baca_gui.evaluation.recall import Recall
from baca_gui.project.screening.steps import Steps, judged_finds, recall, steps_of
from baca_gui.project.state import State
from baca_gui.ui.core.session import Session
from baca_gui.ui.widgets import dialogs, theme
from baca_gui.ui.widgets.columns import Column, Kind
from baca_gui.ui.widgets.layout import STRETCH, column, row
from baca_gui.ui.widgets.plain import Label, Link
from baca_gui.ui.widgets.table import Table

_STEPS, _RECALL = "search steps", "search recall"
_ABOUT = (
    "The rules are what Classify and the exports use. They are learnt from your judgements, and do not order "
    "the list or tell when to stop."
)


class _Figure:
    def __init__(self, number: str, caption: str, tip: str, on_click: Callable[[], object]) -> None:
        self.number = Link(number, on_click, tip=tip)
        self.number.setFont(theme.font(1.25, bold=True))
        self.number.setAccessibleName(caption)
        self.number.setFixedWidth(110)
        self.caption = Label(caption, wrap=True)
        self.box = row(self.number, (self.caption, 1))


class StepsDialog(QDialog):
    """A number that leads to documents closes it, and they show below the page."""

    def __init__(self, parent: QWidget, session: Session, state: State, steps: Steps) -> None:
        super().__init__(parent)
        self.setWindowTitle("How the rules do")
        self._session, self._state, self._steps = session, state, steps
        right, wrong = judged_finds(state)
        known = partial(self._list, "Known to be relevant", steps.positives)
        self.recall = _Figure("–", "recall: being estimated", "", known)
        self.recall.number.setEnabled(False)
        self.recall.caption.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        figures = [
            _Figure(
                f"{len(steps.positives):,}", "known relevant", "The documents that they learnt from", known
            ),
            _Figure(
                f"{len(steps.positive_words):,}",
                "positive words",
                "Common in the known documents, rarer elsewhere",
                self._list_words,
            ),
            _Figure(
                f"{len(steps.reliable_negatives):,}",
                "reliable negatives",
                "Unread, and taken to be irrelevant",
                partial(self._list, "Reliable negatives", steps.reliable_negatives),
            ),
            _Figure(
                f"{len(steps.dictionary):,}",
                f"dictionary words, of {steps.vocabulary_size:,}",
                "The words of the frequent patterns",
                self._list_dictionary,
            ),
            _Figure(
                f"{len(steps.found):,}",
                "unread documents that the rules accept",
                "Relevant ones that they miss are not among them",
                partial(self._list, "Accepted by the rules", steps.found),
            ),
            _Figure(
                f"{len(right):,} of {len(right) + len(wrong):,}",
                "judged finds were relevant",
                "They are the top of the list, so this is no estimate for the rest.",
                partial(self._list, "Accepted by the rules, then judged", [*wrong, *right]),
            ),
            self.recall,
        ]
        about = Label(_ABOUT, "muted", wrap=True)
        boxes = (each.box for each in figures)
        self.setLayout(column(about, *boxes, STRETCH, dialogs.close_button(self), margin=theme.MARGIN))
        self.setMinimumWidth(600)

    def show_recall(self, found: Recall | str) -> None:
        """A sentence says why there is no figure."""
        if isinstance(found, str):
            self.recall.caption.setText(f"recall: {found}")
            return
        self.recall.number.setText(f"{found.estimate:.0%}")
        self.recall.number.setEnabled(True)
        self.recall.caption.setText(
            f"recall ({found.low:.0%} to {found.high:.0%}): known documents were hidden among the unread in "
            f"turn, and the rules found {found.found} of {found.held_out} again"
        )

    def _list(self, title: str, rows: ArrayLike) -> None:
        self.accept()
        self._session.show_documents(title, rows)

    def _list_words(self) -> None:
        words = np.array(self._steps.positive_words).reshape(-1, 3)
        rates = [
            Column(title, words[:, place], Kind.BAR, format=".0%", bar_limit=1)
            for place, title in ((1, "In the known"), (2, "In the others"))
        ]
        self._show_words("Positive words", "The share of documents that hold each.", words[:, 0], rates)

    def _list_dictionary(self) -> None:
        terms = self._steps.dictionary
        holders = Column("Documents", self._state.dataset.index.document_frequency[terms], Kind.NUMBER)
        self._show_words("Dictionary", "The most telling first.", terms, [holders])

    def _show_words(self, title: str, about: str, terms: np.ndarray, columns: list[Column]) -> None:
        index, dialog, table = self._state.dataset.index, QDialog(self), Table(title)
        words = Column("Word", lambda place: index.spelling(int(terms[place])))
        table.set_columns([words, *columns], terms)
        dialog.setWindowTitle(title)
        dialog.setLayout(
            column(Label(about, "muted"), (table, 1), dialogs.close_button(dialog), margin=theme.MARGIN)
        )
        dialog.resize(520, 560)
        dialogs.run(dialog)


def show_steps(parent: QWidget, session: Session) -> None:
    def show(state: State, steps: Steps) -> None:
        dialog = StepsDialog(parent, session, state, steps)
        session.worker.start(
            _RECALL,
            partial(recall, state),
            dialog.show_recall,
            "Estimating recall",
            failed=lambda error: dialog.show_recall(str(error)),
        )
        dialogs.run(dialog)
        session.worker.cancel(_RECALL)

    def start(_: object) -> None:
        state = session.state
        session.worker.start(_STEPS, partial(steps_of, state), partial(show, state), "Applying the rules")

    session.with_model(start)
