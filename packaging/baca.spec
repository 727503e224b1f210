# PyInstaller's recipe. build.py runs it, after making the kernels and the icons.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

HERE = Path(SPECPATH)
ROOT, WORK = HERE.parent, HERE.parent / "build"
sys.path[:0] = [str(HERE), str(ROOT)]

import contents
from baca_gui import __version__

# Pages, methods, readers and commands are imported by name.
modules = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted((ROOT / "baca_gui").rglob("*.py"))
    if path.stem != "__main__"
]
data = [(ROOT / each, f"baca_gui/{each}") for each in ("resources", "sample_corpora", "docs")]
data += [(path, path.parent.relative_to(ROOT)) for path in (ROOT / "baca_gui").rglob("*.toml")]
data += [(WORK / "kernels", "kernels")]
PROGRAMS = {"baca-gui": "start_window", "baca": "start_command"}

found = Analysis(
    [str(HERE / f"{script}.py") for script in PROGRAMS.values()],
    pathex=[str(ROOT), str(HERE)],
    datas=[(str(source), str(target)) for source, target in data]
    + copy_metadata("PyStemmer")
    + collect_data_files("chardet"),
    hiddenimports=[
        *modules,
        *("onnxruntime", "tokenizers"),
        *collect_submodules("chardet"),
        *collect_submodules("icu4py"),
        *collect_submodules("huggingface_hub", lambda name: ".cli" not in name and ".inference" not in name),
    ],
    # The first three are under the GPL. The rest are optional imports of libraries, if they are installed.
    excludes="""readline _gdbm _dbm curses _curses tkinter dask distributed tornado pytest _pytest hypothesis mypy
        setuptools pkg_resources pip IPython matplotlib PIL torch docx rich pygments psutil PyQt5 PyQt6
        PySide6.QtNetwork pyarrow.flight pyarrow.substrait pyarrow.tests numba.np.ufunc.tbbpool
        numba.np.ufunc.omppool""".split(),
)
binaries = [each for each in found.binaries if contents.is_wanted(*each)]
datas = [each for each in found.datas if contents.is_wanted(*each)]
notices = WORK / "NOTICES.txt"
notices.write_text(contents.notices([*found.scripts, *found.pure, *binaries, *datas]), "utf-8")
datas.append((notices.name, str(notices), "DATA"))

code = PYZ(found.pure)
icon = {"win32": str(WORK / "icon.ico"), "darwin": str(WORK / "icon.icns")}.get(sys.platform)
programs = [
    EXE(
        code,
        [each for each in found.scripts if each[0] == script or each[0] not in PROGRAMS.values()],
        name=name,
        console=name == "baca",
        icon=icon,
        exclude_binaries=True,
        upx=False,
    )
    for name, script in PROGRAMS.items()
]
folder = COLLECT(*programs, binaries, datas, name="BACA", upx=False)
if sys.platform == "darwin":
    # The console program would otherwise make it an app without a Dock icon.
    about = {"CFBundleExecutable": "baca-gui", "LSBackgroundOnly": False, "NSHighResolutionCapable": True}
    BUNDLE(folder, name="BACA.app", icon=icon, bundle_identifier="baca-gui", version=__version__, info_plist=about)
