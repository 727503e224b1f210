"""Beside the trees: the strongest patterns, and the whole header table."""

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabWidget

from baca_gui.text.analyzer import TextWord
from baca_gui.ui.pages.tree.building import BuiltTree
from baca_gui.ui.pages.tree.layout import Mask
from baca_gui.ui.pages.tree.sides import Mode
from baca_gui.ui.widgets.columns import Column, Kind
from baca_gui.ui.widgets.plain import isolated
from baca_gui.ui.widgets.table import Table


def found_terms(built: BuiltTree, typed: list[TextWord]) -> tuple[int, ...]:
    """Each typed word's own term, or else the commonest that starts so. Nothing unless all are found."""
    header, index = built.tree.header_terms, built.tree.paragraph.index
    terms = []
    for word in typed:
        own = header[header == index.term_id(word.term)]
        fitting = own if len(own) else header[_starting(built, word)]
        if not len(fitting):
            return ()
        terms.append(int(fitting[0]))
    return tuple(dict.fromkeys(terms))


def _starting(built: BuiltTree, word: TextWord) -> Mask:
    index = built.tree.paragraph.index
    return np.isin(built.tree.header_terms, index.form_terms[index.forms_with_prefix(word.form)])


def _in_order(pattern: str) -> str:
    """From left to right in any script, as in the breadcrumb."""
    return pattern if pattern.isascii() else " + ".join(map(isolated, pattern.split(" + ")))


class Lists(QTabWidget):
    picked = Signal(object)
    """The terms of a pattern or a word, as a list."""

    def __init__(self) -> None:
        super().__init__()
        self.built: BuiltTree | None = None
        self._filling = False
        self.patterns, self.words = Table("Patterns"), Table("Header table")
        self.addTab(self.patterns, "Patterns")
        self.addTab(self.words, "All words")
        for table in (self.patterns, self.words):
            table.setSelectionMode(table.SelectionMode.SingleSelection)
        self.patterns.selection_changed.connect(self._pattern_picked)
        self.words.selection_changed.connect(self._word_picked)

    def fill(self, built: BuiltTree | None, typed: list[TextWord]) -> None:
        """With typed words, only what holds them is listed."""
        if built is not self.built:
            self.forget_selection()
            self.patterns.scrollToTop()
            self.words.scrollToTop()
        self.built, self._filling = built, True
        if built:
            self._fill_patterns(built, typed)
            self._fill_words(built, typed)
        else:
            self.patterns.set_columns([])
            self.words.set_columns([])
        self._filling = False

    def forget_selection(self) -> None:
        self.patterns.clearSelection()
        self.words.clearSelection()

    def _fill_patterns(self, built: BuiltTree, typed: list[TextWord]) -> None:
        spelling, patterns, wanted = (
            built.tree.paragraph.index.spelling,
            built.patterns,
            set(found_terms(built, typed)),
        )
        texts = [" + ".join(map(spelling, each.terms)) for each in patterns]
        support = "The occurrences of the pattern's last word, in the documents that hold all its words"
        if built.mode != Mode.PARAGRAPHS:
            support = "The documents that hold all the pattern's words"
        here = "The share of this tree's documents that hold the pattern"
        columns = [
            Column("Pattern", texts, format=_in_order, cell_tip=texts.__getitem__),
            Column("Count", [each.support for each in patterns], Kind.NUMBER, tip=support, width=56),
            Column("Here", built.shares, Kind.NUMBER, format=".0%", tip=here, width=50),
            Column(
                "Other",
                built.opposite_shares,
                Kind.NUMBER,
                format=".0%",
                tip="The same share on the other side",
                width=52,
            ),
        ]
        if not len(built.side.opposite):
            columns.pop()
        shown = (
            np.array([bool(wanted) and wanted <= set(each.terms) for each in patterns], bool)
            if typed
            else None
        )
        self.patterns.empty = (
            "None of the strongest patterns holds this. A word's conditional tree lists those that end in it."
            if patterns
            else f"No pattern reaches a support of {built.tree.paragraph.min_support:,}: {built.way_out}"
        )
        self.patterns.set_columns(columns, shown=shown)

    def _fill_words(self, built: BuiltTree, typed: list[TextWord]) -> None:
        tree = built.tree
        nodes = np.bincount(tree.word[1:], minlength=len(built.words))
        columns = [
            Column("Word", built.words),
            Column("Count", tree.header_counts, Kind.NUMBER, tip=f"Its {built.unit}s in this tree"),
            Column("Nodes", nodes, Kind.NUMBER, tip="How many nodes its links join"),
        ]
        shown = np.isin(tree.header_terms, found_terms(built, typed))
        for word in typed:
            shown |= _starting(built, word)
        self.words.empty = "No such word in this tree."
        self.words.set_columns(columns, shown=shown if typed else None)

    def _pattern_picked(self) -> None:
        if self.built and not self._filling and (row := self.patterns.current_row()) is not None:
            self.words.clearSelection()
            self.picked.emit(list(self.built.patterns[row].terms))

    def _word_picked(self) -> None:
        if self.built and not self._filling and (row := self.words.current_row()) is not None:
            self.patterns.clearSelection()
            self.picked.emit([int(self.built.tree.header_terms[row])])
