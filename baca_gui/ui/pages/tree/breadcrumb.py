"""The line under the trees: the breadcrumb of the selected path, and what can be done with the selection."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSizePolicy, QWidget

from baca_gui.learning.tfp.tree import ROOT, Tree
from baca_gui.ui.pages.tree.selection import TreeSelection
from baca_gui.ui.pages.tree.text_metrics import MAX_WORD_LENGTH, ROOT_TEXT
from baca_gui.ui.widgets.layout import STRETCH, as_widget, clear, row
from baca_gui.ui.widgets.plain import Button, ElidedLabel, Handler, Label, Link, set_tip, shortened
from baca_gui.wording import counted

NEEDS_MODEL = "Rules need a model: press Train first."
_MAX_CRUMBS = 7


class Breadcrumb(QWidget):
    crumb_clicked = Signal(int)

    def __init__(self, show_documents: Handler, open_conditional: Handler, make_rule: Handler) -> None:
        super().__init__()
        self._crumbs = row(gap=0)
        self.summary = ElidedLabel(role="muted")
        self.documents = Link("", show_documents, tip="Read these documents (Enter)")
        self.conditional = Button(
            "Conditional tree", open_conditional, tip="The tree of all the paths that lead to this word (C)"
        )
        self.rule = Button("Make a rule…", make_rule, icon="plus")
        words = as_widget(row(self._crumbs, self.summary, STRETCH))
        words.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setLayout(row((words, 1), self.documents, self.conditional, self.rule))

    def describe(self, tree: Tree | None, selection: TreeSelection | None, trained: bool) -> None:
        clear(self._crumbs)
        self.summary.setText(selection.summary if selection else "")
        self.documents.setText(counted(len(selection.rows), "document") if selection else "")
        self.documents.setEnabled(bool(selection and len(selection.rows)))
        self.conditional.setEnabled(bool(selection and selection.term is not None))
        self.rule.setEnabled(bool(trained and selection and selection.words))
        set_tip(
            self.rule,
            "A rule that asks for all the selected words (R)" if trained else NEEDS_MODEL,
        )
        if tree is None or selection is None or selection.path is None:
            return
        crumbs = [(ROOT, ROOT_TEXT), *((node, "") for node in selection.path)]
        if len(crumbs) > _MAX_CRUMBS + 1:
            cut = 2 - _MAX_CRUMBS
            crumbs[2:cut] = [(crumbs[cut - 1][0], f"{len(crumbs[2:cut]):,} more")]
        for node, text in crumbs:
            if node != ROOT:
                self._crumbs.addWidget(Label("›", "muted"))
            self._crumbs.addWidget(
                Link(
                    text or shortened(tree.label(node), MAX_WORD_LENGTH),
                    partial(self.crumb_clicked.emit, node),
                )
            )
