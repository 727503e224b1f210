"""Choosing new documents, classifying them, and handing the results on."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QMenu, QTabWidget

from baca_gui.corpus.reading import ReadOptions
from baca_gui.errors import BacaError
from baca_gui.evaluation.target_precision import out_of_reach
from baca_gui.project.editing.corrections import learn_from_corrections, not_yet_learnt
from baca_gui.project.storage import SUFFIX
from baca_gui.rules.model import Model
from baca_gui.serving.classified import Classified
from baca_gui.serving.classifying import Outcome
from baca_gui.ui.core.page import Advice, Page
from baca_gui.ui.core.session import Session
from baca_gui.ui.documents.filters import WITHOUT_LABEL
from baca_gui.ui.files.import_dialog import ask_import_options
from baca_gui.ui.pages.classify.answers_tab import AnswersTab
from baca_gui.ui.pages.classify.changes_tab import ChangesTab
from baca_gui.ui.pages.classify.check_tab import CheckTab
from baca_gui.ui.pages.classify.corrections_banner import CorrectionsBanner
from baca_gui.ui.pages.classify.counts import CountsTab
from baca_gui.ui.pages.classify.files import (
    STRAIGHT,
    ask_for_source,
    ask_for_target,
    classify_straight,
    run_over,
    written,
)
from baca_gui.ui.pages.classify.results import Results
from baca_gui.ui.widgets import dialogs
from baca_gui.ui.widgets.layout import STRETCH, as_widget, column, row
from baca_gui.ui.widgets.panels import Banner, EmptyState
from baca_gui.ui.widgets.plain import Button, ElidedLabel, Handler, Label, Link, action, set_tip
from baca_gui.ui.widgets.theme import MARGIN
from baca_gui.wording import counted, listed, without_flags

_LANE = "classify"
_SHARES_MISS_IT = "These shares count them under the old classes, and the intervals do not allow for that."
_STRAIGHT_TIP = "For a file of any size: the results are written as they come, and not shown here."


class ClassifyPage(Page):
    purpose = "Train, and then label new documents here."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setAcceptDrops(True)
        self.results = Results(self)
        self.results.changed.connect(self.invalidate)
        self.title = ElidedLabel(role="title")
        self.summary = Label(role="muted")
        self.unlabelled = Link(on_click=lambda: self._show_rows(WITHOUT_LABEL))
        self.add_button = Button(on_click=self._add_corrected, icon="school-outline")
        more = Button("New documents  ", icon="folder-open-outline")
        more.setMenu(menu := QMenu(self))
        action(menu, "Choose a file…", self._choose_file)
        action(menu, "Choose a folder…", self._choose_folder)
        action(menu, STRAIGHT, self._choose_straight)
        action(menu, "Read this file in another way…", self._read_otherwise)
        export = Button("Export…", self._export, icon="tray-arrow-down", primary=True)
        set_tip(
            export,
            "Every row and column, whatever the filters, with label, confidence, reason and your corrections",
        )
        self.stale = Banner(closable=False)
        self.notices = Banner()
        self.documents = AnswersTab(session, self.results)
        self.counts = CountsTab(session, self.results)
        self.counts.opened.connect(lambda title, rows: self._show_rows(None, title, rows))
        self.tabs = QTabWidget()
        self.tabs.addTab(self.documents, "Documents")
        self.tabs.addTab(self.counts, "Shares")
        self.changes = ChangesTab(session, self.results)
        self.changes.opened.connect(lambda title, rows: self._show_rows(None, title, rows))
        self.changes.class_made.connect(self._after_new_class)
        self.changes.said.connect(self.said)
        self.changes.report.changed.connect(self.invalidate)
        self.drift = Banner(closable=False)
        self.check = CheckTab(session, self.results)
        self.check.said.connect(self.said)
        self.tabs.addTab(self.changes, "Changes")
        self.tabs.addTab(self.check, "Check a sample")
        self.tabs.currentChanged.connect(self._enter_tab)
        header = row(self.title, self.summary, self.unlabelled, STRETCH, self.add_button, more, export)
        self._shown = as_widget(column(header, self.stale, self.drift, self.notices, (self.tabs, 1)))
        self._invitation = self._make_invitation()
        self.corrections_banner = CorrectionsBanner(
            self, self.results, lambda source, then: self.classify(source, then=then)
        )
        self.corrections_banner.checks_recovered.connect(lambda: self.tabs.setCurrentWidget(self.check))
        self.set_content(self.corrections_banner, (self._shown, 1), (self._invitation, 1))
        self._last_state = session.state if session.history else None
        session.changed.connect(self._remember_state)

    def _make_invitation(self) -> QFrame:
        words = EmptyState("tray-arrow-up")
        words.say(
            "Label new documents",
            "Drop a file or a folder here. Every row gets a label, a confidence and a reason, "
            "which you can check, correct, count and export.",
            "Choose a file…",
            self._choose_file,
        )
        folder = Link("Choose a folder…", self._choose_folder)
        straight = Link(STRAIGHT, self._choose_straight, tip=_STRAIGHT_TIP)
        frame = QFrame()
        frame.setProperty("role", "drop")
        frame.setLayout(column(STRETCH, words, row(STRETCH, folder, MARGIN, straight, STRETCH), STRETCH))
        return frame

    def obstacle(self) -> Advice | None:
        return None if self.results.classified else super().obstacle()

    def _remember_state(self) -> None:
        self._last_state = self.session.state

    def reset(self) -> None:
        """Corrections and checks outlive their project: the documents stay until others replace them."""
        if self._last_state and not (self.results.at_risk(self._last_state) or self.results.verdicts_at_risk):
            self.results.replace(None)

    def refresh(self) -> None:
        classified, state = self.results.classified, self.session.state
        self.corrections_banner.offer()
        self._invitation.setVisible(classified is None)
        self._shown.setVisible(classified is not None)
        if classified is None:
            return
        self.title.setText(classified.source.name)
        self.summary.setText(counted(len(classified.texts), "document"))
        without = self.results.labels.count(())
        self.unlabelled.setText(f"{without:,} with no label")
        self.unlabelled.setVisible(without > 0)
        waiting = len(not_yet_learnt(state, classified, self.results.corrections))
        self.add_button.setText(f"Add {waiting:,} corrected to the training documents")
        self.add_button.setVisible(waiting > 0)
        changed = (
            "The model has changed since these documents were classified. Your corrections will be kept."
        )
        current = classified.model.decides_like(state.working)
        if current:
            self.stale.say(" ".join(out_of_reach(state.settings, classified.model)), warning=True)
        else:
            self.stale.say(changed, "Classify again", self._again, warning=True)
        self.changes.look()
        self._warn()

    def _warn(self) -> None:
        report = self.changes.report.fresh
        text = " ".join(report.warnings if report else ())
        if report and report.topics and self.tabs.currentWidget() is self.counts:
            text = f"{report.warnings[0]} {_SHARES_MISS_IT}"
        if self.tabs.currentWidget() is self.changes:
            self.drift.say(
                text, "Check a sample", lambda: self.tabs.setCurrentWidget(self.check), warning=True
            )
        else:
            self.drift.say(
                text, "See what changed", lambda: self.tabs.setCurrentWidget(self.changes), warning=True
            )

    def _enter_tab(self) -> None:
        self._warn()
        if self.tabs.currentWidget() is self.check:
            self.check.enter()

    def _after_new_class(self) -> None:
        self._say_added()
        self._again()

    def classify(self, source: Path, options: ReadOptions | None = None, then: Handler | None = None) -> None:
        """Until the new results are there, the old ones stay."""
        if not self._may_drop_work(lambda: self.classify(source, options, then)):
            return
        given_up = self.results.corrections, self.results.verdicts

        def done(classified: Classified) -> None:
            same = given_up == (self.results.corrections, self.results.verdicts)
            if same or self._may_drop_work(lambda: take(classified)):
                take(classified)

        def take(classified: Classified) -> None:
            self.documents.reset()
            self.tabs.setCurrentWidget(self.documents)
            self.results.replace(classified)
            self.session.classified_access = classified.access
            self.notices.say(" ".join(map(without_flags, classified.notices)))
            if self.isVisible():
                self.documents.table.setFocus()
            if then:
                then()

        run_over(self, _LANE, source, options, lambda model, *rest: Classified.of(model, source, *rest), done)

    def _choose_file(self) -> None:
        if source := ask_for_source(self):
            self.classify(source)

    def _choose_folder(self) -> None:
        if source := dialogs.open_folder(self, "Choose a folder of documents to classify"):
            self.classify(source)

    def _choose_straight(self) -> None:
        if source := ask_for_source(self):
            classify_straight(self, source)

    def _read_otherwise(self) -> None:
        if classified := self.results.classified:
            options = replace(classified.options or ReadOptions(), text_columns=classified.text_columns)
            if choice := ask_import_options(
                self, self.session, classified.source, labelled=False, options=options
            ):
                self.classify(classified.source, choice.options)

    def _again(self) -> None:
        def start(model: Model) -> None:
            if (classified := self.results.classified) and not self.session.worker.busy(_LANE):
                self.session.worker.start(
                    _LANE,
                    lambda progress: classified.again(model, progress),
                    self.results.update,
                    "Classifying",
                )

        self.session.with_model(start)

    def _export(self, then: Handler | None = None) -> None:
        classified, corrections = self.results.classified, self.results.corrections
        assert classified is not None
        target = ask_for_target(self, classified.source)
        if target is None:
            return

        def done(outcome: Outcome) -> None:
            self.results.mark_exported(classified, corrections)
            wrote, *notices = written(outcome, target)
            self.said.emit(wrote)
            if notices:
                dialogs.tell(self, "\n\n".join([wrote, *notices]), "Exported")
            if then:
                then()

        self.session.worker.start(
            f"export {target}",
            lambda progress: classified.write(target, corrections, progress),
            done,
            f"Writing {target.name}",
        )

    def _add_corrected(self) -> None:
        classified, corrections, state = self.results.classified, self.results.corrections, self.session.state
        if classified is None or self.session.transforming:
            self.said.emit("Wait until the training has ended, then add the corrected documents.")
            return
        rows = not_yet_learnt(state, classified, corrections).values()
        if unknown := sorted({name for row in rows for name in corrections[row]} - {*state.classes}):
            question = (
                f"The project has no class {listed(unknown)}. Add the documents, and make it a new class?"
            )
            if not dialogs.confirm(self, "New class", question, "Add"):
                return
        self.session.transform(learn_from_corrections, classified, corrections, then=self._say_added)

    def _say_added(self) -> None:
        assert self.session.history is not None
        self.said.emit(f"Done: {self.session.history.step.label}. Undo takes it back.")

    def _show_rows(self, label: str | None, title: str = "", rows: list[int] | None = None) -> None:
        self.documents.only_corrected.setChecked(False)
        self.tabs.setCurrentWidget(self.documents)
        self.documents.show_only(label, title, rows)

    def _may_drop_work(self, try_again: Handler) -> bool:
        """Corrections and checks. If they are to be exported first, `try_again` is called after that."""
        classified = self.results.classified
        if classified is None:
            return True
        corrected, checked = self.results.at_risk(self.session.state), self.results.verdicts_at_risk
        name, sentences = classified.source.name, []
        if corrected:
            sentences.append(
                f'You corrected {counted(corrected, "label")} in "{name}" that you have neither exported nor '
                "added to the training documents."
            )
        if checked:
            sentences.append(
                f'You checked {counted(checked, "label")} in "{name}", and have not exported the answers.'
            )
        if not sentences:
            return True
        question = " ".join(sentences) + "\n\nUnless you export now, that work is lost."
        choice = dialogs.ask(self, "Unsaved work", question, ["Export…", "Discard", dialogs.CANCEL])
        if choice == "Export…":
            rest = partial(self.check.export, try_again) if checked else try_again
            self._export(rest) if corrected else rest()
        return choice == "Discard"

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.window().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Close:
            if not self._may_drop_work(self.window().close):
                event.ignore()
                return True
            self.corrections_banner.give_up()
        return False

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        """A project, or any file before training, is left to the window, which opens it."""
        paths = dialogs.dropped_paths(event)
        if paths and self.session.trained and paths[0].suffix.lower() != SUFFIX:
            dialogs.accept_drop(event)

    def dropEvent(self, event: QDropEvent) -> None:
        dialogs.take_drop(event, self, self._classify_dropped)

    def _classify_dropped(self, paths: list[Path]) -> None:
        if len(paths) != 1:
            raise BacaError("Drop one file, or put the documents in one folder and drop that.")
        self.classify(paths[0])
