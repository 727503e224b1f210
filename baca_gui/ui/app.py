"""`baca-gui [FILE]`. Where Qt cannot start, this says what to do instead of aborting."""

import argparse
import ctypes
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from baca_gui import __version__

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

_CANNOT_START = 2
_QT_FILES = ("libQt6", "libicu", "libpyside", "libshiboken", "libqxcb")
_PACKAGES = (
    "libegl1 libgl1 libglib2.0-0 libfontconfig1 libdbus-1-3 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 "
    "libxcb-keysyms1 libxcb-shape0"
)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="baca-gui", description="Open the BACA window.")
    parser.add_argument("file", nargs="?", type=Path, help="a corpus file or folder, or a .baca project")
    parser.add_argument("--version", action="version", version=__version__)
    path = parser.parse_args(arguments).file
    try:
        application = _application()
    except ImportError as error:
        print(_library_advice(error), file=sys.stderr)
        return _CANNOT_START

    from baca_gui.ui.shell.launch import run

    return run(application, path)


def _application() -> "QApplication":
    from PySide6.QtCore import QLibraryInfo, QtMsgType, qInstallMessageHandler
    from PySide6.QtWidgets import QApplication

    def explain(kind: QtMsgType, _context: object, _message: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            plugins = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath))
            print(_platform_advice(plugins), file=sys.stderr, flush=True)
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
    return (
        "BACA cannot open its window, because it finds no display: run baca-gui on a desktop or through "
        "ssh -X, or use the command line (baca --help)."
    )
