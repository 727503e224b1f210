"""The guide, in a window of its own. The manual's other parts open through its links and the search."""

from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QTextBlock, QTextCursor, QTextFrameFormat, QTextTable
from PySide6.QtWidgets import QDialog, QListWidget, QTextBrowser, QWidget

from baca_gui.files import bundled
from baca_gui.ui.shell.workspace import PAGES
from baca_gui.ui.widgets import theme
from baca_gui.ui.widgets.layout import column, row
from baca_gui.ui.widgets.pickers import SearchBox

_FIRST = list(
    dict.fromkeys(["tutorial", "start-without-labels", "window", *(page.topic for page in PAGES.values())])
)
_PICTURE_WIDTH = 690


def _title(path: Path, text: str) -> str:
    return next((line[2:] for line in text.splitlines() if line.startswith("# ")), path.stem)


def _in_guide(path: Path) -> bool:
    return path.parent.name == "guide"


def _place(path: Path, text: str) -> tuple[bool, int, str]:
    order = _FIRST.index(path.stem) if path.stem in _FIRST else len(_FIRST)
    return not _in_guide(path), order, _title(path, text)


class _Reader(QTextBrowser):
    def loadResource(self, _kind: int, name: QUrl | str) -> QImage:
        """A picture, made to fit here: Qt's own scaling garbles the words in a screenshot."""
        picture, ratio = (
            QImage(str(bundled("docs") / "images" / QUrl(name).fileName())),
            self.devicePixelRatioF(),
        )
        if not picture.isNull():
            width = round(ratio * min(picture.width(), _PICTURE_WIDTH))
            picture = picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
            picture.setDevicePixelRatio(ratio)
        return picture


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("BACA manual")
        self.resize(1060, 660)
        texts = {path: path.read_text(encoding="utf-8") for path in bundled("docs").glob("*/*.md")}
        self._texts = dict(sorted(texts.items(), key=lambda page: _place(*page)))
        self.search = SearchBox("Search the manual…")
        self.topics = QListWidget()
        self.topics.setAccessibleName("Topics")
        self.topics.setWordWrap(True)
        self.topics.addItems([_title(*page) for page in self._texts.items()])
        self.text = _Reader(openLinks=False)
        self.text.setAccessibleName("Manual")
        self.text.setFont(theme.font(1.05))
        for widget in (self.search, self.topics):
            widget.setFixedWidth(230)
        self.setLayout(row(column(self.search, self.topics), (self.text, 1), margin=theme.MARGIN))
        self.topics.currentRowChanged.connect(self._show)
        self.search.searched.connect(self._find)
        self.text.anchorClicked.connect(self._follow)
        theme.events.changed.connect(self._show)
        self.topics.setCurrentRow(0)
        self._find("")

    def show_topic(self, name: str) -> None:
        names = [path.stem for path in self._texts]
        if name in names:
            self.topics.setRowHidden(names.index(name), False)
            self.topics.setCurrentRow(names.index(name))

    def _show(self) -> None:
        if self.topics.currentRow() < 0:
            return
        text = list(self._texts.values())[self.topics.currentRow()]
        # Qt spoils the first cell of a table that comes straight after code.
        self.text.setMarkdown(text.replace("```\n\n|", "```\n\n&nbsp;\n\n|"))
        document = self.text.document()
        document.setDocumentMargin(2 * theme.MARGIN)
        for table in document.rootFrame().childFrames():
            if isinstance(table, QTextTable):
                _dress_table(table)
        for block in self._blocks():
            self._dress_block(block)

    def _blocks(self) -> list[QTextBlock]:
        document = self.text.document()
        return [document.findBlockByNumber(number) for number in range(document.blockCount())]

    def _dress_block(self, block: QTextBlock) -> None:
        cursor, look = QTextCursor(block), block.blockFormat()
        if look.headingLevel():
            look.setTopMargin(18 if block.position() else 0)
            look.setBottomMargin(6)
        elif look.hasProperty(look.Property.BlockCodeLanguage):
            look.setBackground(theme.colours().hover)
            look.setNonBreakableLines(False)
        cursor.setBlockFormat(look)

    def _find(self, words: str) -> None:
        """Lists the topics that hold the words, and goes to their next place."""
        parts = ("guide", "reference") if words else ("guide",)
        found = [
            path.parent.name in parts and words.casefold() in text.casefold()
            for path, text in self._texts.items()
        ]
        for place, holds in enumerate(found):
            self.topics.setRowHidden(place, not holds)
        if any(found) and not found[self.topics.currentRow()]:
            self.topics.setCurrentRow(found.index(True))
        if not self.text.find(words):
            self.text.moveCursor(QTextCursor.MoveOperation.Start)
            self.text.find(words)

    def _follow(self, link: QUrl) -> None:
        if link.scheme() in ("http", "https"):
            QDesktopServices.openUrl(link)
            return
        self.show_topic(Path(link.fileName()).stem)
        for block in self._blocks():
            if block.blockFormat().headingLevel() and _letters(block.text()) == _letters(link.fragment()):
                top = self.text.document().documentLayout().blockBoundingRect(block).top()
                self.text.verticalScrollBar().setValue(round(top))


def _letters(heading: str) -> str:
    return "".join(filter(str.isalnum, heading.casefold()))


def _dress_table(table: QTextTable) -> None:
    look = table.format()
    look.setBorderCollapse(True)
    look.setBorder(1)
    look.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
    look.setBorderBrush(theme.colours().outline)
    look.setCellPadding(5)
    look.setTopMargin(theme.GAP)
    look.setBottomMargin(theme.GAP)
    table.setFormat(look)
