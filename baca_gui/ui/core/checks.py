"""Checking the held-back labels at random, from wherever in the window it is offered."""

from PySide6.QtWidgets import QWidget

from baca_gui.ui.core.session import Session
from baca_gui.ui.widgets import dialogs

CHECK_LABELS = "Check labels at random…"
_QUESTION = (
    "You label held-back documents afresh, in random order and with no guess in view. From then on the "
    "figures and any target rest on those alone. The first figure comes after 30; a target of 95% takes 100 "
    "or more. Undo brings the present figures back."
)


def check_labels(parent: QWidget, session: Session) -> None:
    """Asks before it sets the held-back labels aside. If that was done already, the checks go on."""
    from baca_gui.project.editing.suspect_labels import recheck_scoring_labels

    dataset = session.state.dataset
    if (
        dataset.checked_afresh
        or not dataset.holds_back
        or (
            dialogs.confirm(parent, "Check the held-back labels", _QUESTION, "Start")
            and session.apply(recheck_scoring_labels)
        )
    ):
        session.label_checks()
