"""Checking a random sample of the batch's labels, a key each, for its real precision."""

from collections.abc import Iterator
from itertools import takewhile
from math import ceil
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import Qt

from baca_gui.access import limited_to
from baca_gui.corpus.cells import unique_names
from baca_gui.corpus.labels import Labels
from baca_gui.corpus.reading.formats import corpus_name
from baca_gui.corpus.writing import write_table
from baca_gui.evaluation.drift.checking import SAMPLE_SIZE, Precision, checking_order
from baca_gui.progress import Progress
from baca_gui.serving.classified import Classified
from baca_gui.ui.core.measurement import Measurement
from baca_gui.ui.core.page import Advice, Page
from baca_gui.ui.core.session import Session
from baca_gui.ui.documents.label_dialog import LabelDialog
from baca_gui.ui.pages.classify.results import Results
from baca_gui.ui.widgets import dialogs
from baca_gui.ui.widgets.layout import STRETCH, row
from baca_gui.ui.widgets.marked_text import MarkedText
from baca_gui.ui.widgets.plain import Button, ElidedLabel, Handler, Label, action, isolated
from baca_gui.ui.widgets.theme import GAP
from baca_gui.wording import counted

_INVITATION = "Say whether each label is right. They come at random, so they give the batch's real precision."


class CheckTab(Page):
    needs_model = False

    def __init__(self, session: Session, results: Results) -> None:
        super().__init__(session)
        self._results = results
        self._classified: Classified | None = None
        self._order = np.empty(0, np.intp)
        self._corrected: dict[int, Labels | None] = {}
        """For the rows corrected from here, the correction that they had before."""
        self._right: list[bool] = []
        self._wanted = SAMPLE_SIZE
        self._drawn: Measurement[NDArray[np.intp]] = Measurement(
            session, self, key=lambda _: results.classified
        )
        self.figure, self.place = Label(role="strong", wrap=True), Label(role="muted")
        self.question = ElidedLabel(role="heading")
        self.definition = ElidedLabel(role="muted")
        self.reader = MarkedText("Document to check", analyzer=session.analyzer)
        keys = (
            ("Right", "Y", "check", lambda: self._judge(True)),
            ("Wrong", "N", "close", lambda: self._judge(False)),
            ("Wrong, and correct it…", "C", "pencil-outline", self._correct),
            ("Back", "Backspace", "undo", self._back),
        )
        self.buttons = [Button(f"{text} ({key})", do, icon=icon) for text, key, icon, do in keys]
        for text, key, _, do in keys:
            action(self, text, do, shortcut=key).setAutoRepeat(False)
        for button in self.buttons:
            # The keys must go on working after a click, even one that disables its button.
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            button.clicked.connect(self.enter)
        self.more = Button(f"Check {SAMPLE_SIZE} more", self._check_more)
        self._export = Button("Export the answers…", self.export, icon="tray-arrow-down")
        self.set_content(
            GAP,
            self.figure,
            row((self.question, 1), self.place),
            self.definition,
            (self.reader, 1),
            row(*self.buttons, self.more, STRETCH, self._export),
            margin=0,
        )
        results.changed.connect(self.invalidate)
        results.judged.connect(self._follow)
        self._drawn.changed.connect(self._show_drawn)

    @property
    def precision(self) -> Precision | None:
        if not self._right or self._classified is not self._results.classified:
            return None
        return Precision(sum(self._right), len(self._right), len(self._right) == len(self._order))

    def export(self, then: Handler | None = None) -> None:
        classified, verdicts = self._results.classified, self._results.verdicts
        assert classified is not None
        name, table = f"{corpus_name(classified.source)} checked", self._table(classified)
        path = dialogs.save_path(self, "Export the answers", name, dialogs.TABLE_FORMATS)
        if path is None:
            return

        def done(notices: list[str]) -> None:
            self._results.mark_verdicts_exported(classified, verdicts)
            self.said.emit(" ".join([f"Wrote {counted(len(verdicts), 'answer')} to {path.name}.", *notices]))
            if then:
                then()

        def write(progress: Progress) -> list[str]:
            with limited_to(classified.access):
                return write_table(path, table, progress)

        self.session.worker.start(f"export {path}", write, done, f"Writing {path.name}")

    def _table(self, classified: Classified) -> dict[str, list[Any]]:
        drawn = classified is self._classified
        order = self._order if drawn else checking_order([each.labels for each in classified.answers])
        sample = set(self._answered(classified, order))
        items, corrections = list(self._results.verdicts), self._results.corrections
        columns: list[tuple[str, list[Any]]] = [
            *((name, [cells[row] for row, _ in items]) for name, cells in classified.values.items()),
            ("document", [row + 1 for row, _ in items]),
            ("predicted", ["; ".join(labels) for _, labels in items]),
            ("answer", ["right" if self._results.verdicts[each] else "wrong" for each in items]),
            ("corrected_to", ["; ".join(corrections.get(row, ())) for row, _ in items]),
            ("sample", ["latest" if each in sample else "earlier" for each in items]),
        ]
        return dict(zip(unique_names(name for name, _ in columns), (own for _, own in columns), strict=True))

    def obstacle(self) -> Advice | None:
        classified = self._results.classified
        if self.session.history is None or classified is None:
            return super().obstacle()
        if classified is not self._classified:
            answers = classified.answers
            self._drawn.keep_up(lambda *_: checking_order([each.labels for each in answers]), True)
            if (order := self._drawn.fresh) is None:
                return Advice("Drawing a sample…", "")
            self._start(classified, order)
        return None if len(self._order) else Advice("Nothing to check", "No document got a label.")

    def _start(self, classified: Classified, order: NDArray[np.intp]) -> None:
        before, self._classified = self._classified, classified
        if before is None or before.texts is not classified.texts:
            self._corrected = {}
            self._wanted = SAMPLE_SIZE
        elif not np.array_equal(order, self._order):
            self._wanted = SAMPLE_SIZE
        self._order = order
        self._count()

    def _item(self) -> tuple[int, Labels] | None:
        """The row and labels to ask about."""
        classified, done = self._classified, len(self._right)
        if classified is None or classified is not self._results.classified:
            return None
        if done >= min(self._wanted, len(self._order)):
            return None
        return int(self._order[done]), classified.answers[self._order[done]].labels

    def _answered(self, classified: Classified, order: NDArray[np.intp]) -> Iterator[tuple[int, Labels]]:
        """As far as the order is checked without a gap: only that much is a random sample."""
        items = ((row, classified.answers[row].labels) for row in map(int, order))
        return takewhile(self._results.verdicts.__contains__, items)

    def _count(self) -> None:
        if self._classified is not None and self._classified is self._results.classified:
            answered = self._answered(self._classified, self._order)
            self._right = [self._results.verdicts[item] for item in answered]
            self._wanted = max(self._wanted, SAMPLE_SIZE * ceil(len(self._right) / SAMPLE_SIZE))

    def _follow(self) -> None:
        self._count()
        self.invalidate()

    def refresh(self) -> None:
        item, precision, size = self._item(), self.precision, min(self._wanted, len(self._order))
        self.figure.setText(precision.sentence if precision else _INVITATION)
        for button in self.buttons[:-1]:
            button.setEnabled(item is not None)
        self.buttons[-1].setEnabled(bool(self._right))
        self._export.setEnabled(bool(self._results.verdicts))
        self.more.setVisible(item is None and size < len(self._order))
        definitions = self.session.state.codebook.definitions
        meant = [
            " ".join(definitions[name].split()) for name in (item[1] if item else ()) if name in definitions
        ]
        self.definition.setText(" · ".join(map(isolated, meant)))
        # Its line stays, so that the text does not jump between classes with and without one.
        self.definition.setVisible(bool(definitions))
        text = ""
        if item is None:
            self.question.setText("The sample is checked.")
            self.place.setText("")
        else:
            assert self._classified is not None
            text = self._classified.texts[item[0]]
            self.question.setText(f"Is this {', '.join(map(isolated, item[1]))}?")
            self.place.setText(f"Document {item[0] + 1:,} · {len(self._right) + 1:,} of {size:,}")
        if text != self.reader.text():
            self.reader.show_text(text)

    def _show_drawn(self) -> None:
        self.invalidate()
        if self.isVisible():
            self.enter()

    def enter(self) -> None:
        self.reader.setFocus()

    def _judge(self, right: bool) -> None:
        if item := self._item():
            self._results.judge({item: right})

    def _correct(self) -> None:
        if (item := self._item()) is None:
            return
        assert self._classified is not None
        state, (document, given) = self.session.state, item
        several, new = self._classified.model.multi_label, not state.dataset.positive
        dialog = LabelDialog(self, [given], state.classes, several, new)
        if dialogs.run(dialog) and item == self._item():
            chosen = dialog.labels()[0]
            right = set(chosen) == set(given)
            if not right:
                self._corrected[document] = self._results.corrections.get(document)
                self._results.correct({document: chosen})
            self._judge(right)

    def _back(self) -> None:
        if self.precision:
            self._right.pop()
            item = self._item()
            assert item is not None
            self._results.judge({item: None})
            if item[0] in self._corrected:
                self._results.correct({item[0]: self._corrected.pop(item[0])})

    def _check_more(self) -> None:
        self._wanted += SAMPLE_SIZE
        self.enter()
        self.invalidate()
