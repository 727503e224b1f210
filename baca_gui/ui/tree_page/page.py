"""The Tree page: it joins the controls, the trees, the lists and the breadcrumb."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu

from baca_gui.rules.marks import Mark
from baca_gui.text.analyzer import Word
from baca_gui.tfp.tree import ROOT
from baca_gui.ui.page import Advice, Page
from baca_gui.ui.session import Session
from baca_gui.ui.tree_page.canvas import Canvas
from baca_gui.ui.tree_page.controls import Controls
from baca_gui.ui.tree_page.grove import Grove, Wish
from baca_gui.ui.tree_page.growing import POSITIVE
from baca_gui.ui.tree_page.lists import Lists, found_terms
from baca_gui.ui.tree_page.pane import Pane
from baca_gui.ui.tree_page.poster import Poster
from baca_gui.ui.tree_page.selection import Selection
from baca_gui.ui.tree_page.stepper import Stepper
from baca_gui.ui.tree_page.trail import Trail
from baca_gui.ui.tree_page.viewport import ZOOM_STEP
from baca_gui.ui.widgets.layout import STRETCH, Splitter, as_widget, row
from baca_gui.ui.widgets.pickers import SearchBox
from baca_gui.ui.widgets.pictures import export_picture
from baca_gui.ui.widgets.plain import IconButton, action, isolated, set_role


class TreePage(Page):
    needs_model = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._grove = Grove(session, self)
        self._given: tuple[int, ...] = ()
        self._active = POSITIVE
        self._sides: tuple[int, ...] = (POSITIVE,)
        self._index: object = None
        self.controls, self.stepper, self.lists = Controls(), Stepper(), Lists()
        self.search = SearchBox("Find a word…")
        self.panes = Pane("Positive tree", self.go_back), Pane("Negative tree", self.go_back)
        self.trail = Trail(self.show_documents, self.open_conditional, self.make_rule)
        self._trees = as_widget(row(*((pane, 1) for pane in self.panes)))
        self._lists_button = IconButton(
            "dock-right", "Show or hide the patterns and words", self._toggle_lists
        )
        tools = row(
            IconButton("arrow-expand-all", "Open everything", partial(self._on_all, self._open_everything)),
            IconButton("arrow-collapse-all", "Only the heaviest branches (H)", self.start_over),
            IconButton(
                "magnify-minus-outline", "Zoom out (−)", partial(self._on_all, Canvas.zoom_by, 1 / ZOOM_STEP)
            ),
            IconButton(
                "magnify-plus-outline", "Zoom in (+)", partial(self._on_all, Canvas.zoom_by, ZOOM_STEP)
            ),
            IconButton("fit-to-screen-outline", "Fit (0)", partial(self._on_all, Canvas.fit)),
            IconButton("tray-arrow-down", "Save as picture…", self.export),
            self._lists_button,
            gap=0,
        )
        self.search.setMinimumWidth(130)
        self.search.setMaximumWidth(190)
        middle = Splitter("tree", (self._trees, 73), (self.lists, 27))
        self.set_content(
            self.controls,
            row((self.search, 2), self.controls.telling, 16, (self.stepper, 5), STRETCH, tools),
            (middle, 1),
            self.trail,
        )
        self._add_actions()
        self._connect()

    @property
    def pane(self) -> Pane:
        """The one that the lists and the breadcrumb are about."""
        return self.panes[self._active]

    @property
    def selection(self) -> Selection | None:
        return Selection.of(self.pane.canvas.figure) if self.pane.canvas.figure else None

    def obstacle(self) -> Advice | None:
        if (advice := super().obstacle()) or self.session.state.corpus.classes:
            return advice
        return Advice("No labels yet", "A tree shows the words of one class: label some documents first.")

    def reset(self) -> None:
        self._grove.forget()
        self._given, self._index = (), None
        self.controls.reset()
        self.lists.fill(None, [])
        self._clear_search()
        for pane in self.panes:
            pane.show_figure(None)

    def refresh(self) -> None:
        state, controls = self.session.state, self.controls
        controls.offer(state)
        if state.documents.index is not self._index:
            # Term ids mean nothing in another index.
            self._given, self._index = (), state.documents.index
        wish = Wish(
            controls.name.current() or "",
            controls.against.current(),
            controls.cut,
            controls.sides,
            self._given,
        )
        figures = self._grove.figures(wish)
        self._arrange(wish.sides)
        if figures is None:
            return
        for side, figure in zip(wish.sides, figures, strict=True):
            self.panes[side].show_figure(figure)
        step = figures[0].step
        for figure in figures[1:]:
            if figure.step != step:
                figure.go_to_step(step)
        self.stepper.restart(max(len(figure.tree.rows) for figure in figures), step)
        controls.describe([figure.grown for figure in figures])
        self._activate(self._active)

    def pick(self, terms: Sequence[int]) -> None:
        """Lights a word or a pattern in every tree that shows."""
        self._on_all(Canvas.pick, tuple(terms))
        self._describe()

    def show_documents(self) -> None:
        if not (selection := self.selection) or not (figure := self.pane.figure):
            return
        state, label = self.session.state, figure.grown.side.label
        terms = {state.documents.index.terms[term] for term in selection.terms}

        def marks(row: int) -> list[Mark]:
            words = state.analyzer.words(state.corpus.texts[row]) if terms else []
            return [Mark(word.start, word.end, label or "", 0) for word in words if word.term in terms]

        focused = self.pane.canvas.hasFocus()
        figure.untouched = False
        self.session.show_documents(selection.title, selection.rows, marks)
        if focused:
            self.pane.canvas.setFocus()

    def make_rule(self) -> None:
        if (selection := self.selection) and selection.words and self.pane.figure:
            if self.session.trained:
                self.session.propose_rule(selection.rule, self.pane.figure.grown.side.label)
            else:
                self.said.emit("Rules need a model: press Train first.")

    def open_conditional(self, term: int | None = None) -> None:
        if term is None and (selection := self.selection):
            term = selection.term
        if term is not None and self.pane.figure:
            self._go_to((*reversed(self.pane.figure.tree.given), term))

    def go_back(self) -> None:
        self._go_to(self._given[:-1])

    def start_over(self) -> None:
        self.clear_selection()
        self._on_all(Canvas.start_over)

    def clear_selection(self) -> None:
        self._clear_search()
        self.lists.forget_selection()
        self.stepper.finish()
        self.pick(())
        self._activate(self._active)

    def export(self) -> None:
        if figures := [canvas.figure for canvas in self._canvases() if canvas.figure]:
            poster = Poster(figures)
            export_picture(self, "tree", poster)
            poster.deleteLater()

    def _add_actions(self) -> None:
        for text, handler, key in (
            ("Open or fold", lambda: self.pane.canvas.toggle(), "Space"),
            ("Open everything below", lambda: self.pane.canvas.unfold_all(), "*"),
            ("Only the heaviest branches", self.start_over, "H"),
            ("Fit", partial(self._on_all, Canvas.fit), "0"),
            ("Node links of this word", self._pick_selected_word, "L"),
            ("Next node of this word", self._follow_link, "N"),
            ("Conditional tree", self.open_conditional, "C"),
            ("Make a rule…", self.make_rule, "R"),
            ("Next document", self.stepper.forward, "]"),
            ("Previous document", self.stepper.back, "["),
            ("Back to the tree before", self.go_back, "Backspace"),
            ("Clear the selection", self.clear_selection, "Esc"),
        ):
            made = action(self._trees, text, handler, shortcut=key)
            if key in ("C", "R", "Esc"):
                self.lists.patterns.addAction(made)
                self.lists.words.addAction(made)

    def _connect(self) -> None:
        self._grove.grown.connect(self.invalidate)
        self._grove.stopped.connect(self._stopped)
        self.controls.changed.connect(self.invalidate)
        self.stepper.stepped.connect(self._step)
        self.search.searched.connect(self._find)
        self.search.returnPressed.connect(self._focus_tree)
        self.lists.picked.connect(self.pick)
        self.lists.patterns.row_activated.connect(self.show_documents)
        self.lists.words.row_activated.connect(self.show_documents)
        self.trail.crumb_clicked.connect(self._crumb_clicked)
        for side, pane in enumerate(self.panes):
            pane.canvas.entered.connect(partial(self._activate, side))
            pane.canvas.selection_changed.connect(self._node_selected)
            pane.canvas.documents_wanted.connect(self.show_documents)
            pane.canvas.word_clicked.connect(self._word_clicked)
            pane.canvas.word_activated.connect(self.open_conditional)
            pane.canvas.menu_wanted.connect(self._show_menu)

    def _canvases(self) -> list[Canvas]:
        return [self.panes[side].canvas for side in self._sides if self.panes[side].canvas.figure]

    def _on_all(self, command: Callable[..., object], *arguments: object) -> None:
        for canvas in self._canvases():
            command(canvas, *arguments)

    def _open_everything(self, canvas: Canvas) -> None:
        canvas.select(ROOT)
        canvas.unfold_all()
        canvas.fit()

    def _arrange(self, sides: tuple[int, ...]) -> None:
        if len(sides) != len(self._sides):
            # Two trees need the room.
            self.lists.setVisible(len(sides) == 1)
        self._sides, self._active = sides, self._active if self._active in sides else sides[0]
        for side, pane in enumerate(self.panes):
            pane.setVisible(side in sides)
            if side not in sides:
                pane.show_figure(None)

    def _toggle_lists(self) -> None:
        self.lists.setVisible(self.lists.isHidden())

    def _activate(self, side: int) -> None:
        self._active = side
        self.lists.fill(self.pane.figure.grown if self.pane.figure else None, self._typed())
        self._describe()

    def _describe(self) -> None:
        figure, selection = self.pane.canvas.figure, self.selection
        self.trail.describe(figure.tree if figure else None, selection, self.session.trained)
        self.pane.canvas.setAccessibleDescription(selection.title if selection else "")

    def _stopped(self, sentence: str) -> None:
        for pane in self.panes:
            pane.show_figure(None)
            pane.empty.say("The tree was not grown", sentence, "Try again", self.invalidate)
        self._activate(self._active)

    def _go_to(self, given: tuple[int, ...]) -> None:
        self._given = given
        self._clear_search()
        self.invalidate()

    def _typed(self) -> list[Word]:
        return self.session.state.analyzer.typed_words(self.search.text()) if self.search.text() else []

    def _clear_search(self) -> None:
        self.search.blockSignals(True)
        self.search.clear()
        self.search.blockSignals(False)
        set_role(self.search, "")

    def _find(self) -> None:
        if not (figure := self.pane.figure):
            return
        typed = self._typed()
        found = (
            found_terms(canvas.figure.grown, typed)
            for canvas in (self.pane.canvas, *self._canvases())
            if canvas.figure
        )
        terms = next(filter(None, found), ())
        self.lists.fill(figure.grown, typed)
        self.pick(terms)
        set_role(self.search, "bad" if typed and not terms else "")
        if typed and not terms:
            self.trail.summary.setText(
                f'"{isolated(self.search.text())}" is not in this tree: it is too rare here, a stop word, banned or not a telling word.'
            )

    def _focus_tree(self) -> None:
        if self.pane.figure and self.pane.figure.terms:
            self.pane.canvas.setFocus()

    def _step(self) -> None:
        self.lists.forget_selection()
        for canvas in self._canvases():
            assert canvas.figure
            canvas.figure.go_to_step(self.stepper.step)
            canvas.figure.untouched = False
            canvas.update()
        self._describe()

    def _node_selected(self) -> None:
        if self.pane.figure and not self.pane.figure.terms:
            self.lists.forget_selection()
        self._describe()

    def _word_clicked(self, term: int) -> None:
        self.lists.forget_selection()
        self.pick([term])

    def _pick_selected_word(self) -> None:
        if (selection := self.selection) and selection.term is not None:
            self._word_clicked(selection.term)

    def _follow_link(self) -> None:
        if (figure := self.pane.figure) and (selection := self.selection) and selection.term is not None:
            nodes = figure.tree.links(selection.term).tolist()
            place = nodes.index(figure.selected) + 1 if figure.selected in nodes else 0
            self.pane.canvas.select(nodes[place % len(nodes)])

    def _crumb_clicked(self, node: int) -> None:
        self.pane.canvas.setFocus()
        self.pane.canvas.select(node)

    def _show_menu(self, place: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        action(menu, "Show documents", self.show_documents)
        menu.addActions(self._trees.actions())
        menu.popup(place)
