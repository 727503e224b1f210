"""How two versions differ: what was decided, the figures, the documents, and what was learnt."""

import numpy as np
from PySide6.QtWidgets import QTabWidget, QWidget

from baca_gui.project.versions.answers import ChangedLabels
from baca_gui.project.versions.changes import Line
from baca_gui.project.versions.comparing import VersionDiff
from baca_gui.project.versions.figures import Figures
from baca_gui.rules.diff import RuleDiff
from baca_gui.ui.widgets.columns import Column, Kind
from baca_gui.ui.widgets.layout import Splitter, as_widget, column
from baca_gui.ui.widgets.marked_text import MarkedText
from baca_gui.ui.widgets.plain import Label
from baca_gui.ui.widgets.table import Table
from baca_gui.ui.widgets.theme import GAP

_SHARES = "Precision before", "Precision after", "Recall before", "Recall after"


class DiffTabs(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._diff: VersionDiff | None = None
        self.summary = Label(role="strong", wrap=True)
        self.changes = Table(
            "Changes", "No class, list or setting differs, and no rule that you wrote or edited."
        )
        self.caveats = Label(role="muted", wrap=True)
        self.figures, self.classes = Table("Figures", "There are no figures."), Table("Figures by class", "")
        self.documents = Table("Documents whose label changes", "No document's label changes.")
        self.documents.selection_changed.connect(self._read)
        self.text, self.reasons = MarkedText(), Label(wrap=True)
        self.learnt_summary = Label(role="muted", wrap=True)
        self.learnt = Table("Learnt rules", "No learnt rule came, went or moved much.")
        reading = Splitter("changed labels", (self.documents, 2), (column(self.reasons, (self.text, 1)), 1))
        self.tabs = QTabWidget()
        for parts in (
            [self.changes],
            [self.caveats, self.figures, (self.classes, 1)],
            [reading],
            [self.learnt_summary, (self.learnt, 1)],
        ):
            self.tabs.addTab(as_widget(column(GAP, *parts)), "")
        self.setLayout(column(self.summary, (self.tabs, 1)))

    def show_diff(self, diff: VersionDiff) -> None:
        if diff is self._diff:
            return
        self._diff = diff
        lines, learnt, documents = diff.changes.lines, diff.changes.learnt, diff.documents
        assert documents
        titles = (
            f"What was changed ({len(lines):,})",
            "Figures",
            f"Documents ({len(documents.rows):,})",
            f"What was learnt ({sum(map(len, learnt[:3])):,})",
        )
        for place, title in enumerate(titles):
            self.tabs.setTabText(place, title)
        self.summary.setText("\n".join(diff.summary))
        self.changes.set_columns(_line_columns(lines))
        self._show_figures(diff.figures)
        self.documents.set_columns(_document_columns(documents), documents.rows)
        self.documents.select_rows([0])
        self._read()
        self.learnt_summary.setText(f"{diff.learnt_sentence} Those that matter most come first.")
        self.learnt.set_columns(_learnt_columns(learnt), np.arange(sum(map(len, learnt[:3]))))

    def _show_figures(self, figures: Figures | None) -> None:
        lines, classes = (figures.lines, figures.by_class) if figures else ([], [])
        self.caveats.setText(" ".join(figures.caveats) if figures else "")
        self.caveats.setVisible(bool(self.caveats.text()))
        points = [round(100 * each.change, 1) + 0.0 for each in lines]
        self.figures.set_columns(
            [
                Column("Figure", [each.name for each in lines], stretch=True),
                Column("Before", [each.before for each in lines], width=220),
                Column("After", [each.after for each in lines], width=220),
                Column("Change, in points", points, Kind.NUMBER, format="+.1f"),
            ]
        )
        self.figures.setFixedHeight(self.figures.verticalHeader().defaultSectionSize() * 5 + 2 * GAP)
        self.classes.set_columns(
            [
                Column("Class", [each.label for each in classes], Kind.CLASS, stretch=True),
                Column("Documents", [each.documents for each in classes], Kind.NUMBER),
                *(
                    Column(title, [each[place] for each in classes], Kind.NUMBER, format=".1%")
                    for place, title in enumerate(_SHARES, 2)
                ),
            ]
        )

    def _read(self) -> None:
        documents, place = self._diff and self._diff.documents, self.documents.current_row()
        if not documents or place is None:
            self.text.show_text("")
            self.reasons.setText("")
            return
        self.text.show_text(documents.corpus.texts[documents.rows[place]])
        before, after = ("; ".join(each[place]) or "no label" for each in (documents.before, documents.after))
        self.reasons.setText(
            f"Before: {before} ({documents.reasons_before[place]})\n"
            f"After: {after} ({documents.reasons_after[place]})"
        )


def _line_columns(lines: list[Line]) -> list[Column]:
    def texts(title: str, values: list[str], width: int = 0) -> Column:
        shown = [each.replace("\n", ", ") for each in values]
        return Column(title, shown, width=width, stretch=not width, blank="–", cell_tip=values.__getitem__)

    return [
        Column("Kind", [each.topic.value for each in lines], width=120),
        texts("What", [each.subject for each in lines], 200),
        Column("Class", [each.label or None for each in lines], Kind.CLASS),
        texts("Before", [each.before for each in lines]),
        texts("After", [each.after for each in lines]),
    ]


def _document_columns(documents: ChangedLabels) -> list[Column]:
    rows, corpus = documents.rows.tolist(), documents.corpus
    return [
        Column("No.", documents.rows + 1, Kind.NUMBER, format="d", width=64),
        Column("Document", [corpus.texts[row] for row in rows], Kind.SNIPPET, stretch=True),
        Column("Before", documents.before, Kind.CLASS, blank="no label", width=130),
        Column("After", documents.after, Kind.CLASS, blank="no label", width=130),
        Column("Labelled", [corpus.labels[row] for row in rows], Kind.CLASS, width=130),
    ]


def _learnt_columns(learnt: RuleDiff) -> list[Column]:
    added, removed, changed, earlier = learnt
    parts = added, removed, changed
    kinds = np.repeat(np.array(["added", "removed", "reweighed"], object), list(map(len, parts)))
    labels = [name for each in parts for name in np.array(each.classes, object)[each.labels]]
    before = np.r_[np.full(len(added), np.nan), removed.weight, earlier.weight]
    after = np.r_[added.weight, np.full(len(removed), np.nan), changed.weight]
    return [
        Column("Change", kinds, width=100),
        Column("Rule", [text for each in parts for text in each.texts()], stretch=True),
        Column("Class", labels, Kind.CLASS, width=180),
        Column("Weight before", before, Kind.NUMBER),
        Column("Weight after", after, Kind.NUMBER),
        Column("Documents", np.concatenate([each.support for each in parts]), Kind.NUMBER),
    ]
