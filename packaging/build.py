"""Builds the self-contained app for this system, and an archive of it: python packaging/build.py"""

import argparse
import hashlib
import os
import platform
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
WORK = ROOT / "build"
sys.path.insert(0, str(ROOT))


def build_name() -> str:
    """Changes with all that compiled code can depend on."""
    digest = hashlib.sha256(sys.version.encode())
    for path in sorted([*(ROOT / "baca_gui").rglob("*.py"), *(ROOT / "baca_gui").rglob("*.toml")]):
        digest.update(path.read_bytes())
    for name in ("numba", "llvmlite", "numpy", "regex"):
        digest.update(metadata.version(name).encode())
    return digest.hexdigest()[:12]


def compile_kernels() -> None:
    folder, name = WORK / "kernels", build_name()
    if (folder / name).is_dir() and (folder / "build.txt").exists():
        return
    shutil.rmtree(folder, ignore_errors=True)
    variables = {key: value for key, value in os.environ.items() if not key.startswith("NUMBA_")}
    variables |= {"BACA_KERNELS": str(folder / name), "BACA_FILL_KERNELS": "1", "PYTHONPATH": str(ROOT)}
    subprocess.run([sys.executable, HERE / "exercise.py"], env=variables, check=True)
    (folder / "build.txt").write_text(name, "ascii")


def draw_icons() -> None:
    from PySide6.QtCore import Qt
    from PySide6.QtGui import QImage, QPainter
    from PySide6.QtSvg import QSvgRenderer

    for suffix, size in (("ico", 256), ("icns", 512)):
        image = QImage(size, size, QImage.Format.Format_ARGB32)
        image.fill(Qt.GlobalColor.transparent)
        with QPainter(image) as painter:
            QSvgRenderer(str(ROOT / "resources" / "icon.svg")).render(painter)
        if not image.save(str(WORK / f"icon.{suffix}")):
            sys.exit(f"Qt cannot write an icon as .{suffix}.")


def pack(app: Path) -> Path:
    from baca_gui import __version__

    system = "macOS" if sys.platform == "darwin" else platform.system()
    stem = app.with_name(f"BACA-{__version__}-{system}-{platform.machine()}".lower())
    if sys.platform == "darwin":
        # Python's zip would lose the links that the bundle's signature covers.
        subprocess.run(["ditto", "-c", "-k", "--keepParent", app, f"{stem}.zip"], check=True)
        return Path(f"{stem}.zip")
    kind = "zip" if sys.platform == "win32" else "gztar"
    return Path(shutil.make_archive(str(stem), kind, app.parent, app.name))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=ROOT / "dist", help="the folder to build into")
    parser.add_argument("--no-archive", action="store_true")
    options = parser.parse_args()
    output = options.output.resolve()
    WORK.mkdir(exist_ok=True)
    print("Compiling the kernels", flush=True)
    compile_kernels()
    draw_icons()
    print("Collecting the app", flush=True)
    places = ["--distpath", output, "--workpath", WORK / "pyinstaller", HERE / "baca.spec"]
    subprocess.run([sys.executable, "-m", "PyInstaller", "-y", "--log-level", "WARN", *places], check=True)
    app = output / ("BACA.app" if sys.platform == "darwin" else "BACA")
    if sys.platform != "darwin":
        # Where people will find them. A signed bundle must not be changed.
        shutil.copy(WORK / "NOTICES.txt", app)
    print(app if options.no_archive else pack(app))


if __name__ == "__main__":
    main()
