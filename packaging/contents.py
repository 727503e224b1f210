"""Which of the files that PyInstaller finds go into the app, and the notices of those that do."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

LICENCES = Path(__file__).with_name("licences")
# Some of Qt is offered under the GPL alone, such as its virtual keyboard, so these list what may stay.
QT_LIBRARIES = "Core DBus Gui OpenGL OpenGLWidgets Svg Test Widgets XcbQpa WaylandClient WlShellIntegration"
QT_PLUGINS = re.compile(
    r"platforms/(lib)?q(windows|cocoa|xcb|wayland|offscreen)|styles/|iconengines/|wayland-(shell|decoration)"
    r"|imageformats/(lib)?q(svg|jpeg|ico)|platformthemes/libqxdg|platforminputcontexts/lib(compose|ibus)"
)
# What Python links to, and what Qt needs that a Linux desktop may lack. All have permissive licences.
SYSTEM_LIBRARIES = re.compile(
    r"lib(python|ssl\.|crypto\.|bz2\.|lzma\.|ffi\.|sqlite3\.|z\.|zstd\.|uuid\.|expat\.|mpdec\."
    r"|xcb-(cursor|icccm|image|keysyms|render-util|shape|util|xkb)\.|xkbcommon)"
)
GPL_LIBRARIES = re.compile(r"(^|/)(lib)?_?(readline|gdbm)")
UNUSED = re.compile(
    r"PySide6/(Qt/)?translations/|pyarrow/(include|includes|src|tests)/|pyarrow/.*\.(pxd|pxi|pyx)$"
    r"|arrow_(python_)?flight|pyarrow/_(flight|substrait|pyarrow_cpp_tests)"
)
_NOTICE = re.compile(r"licen[cs]e|copying|notice", re.I)
_INTRODUCTION = """\
BACA includes the software below, each part under its own licence.

Qt, Qt for Python (PySide6) and Shiboken are copyright The Qt Company Ltd. and other contributors, and
are used unchanged under the GNU Lesser General Public License, version 3. Its text follows, with that of
the GNU General Public License, to which it adds permissions. They are separate files in this app's
PySide6 and shiboken6 folders, and you may replace them with other builds. Their source code, and the
notices of the code that Qt includes, are at https://download.qt.io/official_releases/ and
https://doc.qt.io/qt-6/licenses-used-in-qt.html.

The source code of each Python package is at https://pypi.org, under its name and version."""


def from_the_system(source: str) -> bool:
    """On Linux, PyInstaller takes every library that anything links to, whatever its licence."""
    packages = [Path(sysconfig.get_path(each)).resolve() for each in ("purelib", "platlib")]
    path = Path(source).resolve()
    is_library = path.name.startswith("lib") and Path(source).is_absolute()
    return sys.platform == "linux" and is_library and not any(map(path.is_relative_to, packages))


def is_wanted(name: str, source: str, kind: str) -> bool:
    name = name.replace("\\", "/")
    if UNUSED.search(name) or GPL_LIBRARIES.search(name):
        return False
    if plugin := re.search(r"PySide6/(?:Qt/)?plugins/(.*)", name):
        return bool(QT_PLUGINS.match(plugin[1]))
    if library := re.search(r"(?:^|/)(?:lib)?Qt6?([A-Z]\w+)(?:\.(?:so|dll|framework|abi3|pyd)|$)", name):
        return library[1] in QT_LIBRARIES.split()
    return kind != "BINARY" or not from_the_system(source) or bool(SYSTEM_LIBRARIES.match(name))


def distributions_of(sources: Iterable[str]) -> list[metadata.Distribution]:
    paths = {Path(each) for each in sources if each}
    found = {
        each.name.lower(): each
        for each in metadata.distributions()
        if any(Path(each.locate_file(file)) in paths for file in each.files or ())
    }
    return [found[name] for name in sorted(found) if name != "baca-gui"]


def licence_of(distribution: metadata.Distribution) -> str:
    about = distribution.metadata
    classifiers = [each.split(" :: ")[-1] for each in about.get_all("Classifier", []) if "License ::" in each]
    first_line = (about.get("License") or "").partition("\n")[0]
    return about.get("License-Expression") or " OR ".join(classifiers) or first_line


def is_gpl(licence: str) -> bool:
    """Whether it leaves no choice but the GPL or the AGPL."""
    return all(re.search(r"(?<!L)GPL|GNU (Affero )?General", each) for each in licence.split(" OR "))


def _read(path: Path) -> str:
    return path.read_text("utf-8", errors="replace")


def _package_notice(distribution: metadata.Distribution) -> tuple[str, str]:
    name, licence = distribution.name, licence_of(distribution)
    # PyInstaller's licence exempts the programs that it builds, and its run-time hooks are Apache's.
    if is_gpl(licence) and not name.lower().startswith("pyinstaller"):
        sys.exit(f"{name} is under the GPL ({licence}): add it to the excludes in baca.spec.")
    files = [each for each in distribution.files or () if _NOTICE.search(str(each))]
    texts = [f"--- {each}\n{_read(each.locate())}" for each in files if each.suffix not in (".py", ".pyc")]
    if name.lower() == "qtawesome":
        # Its fonts' licences are named only here.
        texts += re.findall(r"^## License\n(.*?)^## ", distribution.read_text("METADATA") or "", re.S | re.M)
    if not texts and "LGPL-3" not in licence:
        print(f"Warning: {name} comes with no licence text, so its notice gives only the licence's name.")
    return f"{name} {distribution.version}: {licence}", "\n".join(texts)


def _system_notice(library: Path) -> tuple[str, str]:
    files: list[Path] = []
    if shutil.which("dpkg"):
        package = _ask("dpkg", "-S", f"*/{library.resolve().name}").partition(":")[0]
        files = [Path("/usr/share/doc", package, "copyright")]
    elif shutil.which("rpm"):
        files = [Path(each) for each in _ask("rpm", "-qfL", str(library)).splitlines()]
    if not (text := "\n".join(_read(each) for each in files if each.is_file())):
        sys.exit(f"No licence text is known for {library}: build with the system's Python.")
    return library.name, text


def _ask(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout


def notices(entries: list[tuple[str, str, str]]) -> str:
    places = (sysconfig.get_path("stdlib"), sys.base_prefix)
    python = next(path for each in places for path in sorted(Path(each).glob("LICENSE*.txt")))
    parts = [(path.stem, _read(path)) for path in sorted(LICENCES.glob("*.txt"), reverse=True)]
    parts.append((f"Python {platform.python_version()}", _read(python)))
    parts += map(_package_notice, distributions_of(source for _, source, _ in entries))
    parts += [
        _system_notice(Path(source))
        for name, source, kind in sorted(entries)
        if kind == "BINARY" and from_the_system(source) and not name.startswith("libpython")
    ]
    contents = "\n".join(f"  {title}" for title, _ in parts)
    texts = [f"{'=' * 100}\n{title}\n{'=' * 100}\n{text}" for title, text in parts if text]
    return "\n\n".join([_INTRODUCTION, contents, *texts])
