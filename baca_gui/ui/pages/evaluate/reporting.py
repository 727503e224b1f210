"""Asking how and where to write the report, and writing it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QCheckBox, QDialog

from baca_gui.errors import BacaError
from baca_gui.evaluation.comparison import Comparison
from baca_gui.evaluation.results import Evaluation, Source
from baca_gui.progress import Progress
from baca_gui.project.measuring.experiments import ThresholdSuggestion, margin_curve
from baca_gui.project.report import Report, project_report, themes_by_class, write_report
from baca_gui.threads import side_by_side
from baca_gui.ui.core.page import Page
from baca_gui.ui.files.names_dialog import review_names
from baca_gui.ui.widgets import dialogs, theme
from baca_gui.ui.widgets.layout import column
from baca_gui.ui.widgets.plain import Label


def export_report(
    page: Page,
    measured: Sequence[Evaluation],
    comparisons: Mapping[str, Comparison],
    suggestion: ThresholdSuggestion | None,
) -> None:
    session, before = page.session, page.session.history and page.session.history.step

    def go_on() -> None:
        # What was measured before names were removed is of another model.
        unchanged = session.history is not None and session.history.step is before
        known = (measured, comparisons, suggestion) if unchanged else ((), {}, None)
        session.with_model(lambda _: _export(page, *known))

    review_names(page, session, go_on)


def _export(
    page: Page,
    measured: Sequence[Evaluation],
    comparisons: Mapping[str, Comparison],
    suggestion: ThresholdSuggestion | None,
) -> None:
    state = page.session.state
    dialog = QDialog(page)
    dialog.setWindowTitle("Report and codebook")
    dialog.setMinimumWidth(460)
    quote = QCheckBox("Quote some wrongly labelled documents")
    contents = (
        "One web page with the scores, the settings and a codebook: each class's definition, themes and "
        "main rules, and then every rule, with your notes. It also holds what you have measured here, unless "
        "the project has changed since."
    )
    parts = Label(contents, wrap=True), quote, dialogs.buttons(dialog, "Save as…")
    dialog.setLayout(column(*parts, margin=theme.MARGIN))
    if not dialogs.run(dialog):
        return
    texts = state.corpus.texts if quote.isChecked() else None
    path = dialogs.save_path(page, "Save the report", f"{state.corpus.name} report", {".html": "Web page"})
    if path is None:
        return

    def figures(progress: Progress) -> Report:
        report = project_report(state, measured, progress, themed=False)
        with suppress(BacaError):
            tradeoff = margin_curve(state, progress).evidence.tradeoffs[0]
            report = replace(report, margin_curve=(Source.CROSS_VALIDATION, tradeoff))
        return report

    def write(progress: Progress) -> None:
        report, themes = side_by_side(
            partial(figures, progress), partial(themes_by_class, state, progress.quiet())
        )
        search = suggestion and suggestion.search
        report = replace(report, themes=themes, texts=texts, comparisons=comparisons, search=search)
        write_report(report, path, progress)

    page.session.worker.start(
        f"export {path}", write, lambda _: page.said.emit(f"Wrote {path.name}."), "Writing the report"
    )
