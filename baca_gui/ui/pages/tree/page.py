"""The Tree page: it joins the controls, the trees, the lists and the breadcrumb."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu

from baca_gui.text.analyzer import TextWord
from baca_gui.ui.core.measurement import Measurement, key_without_margin
from baca_gui.ui.core.page import Page
from baca_gui.ui.core.session import Session
from baca_gui.ui.pages.tree.breadcrumb import NEEDS_MODEL, Breadcrumb
from baca_gui.ui.pages.tree.controls import Controls
from baca_gui.ui.pages.tree.legend import Legend
from baca_gui.ui.pages.tree.lists import Lists, found_terms
from baca_gui.ui.pages.tree.pane import Pane
from baca_gui.ui.pages.tree.panes import Panes
from baca_gui.ui.pages.tree.picture_export import TreePicture
from baca_gui.ui.pages.tree.results import Outcomes
from baca_gui.ui.pages.tree.selection import TreeSelection
from baca_gui.ui.pages.tree.sides import Mode
from baca_gui.ui.pages.tree.tree_cache import TreeCache, TreeRequest
from baca_gui.ui.pages.tree.viewport import ZOOM_STEP
from baca_gui.ui.widgets import theme
from baca_gui.ui.widgets.layout import STRETCH, Splitter, row
from baca_gui.ui.widgets.pickers import SearchBox
from baca_gui.ui.widgets.pictures import export_picture
from baca_gui.ui.widgets.plain import IconButton, action, isolated, set_role

_STAGE = "Cross-validating"


class TreePage(Page):
    needs_model = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._cache = TreeCache(session, self)
        self._results = Measurement[Outcomes](session, self, _STAGE, key_without_margin, shows_errors=True)
        self.legend = Legend()
        self._given: tuple[int, ...] = ()
        self._subject: object = None
        self.controls, self.lists = Controls(), Lists()
        self.stepper = self.controls.stepper
        self.search = SearchBox("Find a word…")
        self.search.setMinimumWidth(130)
        self.search.setMaximumWidth(190)
        self.panes = Panes(self.go_back)
        self.breadcrumb = Breadcrumb(self.show_documents, self.open_conditional, self.make_rule)
        tools = row(
            IconButton("arrow-expand-all", "Open everything", self.panes.open_everything),
            IconButton("arrow-collapse-all", "Only the heaviest branches (H)", self.start_over),
            IconButton("magnify-minus-outline", "Zoom out (−)", partial(self.panes.zoom_by, 1 / ZOOM_STEP)),
            IconButton("magnify-plus-outline", "Zoom in (+)", partial(self.panes.zoom_by, ZOOM_STEP)),
            IconButton("fit-to-screen-outline", "Fit (0)", self.panes.fit),
            IconButton("tray-arrow-down", "Save as picture…", self.export),
            IconButton("dock-right", "Show or hide the patterns and words", self._toggle_lists),
            gap=0,
        )
        bar = row((self.search, 2), theme.GAP, (self.legend, 5), STRETCH, tools)
        middle = Splitter("tree", (self.panes, 73), (self.lists, 27))
        self.set_content(self.controls, self.controls.options, bar, (middle, 1), self.breadcrumb)
        self._add_actions()
        self._connect()

    @property
    def pane(self) -> Pane:
        return self.panes.active

    @property
    def selection(self) -> TreeSelection | None:
        return TreeSelection.of(self.pane.canvas.drawing) if self.pane.canvas.drawing else None

    def reset(self) -> None:
        self._subject = None
        self.controls.reset()
        self._clear_search()
        self.panes.clear()
        self._list()

    def refresh(self) -> None:
        state, controls = self.session.state, self.controls
        controls.offer(state)
        name, sides, mode = controls.name.current() or "", controls.sides, controls.mode
        results = self._follow_model(mode)
        # Term ids mean nothing in another index, and another class starts from its whole tree.
        if (subject := (state.dataset.index, name, mode)) != self._subject:
            self._given, self._subject = (), subject
        if len(sides) != len(self.panes.sides):
            # Two trees need the room.
            self.lists.setVisible(len(sides) == 1)
        self.panes.arrange(sides)
        if mode == Mode.MISTAKES and not results:
            self._cache.cancel()
            self._say("No mistakes to show yet", self._why_no_results())
            return
        of_mistakes = results if mode == Mode.MISTAKES else None
        request = TreeRequest(
            name, controls.against.current(), mode, of_mistakes, controls.choice, sides, self._given
        )
        if drawings := self._cache.drawings(request):
            for drawing in drawings:
                drawing.colour_by(results if mode == Mode.CLASS else None)
            step = self.panes.show_drawings(drawings)
            self.stepper.restart(max(len(drawing.tree.rows) for drawing in drawings), step)
            controls.describe([drawing.built for drawing in drawings])
            self.panes.update()
        elif self._cache.error:
            self._say("The tree was not grown", self._cache.error, "Try again", self._try_again)

    def _follow_model(self, mode: Mode) -> Outcomes | None:
        """How the model does, if that is wanted and known yet."""
        state = self.session.state
        # While a class is sought among unread documents, the mistakes are not known.
        coloured = mode != Mode.PARAGRAPHS and not state.dataset.has_pool
        wanted = coloured and self.session.trained and bool(state.corpus.classes)
        if wanted:
            self._results.keep_up(Outcomes.of)
        results = self._results.fresh if wanted else None
        self.legend.setVisible(coloured)
        found = "Mistakes of rules learnt without the document. Select a branch to make a rule."
        self.legend.say(self._why_no_results() if not results else found if mode == Mode.MISTAKES else "")
        return results

    def _why_no_results(self) -> str:
        if not self.session.state.corpus.classes:
            return "Label some documents to see how well the rules do."
        if not self.session.trained:
            return "Press Train to see how well the rules do."
        return self._results.error or "Measuring how well the rules do…"

    def pick(self, terms: Sequence[int]) -> None:
        """Lights a word or a pattern in every tree that shows."""
        self.panes.pick(tuple(terms))
        self._describe()

    def show_documents(self) -> None:
        if not (selection := self.selection) or not (drawing := self.pane.drawing):
            return
        texts, index = self.session.state.corpus.texts, drawing.tree.paragraph.index
        label, focused = drawing.built.side.label, self.focusWidget()
        drawing.untouched = False
        self.session.show_documents(
            selection.title, selection.rows, lambda row: selection.marks(texts[row], index, label)
        )
        if focused is self.pane.canvas:
            focused.setFocus()

    def make_rule(self) -> None:
        if (selection := self.selection) and selection.words and self.pane.drawing:
            if self.session.trained:
                self.session.propose_rule(selection.rule, self.pane.drawing.built.side.label)
            else:
                self.said.emit(NEEDS_MODEL)

    def open_conditional(self, term: int | None = None) -> None:
        if term is None and (selection := self.selection):
            term = selection.term
        if term is not None and self.pane.drawing:
            self._go_to((*reversed(self.pane.drawing.tree.given), term))

    def go_back(self) -> None:
        if self._given:
            self._go_to(self._given[:-1])

    def start_over(self) -> None:
        self.clear_selection()
        self.panes.start_over()

    def clear_selection(self) -> None:
        self._clear_search()
        self.lists.forget_selection()
        self.stepper.finish()
        self.panes.pick(())
        self._list()

    def export(self) -> None:
        if drawings := self.panes.drawings:
            picture = TreePicture(drawings)
            export_picture(self, "tree", picture)
            picture.deleteLater()

    def _add_actions(self) -> None:
        for text, handler, key in (
            ("Open or fold", lambda: self.pane.canvas.toggle(), "Space"),
            ("Open everything below", lambda: self.pane.canvas.unfold_all(), "*"),
            ("Only the heaviest branches", self.start_over, "H"),
            ("Fit", self.panes.fit, "0"),
            ("Node links of this word", self._pick_selected_word, "L"),
            ("Next node of this word", self._follow_link, "N"),
            ("Next document", self.stepper.forward, "]"),
            ("Previous document", self.stepper.back, "["),
        ):
            action(self.panes, text, handler, shortcut=key)
        for text, handler, key in (
            ("Conditional tree", self.open_conditional, "C"),
            ("Leave the conditional tree", self.go_back, "Backspace"),
            ("Make a rule…", self.make_rule, "R"),
            ("Clear the selection", self.clear_selection, "Esc"),
        ):
            shared = action(self.panes, text, handler, shortcut=key)
            for widget in (self.lists.patterns, self.lists.words, self.breadcrumb):
                widget.addAction(shared)

    def _connect(self) -> None:
        self._results.changed.connect(self.invalidate)
        self._cache.changed.connect(self.invalidate)
        self.controls.changed.connect(self.invalidate)
        self.stepper.stepped.connect(self._step)
        self.search.searched.connect(self._find)
        self.search.returnPressed.connect(self._focus_found)
        self.lists.picked.connect(self.pick)
        self.lists.patterns.row_activated.connect(self.show_documents)
        self.lists.words.row_activated.connect(self.show_documents)
        self.breadcrumb.crumb_clicked.connect(self._crumb_clicked)
        self.panes.activated.connect(self._list)
        for canvas in (pane.canvas for pane in self.panes.both):
            canvas.selection_changed.connect(self._node_selected)
            canvas.documents_requested.connect(self.show_documents)
            canvas.word_clicked.connect(self._word_clicked)
            canvas.word_activated.connect(self.open_conditional)
            canvas.menu_requested.connect(self._show_menu)

    def _toggle_lists(self) -> None:
        self.lists.setVisible(self.lists.isHidden())

    def _list(self) -> None:
        self.lists.fill(self.pane.drawing.built if self.pane.drawing else None, self._typed())
        self._describe()

    def _describe(self) -> None:
        drawing, selection = self.pane.canvas.drawing, self.selection
        self.breadcrumb.describe(drawing.tree if drawing else None, selection, self.session.trained)
        self.pane.canvas.setAccessibleDescription(selection.title if selection else "")

    def _try_again(self) -> None:
        self._cache.forget()
        self.invalidate()

    def _say(self, *advice: Any) -> None:
        self.panes.clear()
        for pane in self.panes.both:
            pane.empty.say(*advice)
        self._list()

    def _go_to(self, given: tuple[int, ...]) -> None:
        self._given = given
        self._clear_search()
        self.pane.canvas.setFocus()
        self.invalidate()

    def _typed(self) -> list[TextWord]:
        return self.session.state.analyzer.typed_words(self.search.text()) if self.search.text() else []

    def _clear_search(self) -> None:
        self.search.blockSignals(True)
        self.search.clear()
        self.search.blockSignals(False)
        set_role(self.search, "")

    def _find(self) -> None:
        typed = self._typed()
        found = (found_terms(each.built, typed) for each in (self.pane.drawing, *self.panes.drawings) if each)
        terms = next(filter(None, found), ())
        self.lists.forget_selection()
        self.panes.pick(terms)
        self._list()
        set_role(self.search, "bad" if typed and not terms else "")
        if typed and not terms:
            self.breadcrumb.summary.setText(
                f'"{isolated(self.search.text())}" is not in this tree: '
                "it is too rare here, a stop word, a number, banned or not a telling word."
            )

    def _focus_found(self) -> None:
        if self.pane.drawing and self.pane.drawing.terms:
            self.pane.canvas.setFocus()

    def _step(self) -> None:
        self.lists.forget_selection()
        self.panes.go_to_step(self.stepper.step)
        self._describe()

    def _node_selected(self) -> None:
        if self.pane.drawing and not self.pane.drawing.terms:
            self.lists.forget_selection()
        self._describe()

    def _word_clicked(self, term: int) -> None:
        self.lists.forget_selection()
        self.pick([term])

    def _pick_selected_word(self) -> None:
        if (selection := self.selection) and selection.term is not None:
            self._word_clicked(selection.term)

    def _follow_link(self) -> None:
        if (drawing := self.pane.drawing) and (selection := self.selection) and selection.term is not None:
            nodes = drawing.tree.links(selection.term).tolist()
            place = nodes.index(drawing.selected) + 1 if drawing.selected in nodes else 0
            self.pane.canvas.select(nodes[place % len(nodes)])

    def _crumb_clicked(self, node: int) -> None:
        self.pane.canvas.setFocus()
        self.pane.canvas.select(node)

    def _show_menu(self, place: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        action(menu, "Show documents", self.show_documents)
        menu.addActions(self.panes.actions())
        menu.popup(place)
