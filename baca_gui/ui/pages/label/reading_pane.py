"""A list of documents beside the one that is being read, worked by keys."""

from collections.abc import Collection
from functools import partial

from PySide6.QtWidgets import QScrollBar, QWidget

from baca_gui.project.browsing import word_marks as marking
from baca_gui.rules.marks import Mark
from baca_gui.text.analyzer import Analyzer
from baca_gui.ui.widgets.marked_text import MarkedText
from baca_gui.ui.widgets.plain import Button, Handler, action


def key_button(owner: QWidget, text: str, key: str, handler: Handler, icon: str = "") -> Button:
    # A key that is held down would decide on documents that nobody has read.
    action(owner, text, handler, shortcut=key).setAutoRepeat(False)
    return Button(f"{text} ({key})", handler, icon=icon)


def scroll_by_space(reader: MarkedText, *targets: QWidget) -> None:
    turn, way = reader.verticalScrollBar().triggerAction, QScrollBar.SliderAction
    for target in targets:
        action(target, "Read on", partial(turn, way.SliderPageStepAdd), shortcut="Space")
        action(target, "Read back", partial(turn, way.SliderPageStepSub), shortcut="Shift+Space")


def word_marks(text: str, words: Collection[str], label: str, analyzer: Analyzer) -> list[Mark]:
    """Where the text has these words, in any of their forms."""
    terms = {word.term for word in analyzer.typed_words(" ".join(words))}
    return sorted(set(marking.word_marks(text, analyzer, terms, label)))
