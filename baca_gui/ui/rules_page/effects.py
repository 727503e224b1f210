"""Saying what an edit does: the documents that it fixes and breaks, and the rules that came and went."""

import re
from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from baca_gui.project.figures import Effect
from baca_gui.rules.comparison import Comparison, compare
from baca_gui.rules.model import Model
from baca_gui.ui.rules_page.listing import Show
from baca_gui.ui.session import Session
from baca_gui.ui.widgets.layout import STRETCH, row
from baca_gui.ui.widgets.plain import ElidedLabel, Label, Link, isolated
from baca_gui.wording import counted

# Comparing 100,000 rules would slow every move of a drag.
_MILLISECONDS_BEFORE_COMPARING = 120
_QUOTED = re.compile(r'(?<=“)[^“”]+(?=”)|(?<=\s")[^"“”]+(?=")')


def on_screen(sentence: str) -> str:
    """Keeps the quoted words of a right-to-left language from reordering the sentence."""
    return sentence if sentence.isascii() else _QUOTED.sub(lambda found: _apart(found[0]), sentence)


def _apart(words: str) -> str:
    return words if words.isascii() else isolated(words)


class EffectLinks(QWidget):
    """ "fixes 14, breaks 3 on held-back documents", each number leading to its documents."""

    def __init__(self, session: Session, subject: str) -> None:
        super().__init__()
        self._session, self._subject = session, subject
        self.fixes = Link(tip="Documents that were labelled wrongly, and now rightly")
        self.breaks = Link(tip="Documents that were labelled rightly, and now wrongly")
        self.source = Label(role="muted")
        self.setLayout(row(self.fixes, self.breaks, self.source, gap=2))

    def show_effect(self, effect: Effect) -> None:
        for link, verb, rows in ((self.fixes, "fixes", effect.fixes), (self.breaks, "breaks", effect.breaks)):
            link.setText(f"{verb} {len(rows):,}")
            link.setEnabled(bool(len(rows)))
            link.on_click = partial(self._session.show_documents, f"What {self._subject} {verb}", rows)
        self.source.setText(f"on {effect.source.value}")


class LastStep(QWidget):
    """What the current step of the history did."""

    listing_wanted = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._compared: tuple[Model, Model, Comparison] | None = None
        self._heading = Label("This edit:", "strong")
        self.step = ElidedLabel(role="muted")
        self.effect = EffectLinks(session, "this edit")
        self.pending = Label("Refitting…", "warning", tip="The figures are provisional until the refit ends.")
        self.changes = {
            show: Link(on_click=partial(self.listing_wanted.emit, show), tip="List these rules")
            for show in (Show.ADDED, Show.REMOVED, Show.CHANGED)
        }
        self._timer = QTimer(self, singleShot=True, interval=_MILLISECONDS_BEFORE_COMPARING)
        self._timer.timeout.connect(self._show_changes)
        links = row(*self.changes.values(), gap=2)
        self.setLayout(row(self._heading, self.effect, links, (self.step, 100), STRETCH, self.pending))
        self.setFixedHeight(self.effect.sizeHint().height())

    def comparison(self) -> Comparison:
        after = self._session.state.model
        previous = self._session.history and self._session.history.previous
        before = (previous and previous.working) or after
        if not self._compared or self._compared[:2] != (before, after):
            self._compared = before, after, compare(before.rules, after.rules)
        return self._compared[2]

    def refresh(self) -> None:
        history, state = self._session.history, self._session.state
        assert history is not None
        previous = history.previous if history.previous and history.previous.working else None
        self.pending.setVisible(state.pending)
        for part in (self._heading, self.effect, *self.changes.values()):
            part.setVisible(previous is not None)
        if previous is None:
            self.step.setText(
                "Edit a rule or move a slider to see here which documents that fixes and breaks."
            )
            return
        self.step.setText(on_screen(history.step.label))
        self.effect.show_effect(state.checked.since(previous.checked))
        self._timer.start()

    def _show_changes(self) -> None:
        if not self._session.trained:
            return
        added, removed, changed = map(len, self.comparison()[:3])
        texts = f"{counted(added, 'rule')} added", f"{removed:,} removed", f"{changed:,} changed"
        for link, text, count in zip(self.changes.values(), texts, (added, removed, changed), strict=True):
            link.setText(text)
            link.setEnabled(bool(count))
