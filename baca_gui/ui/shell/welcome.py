"""The first page: open something, or try a sample."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QShowEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QSizePolicy, QWidget

from baca_gui.corpus.samples import SAMPLES
from baca_gui.files import bundled
from baca_gui.ui.files import recent
from baca_gui.ui.files.opening import Opener
from baca_gui.ui.widgets import theme
from baca_gui.ui.widgets.layout import STRETCH, as_widget, clear, column, row, scrolling
from baca_gui.ui.widgets.panels import Glyph
from baca_gui.ui.widgets.plain import Button, ElidedLabel, Handler, Label, Link, set_role, shortened

_MAX_WIDTH = 900
_MAX_RECENT = 6
_NEWSGROUPS = "About 18,000 real posts in 20 classes. Downloads 14 MB from the internet the first time."


class _Tile(Button):
    def __init__(self, title: str, description: str, on_click: Handler) -> None:
        super().__init__("", on_click)
        self.setProperty("role", "tile")
        self.setAccessibleName(title)
        self.setAccessibleDescription(description)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        words = Label(title, "strong"), Label(description, "muted", wrap=True)
        self._box = column(*words, STRETCH, margin=theme.MARGIN, gap=2)
        self.setLayout(self._box)

    def sizeHint(self) -> QSize:
        return self._box.minimumSize()


class Welcome(QWidget):
    def __init__(self, opener: Opener) -> None:
        super().__init__()
        self._opener = opener
        self._recent = QGridLayout()
        self._recent.setVerticalSpacing(2)
        self._recent_heading = Label("Recent", "heading")
        self._drop = self._drop_zone()
        content = as_widget(
            column(
                STRETCH,
                self._masthead(),
                theme.MARGIN,
                self._drop,
                theme.GAP,
                Label("Or try a sample", "heading"),
                self._samples(),
                theme.GAP,
                self._recent_heading,
                self._recent,
                STRETCH,
                margin=theme.MARGIN,
            )
        )
        content.setMaximumWidth(_MAX_WIDTH)
        self.setLayout(column(scrolling(row(STRETCH, (content, 100), STRETCH))))

    def show_dragging(self, dragging: bool) -> None:
        set_role(self._drop, "drop-active" if dragging else "drop")

    def _masthead(self) -> QWidget:
        logo = Glyph(56)
        logo.setIcon(QIcon(str(bundled("resources") / "icon.svg")))
        name = Label("BACA")
        name.setFont(theme.font(2, bold=True))
        purpose = Label("Classify text with rules that you can read and correct.", "muted")
        return as_widget(row(logo, (column(name, purpose, gap=0), 1)))

    def _drop_zone(self) -> QFrame:
        title = Label("Drop a file or a folder here", "heading")
        kinds = Label(
            "A table of texts, with or without labels (Excel, CSV, JSON), references (RIS), mail, "
            "a folder of documents, or a BACA project.",
            "muted",
            wrap=True,
        )
        for label in (title, kinds):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        files = Button("Open a file…", self._opener.choose_file, primary=True)
        folders = Button("Open a folder…", self._opener.choose_folder)
        zone = QFrame()
        zone.setProperty("role", "drop")
        zone.setLayout(
            column(title, kinds, 4, row(STRETCH, files, folders, STRETCH), margin=2 * theme.MARGIN)
        )
        return zone

    def _samples(self) -> QGridLayout:
        tiles = [
            _Tile(each.title, each.description, partial(self._opener.open_sample, each)) for each in SAMPLES
        ]
        tiles.append(_Tile("20 Newsgroups", _NEWSGROUPS, self._opener.open_newsgroups))
        grid = QGridLayout()
        grid.setSpacing(theme.GAP)
        for place, tile in enumerate(tiles):
            grid.addWidget(tile, *divmod(place, 3))
        return grid

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        clear(self._recent)
        paths = recent.recent_paths()[:_MAX_RECENT]
        self._recent_heading.setVisible(bool(paths))
        for place, path in enumerate(paths):
            link = Link(shortened(path.name, 32), partial(self._opener.open_path, path), tip=str(path))
            line, side = divmod(place, 2)
            self._recent.addLayout(row(link, (ElidedLabel(str(path.parent), "muted"), 1)), line, side)
            self._recent.setColumnStretch(side, 1)
