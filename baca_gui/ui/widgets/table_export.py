"""A table's rows on the clipboard or in a file."""

import csv
import io
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PySide6.QtWidgets import QApplication, QWidget

from baca_gui.corpus.cells import cell_text, escape_formula
from baca_gui.progress import SILENT, Progress
from baca_gui.ui.widgets import dialogs, host
from baca_gui.ui.widgets.columns import Column
from baca_gui.wording import counted

# More rows than this are copied on the worker.
_MAX_COPIED_AT_ONCE = 2000


def copy_rows(columns: Sequence[Column], rows: NDArray[np.intp]) -> None:
    """Tab-separated, as a spreadsheet pastes it; several rows get the titles too."""

    def as_text(progress: Progress) -> str:
        copied = io.StringIO()
        writer = csv.writer(copied, "excel-tab", lineterminator="\n")
        if len(rows) > 1:
            writer.writerow(escape_formula(column.title) for column in columns)
        for line, row in enumerate(rows.tolist()):
            progress.report("Copying", line / len(rows))
            writer.writerow(escape_formula(cell_text(column.plain_value(row))) for column in columns)
        return copied.getvalue()

    if len(rows) > _MAX_COPIED_AT_ONCE:
        host.start_job("copy", as_text, QApplication.clipboard().setText, "Copying")
    elif len(rows):
        QApplication.clipboard().setText(as_text(SILENT))


def export_table(parent: QWidget, name: str, columns: Sequence[Column], rows: NDArray[np.intp]) -> None:
    path = dialogs.save_path(parent, "Export table", name, dialogs.TABLE_FORMATS)
    if path is None:
        return

    def write(progress: Progress) -> list[str]:
        from baca_gui.corpus.writing import table_writer

        with table_writer(path, [column.title for column in columns], progress) as writer:
            for line, row in enumerate(rows.tolist()):
                progress.report(f"Writing {path.name}", line / len(rows))
                writer.write([[column.plain_value(row) for column in columns]])
        return writer.notices

    def done(notices: list[str]) -> None:
        host.say(f"Wrote {counted(len(rows), 'row')} to {path.name}.")
        if notices:
            dialogs.tell(host.window, "\n\n".join(notices), "Export table")

    host.start_job(f"export {path}", write, done, f"Writing {path.name}")
