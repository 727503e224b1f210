"""The documents that an edit fixes and breaks, as links."""

from functools import partial

from PySide6.QtWidgets import QWidget

from baca_gui.evaluation.results import Effect, Source
from baca_gui.ui.core.session import Session
from baca_gui.ui.widgets.layout import row
from baca_gui.ui.widgets.plain import Label, Link


class EffectLinks(QWidget):
    """ "fixes 14, breaks 3 on held-back documents", each number leading to its documents."""

    def __init__(self, session: Session, subject: str) -> None:
        super().__init__()
        self._session, self._subject = session, subject
        self.fixes = Link(tip="Documents that were labelled wrongly, and now rightly")
        self.breaks = Link(tip="Documents that were labelled rightly, and now wrongly")
        self.source = Label(role="muted")
        self.refitted = Link(
            tip="Documents put right or wrong by the refit of the other weights, not by the edit itself"
        )
        self.setLayout(row(self.fixes, self.breaks, self.source, self.refitted, gap=2))

    def show_effect(self, effect: Effect) -> None:
        for link, verb, rows in ((self.fixes, "fixes", effect.fixes), (self.breaks, "breaks", effect.breaks)):
            link.setText(f"{verb} {len(rows):,}")
            link.setEnabled(bool(len(rows)))
            link.on_click = partial(self._session.show_documents, f"What {self._subject} {verb}", rows)
        # Putting right a document that the rules learn from says nothing about new ones.
        self.fixes.setVisible(effect.source is not Source.TRAINING)
        self.source.setText(f"on {effect.source.value}")
        self.refitted.setText(f"refit moves {len(effect.refitted):,}")
        self.refitted.setVisible(bool(len(effect.refitted)))
        self.refitted.on_click = partial(
            self._session.show_documents, "What the refit moves", effect.refitted
        )
