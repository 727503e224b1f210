"""`baca-gui [FILE]`. Where Qt cannot start, this says what to do instead of aborting."""

import argparse
import ctypes
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from baca_gui import __version__
from baca_gui.installation import is_app
from baca_gui.ui.shell.error_log import described, log, log_fatal_errors, log_path

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

_CANNOT_START = 2
_ERROR_ICON = 0x10
_ALERT = 'on run {advice}\ndisplay alert "BACA" message advice as critical\nend run'
_QT_FILES = ("libQt6", "libicu", "libpyside", "libshiboken", "libqxcb")
_PACKAGES = (
    "libegl1 libgl1 libglib2.0-0 libfontconfig1 libdbus-1-3 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 "
    "libxcb-keysyms1 libxcb-shape0"
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        _tell(f"{self.format_usage()}{self.prog}: error: {message}")
        self.exit(_CANNOT_START)


def main(arguments: Sequence[str] | None = None) -> int:
    # A Windows program without a console has neither stream, and libraries write to them unasked.
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8", errors="replace"))  # noqa: SIM115
    parser = _Parser(prog="baca-gui", description="Open the BACA window.")
    parser.add_argument("file", nargs="?", type=Path, help="a corpus file or folder, or a .baca project")
    parser.add_argument("--version", action="version", version=__version__)
    path = parser.parse_args(arguments).file
    if _has_no_console():
        log_fatal_errors()
    try:
        application = _application()
    except ImportError as error:
        _give_up(_library_advice(error))
        return _CANNOT_START
    try:
        from baca_gui.ui.shell.launch import run

        return run(application, path)
    except Exception as error:
        if not _has_no_console():
            raise
        log(described(error))
        _tell(f"BACA met an unexpected error ({type(error).__name__}). The details are in {log_path()}")
        return _CANNOT_START


def _has_no_console() -> bool:
    """Whether what is printed goes unseen, as after a double click."""
    return sys.__stderr__ is None or (is_app() and not sys.__stderr__.isatty())


def _give_up(advice: str) -> None:
    if _has_no_console():
        log(advice)
    _tell(advice)


def _tell(text: str) -> None:
    """Without Qt. Linux has no message box of its own."""
    print(text, file=sys.stderr, flush=True)
    if not _has_no_console():
        return
    if sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, text, "BACA", _ERROR_ICON)
    elif sys.platform == "darwin":
        subprocess.run(["/usr/bin/osascript", "-e", _ALERT, text], check=False)


def _application() -> "QApplication":
    from PySide6.QtCore import QLibraryInfo, QtMsgType, qInstallMessageHandler
    from PySide6.QtWidgets import QApplication

    def explain(kind: QtMsgType, _context: object, _message: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            plugins = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath))
            _give_up(_platform_advice(plugins))
            # Qt aborts as soon as this returns.
            os._exit(_CANNOT_START)

    qInstallMessageHandler(explain)
    try:
        return QApplication(["baca-gui"])
    finally:
        qInstallMessageHandler(None)


def _library_advice(error: Exception) -> str:
    # The loader names the file that it lacks first.
    lacking = Path(str(error).partition(": ")[0]).name
    comes_with_qt = isinstance(error, ModuleNotFoundError) or lacking.startswith(_QT_FILES)
    if sys.platform == "linux" and not comes_with_qt:
        remedy = f"on Debian or Ubuntu, run: sudo apt install {_PACKAGES}"
    elif is_app():
        remedy = "unpack the whole of BACA's archive again, and start BACA from the new folder."
    else:
        remedy = "run: pip install --force-reinstall PySide6-Essentials"
    return f"BACA cannot open its window, because a library is missing ({error}): {remedy}"


def _platform_advice(plugins: Path) -> str:
    if platform := os.environ.get("QT_QPA_PLATFORM", "").replace("xcb", ""):
        return f'BACA cannot open its window on the Qt platform "{platform}": unset QT_QPA_PLATFORM.'
    if sys.platform == "linux" and (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        # Qt blames libxcb-cursor0 for any missing library; the system's loader names the right one.
        try:
            ctypes.CDLL(str(plugins / "platforms" / "libqxcb.so"))
        except OSError as error:
            return _library_advice(error)
    if sys.platform in ("win32", "darwin"):
        return _library_advice(ImportError("Qt's platform plugin"))
    return (
        "BACA cannot open its window, because it finds no display: run baca-gui on a desktop or through "
        "ssh -X, or use the command line (baca --help)."
    )
