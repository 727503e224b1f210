"""Choosing the recall and confidence of the stopping test."""

from PySide6.QtWidgets import QDialog, QFormLayout, QWidget

from baca_gui.project.screening import judging
from baca_gui.project.screening_log import MAX_PERCENT, MIN_PERCENT, ScreeningLog, Target
from baca_gui.ui.core.session import Session
from baca_gui.ui.widgets import dialogs
from baca_gui.ui.widgets.layout import STRETCH, column
from baca_gui.ui.widgets.pickers import spin_box
from baca_gui.ui.widgets.plain import Label
from baca_gui.ui.widgets.theme import MARGIN
from baca_gui.wording import counted


class TargetDialog(QDialog):
    """It does not show what another target would say of the reading so far."""

    def __init__(self, parent: QWidget, log: ScreeningLog) -> None:
        super().__init__(parent)
        self.setWindowTitle("Stopping test")
        limits = MIN_PERCENT, MAX_PERCENT
        self.recall = spin_box("Recall", "", *limits, log.target.recall, "%")
        self.confidence = spin_box("Confidence", "", *limits, log.target.confidence, "%")
        form = QFormLayout()
        form.addRow(Label("Recall: the share of the relevant documents to find"), self.recall)
        form.addRow(Label("Confidence that so many are found"), self.confidence)
        about = "Take both from your protocol, before you read. The export names them."
        if log.order:
            about = (
                f"You have read {counted(len(log.order), 'document')}. A target that is chosen with the "
                "result in view proves less, so the page and the export will name the change."
            )
        self.setLayout(column(Label(about, wrap=True), form, STRETCH, dialogs.buttons(self), margin=MARGIN))


def ask_for_target(parent: QWidget, session: Session) -> None:
    log = judging.log_of(session.state)
    dialog = TargetDialog(parent, log)
    if (
        dialogs.run(dialog)
        and (target := Target(dialog.recall.value(), dialog.confidence.value())) != log.target
    ):
        session.apply(judging.set_target, target)
