"""One side's tree under its title, or the reason why there is none."""

from PySide6.QtWidgets import QFrame, QSizePolicy, QStackedLayout

from baca_gui.ui.pages.tree.building import STAGE, BuiltTree
from baca_gui.ui.pages.tree.canvas import Canvas
from baca_gui.ui.pages.tree.drawing import TreeDrawing
from baca_gui.ui.pages.tree.sides import Mode
from baca_gui.ui.widgets import theme
from baca_gui.ui.widgets.layout import column, row
from baca_gui.ui.widgets.panels import EmptyState, Glyph
from baca_gui.ui.widgets.pickers import class_icon
from baca_gui.ui.widgets.plain import ElidedLabel, Handler, Link, isolated, set_role
from baca_gui.wording import counted, listed


def title_of(built: BuiltTree) -> str:
    given = [isolated(built.tree.paragraph.index.spelling(term)) for term in built.tree.given]
    return f"{isolated(built.side.title)}: conditional tree of {listed(given)}" if given else built.side.title


def facts_of(built: BuiltTree) -> str:
    tree = built.tree
    sizes = counted(len(tree.rows), "document"), counted(len(tree) - 1, "node")
    place = [f"a sample of the {len(built.side.rows):,}"] if built.paragraphs > 1 else []
    if built.mode == Mode.PARAGRAPHS:
        place = [f"paragraph {built.paragraph + 1:,} of {built.paragraphs:,}"]
    words = ["telling words only"] if built.telling else []
    return " · ".join([*sizes, *place, f"support {tree.paragraph.min_support:,}", *words])


def _why_empty(built: BuiltTree) -> tuple[str, str]:
    support = built.tree.paragraph.min_support
    if not len(built.side.rows):
        return (
            "No such mistakes" if built.mode == Mode.MISTAKES else "No documents on this side",
            built.side.trouble,
        )
    if built.tree.given:
        return (
            "The conditional tree is empty",
            f"No word comes before this one often enough for a support of {support:,}: "
            "go back, or lower the support.",
        )
    if built.telling:
        return (
            "No telling word",
            f"No telling word reaches a support of {support:,} in {built.place}: "
            'lower the support, or untick "Telling words only".',
        )
    if support == 1:
        return "No words", f"There are only stop words, numbers or banned words in {built.place}."
    return (
        "No frequent word",
        f"No word reaches a support of {support:,} in {built.place}: {built.way_out}",
    )


class Pane(QFrame):
    def __init__(self, name: str, go_back: Handler) -> None:
        super().__init__()
        self.drawing: TreeDrawing | None = None
        self.setProperty("role", "card")
        self.canvas = Canvas()
        self.canvas.setAccessibleName(name)
        self.empty = EmptyState("file-tree-outline")
        self._dot = Glyph(16)
        self._title, self._facts = ElidedLabel(role="heading"), ElidedLabel(role="muted")
        self._back = Link("Back", go_back, tip="Leave this conditional tree (Backspace)")
        self._stack = QStackedLayout()
        self._facts.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        heading = row(self._dot, self._title, theme.GAP, (self._facts, 1), self._back, gap=2)
        self.setLayout(column(heading, (self._stack, 1), margin=theme.GAP // 2, gap=0))
        # Only now: without a parent, the stack would show its first widget as a window.
        self._stack.addWidget(self.canvas)
        self._stack.addWidget(self.empty)
        self.show_drawing(None)

    def set_active(self, active: bool) -> None:
        """Marks this as the tree that the lists and the breadcrumb are about."""
        set_role(self._title, "heading" if active else "muted")

    def show_drawing(self, drawing: TreeDrawing | None) -> None:
        self.drawing, focused = drawing, self.canvas.hasFocus() or self._back.hasFocus()
        drawn = drawing is not None and len(drawing.tree) > 1
        self._back.setVisible(bool(drawing and drawing.tree.given))
        self._dot.setVisible(drawing is not None)
        self._title.setText(title_of(drawing.built) if drawing else "")
        self._facts.setText(facts_of(drawing.built) if drawing and len(drawing.built.side.rows) else "")
        self._stack.setCurrentWidget(self.canvas if drawn else self.empty)
        if focused:
            # Or the keys would be lost with an empty conditional tree.
            (self.canvas if drawn else self._back).setFocus()
        if drawing:
            self._dot.setIcon(class_icon(drawing.built.side.label))
            self.empty.say(*_why_empty(drawing.built))
        else:
            self.empty.say(f"{STAGE}…")
        self.canvas.show_drawing(drawing if drawn else None)
