"""Messages, questions and file dialogs. Every modal dialog goes through `present`, which tests answer.

Show a dialog of your own with `run(dialog)`, never with `exec`.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths, Qt, QTimer
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QLineEdit, QMessageBox, QWidget

from baca_gui.ui.widgets import theme
from baca_gui.ui.widgets.layout import column
from baca_gui.ui.widgets.plain import Label, as_caption, set_role
from baca_gui.ui.widgets.theme import MARGIN

CANCEL = "Cancel"
TABLE_FORMATS = {
    ".xlsx": "Excel workbook",
    ".csv": "CSV",
    ".tsv": "Tab-separated text",
    ".json": "JSON",
    ".jsonl": "JSON Lines",
}


def present(dialog: QDialog) -> str:
    """The path chosen, the text of the button pressed, or "OK" for another dialog; "" if it was cancelled."""
    accepted = dialog.exec()
    if isinstance(dialog, QMessageBox):
        pressed = dialog.clickedButton()
        return pressed.text() if pressed else ""
    if accepted and isinstance(dialog, QFileDialog):
        return dialog.selectedFiles()[0]
    return "OK" if accepted else ""


def _answer(dialog: QDialog) -> str:
    try:
        return present(dialog)
    finally:
        dialog.deleteLater()


def run(dialog: QDialog) -> bool:
    """Whether it was accepted. Read its fields straight away: it is soon deleted."""
    return bool(_answer(dialog))


def buttons(dialog: QDialog, accept: str = "OK") -> QDialogButtonBox:
    """The accepting button and Cancel, in the platform's order, already connected."""
    box = QDialogButtonBox()
    main = box.addButton(as_caption(accept), QDialogButtonBox.ButtonRole.AcceptRole)
    set_role(main, "primary")
    main.setDefault(True)
    box.addButton(CANCEL, QDialogButtonBox.ButtonRole.RejectRole).setAutoDefault(False)
    box.accepted.connect(dialog.accept)
    box.rejected.connect(dialog.reject)
    return box


def close_button(dialog: QDialog) -> QDialogButtonBox:
    """For a dialog that only shows something."""
    box = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    box.rejected.connect(dialog.reject)
    return box


def ask(parent: QWidget | None, title: str, text: str, choices: Sequence[str], details: str = "") -> str:
    """The choice that was pressed. The first is the default; Escape gives the harmless last one."""
    box = QMessageBox(parent)
    if parent is None:
        theme.apply_to(box)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setWindowTitle(title)
    box.setText(text)
    box.setDetailedText(details)
    role = QMessageBox.ButtonRole
    roles = [role.AcceptRole, *[role.DestructiveRole] * (len(choices) - 2), role.RejectRole]
    made = [box.addButton(as_caption(choice), each) for choice, each in zip(choices, roles, strict=False)]
    set_role(made[0], "primary")
    box.setDefaultButton(made[0])
    box.setEscapeButton(made[-1])
    pressed = _answer(box)
    return next((choice for choice in choices if as_caption(choice) == pressed), choices[-1])


def tell(parent: QWidget | None, text: str, title: str = "BACA", details: str = "") -> None:
    ask(parent, title, text, ["OK"], details)


def confirm(parent: QWidget | None, title: str, text: str, yes: str) -> bool:
    return ask(parent, title, text, [yes, CANCEL]) == yes


def ask_text(parent: QWidget, title: str, prompt: str, text: str = "") -> str | None:
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setMinimumWidth(420)
    field = QLineEdit(text)
    field.setAccessibleName(prompt)
    field.selectAll()
    dialog.setLayout(column(Label(prompt, wrap=True), field, MARGIN, buttons(dialog), margin=MARGIN))
    return field.text() if run(dialog) else None


def open_path(parent: QWidget, title: str, kinds: Mapping[str, Sequence[str]]) -> Path | None:
    """A file to read. `kinds` is, say, `{"Rules": (".csv", ".xlsx")}`."""
    dialog = _file_dialog(parent, title)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.setNameFilters([*(_filter(name, ends) for name, ends in kinds.items()), "All files (*)"])
    return _chosen(_answer(dialog))


def open_folder(parent: QWidget, title: str) -> Path | None:
    dialog = _file_dialog(parent, title)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    return _chosen(_answer(dialog))


def save_path(parent: QWidget, title: str, name: str, formats: Mapping[str, str]) -> Path | None:
    """A file to write, ending in one of `formats`, such as `{".png": "PNG"}`. `name` has no suffix."""
    suffixes = {_filter(kind, [suffix]): suffix for suffix, kind in formats.items()}
    name = re.sub(r'[\x00-\x1f<>:"/\\|?*]', "-", name)[:100]
    if len(formats) == 1:
        name += next(iter(formats))
    while True:
        dialog = _file_dialog(parent, title)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        # The dialog would ask about the name as typed, before its suffix is added.
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
        dialog.setNameFilters(list(suffixes))
        dialog.selectFile(name)
        path = _chosen(_answer(dialog))
        if path is None:
            return None
        if path.suffix.lower() not in formats:
            path = path.with_name(path.name + suffixes.get(dialog.selectedNameFilter(), next(iter(formats))))
        if not path.exists() or confirm(
            parent, title, f'"{path.name}" already exists. Replace it?', "Replace"
        ):
            return path
        name = path.name


def start_beside(path: Path) -> None:
    """The next file dialog opens in this file's folder."""
    QSettings().setValue("folder", str(path.parent))


def dropped_paths(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]


def accept_drop(event: QDropEvent) -> None:
    # Never a move, which would let the file manager delete the file.
    event.setDropAction(Qt.DropAction.CopyAction)
    event.accept()


def take_drop(event: QDropEvent, receiver: QWidget, use: Callable[[list[Path]], object]) -> None:
    """Calls `use` later, or a question would hold up the program that the file came from."""
    paths = dropped_paths(event)
    accept_drop(event)
    QTimer.singleShot(0, receiver, lambda: use(paths))


def _filter(name: str, suffixes: Sequence[str]) -> str:
    return f"{name} ({' '.join('*' + suffix for suffix in suffixes)})"


def _file_dialog(parent: QWidget, title: str) -> QFileDialog:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    folders = (str(QSettings().value("folder", "")), documents, str(Path.home()))
    return QFileDialog(parent, title, next((each for each in folders if each and Path(each).is_dir()), ""))


def _chosen(answer: str) -> Path | None:
    if not answer:
        return None
    start_beside(Path(answer))
    return Path(answer)
