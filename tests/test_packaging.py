"""What the app's recipe takes and leaves. packaging/check.sh tries a built app."""

import runpy
import sys
from pathlib import Path

import pytest

from baca_gui.installation import lacking_extra

CONTENTS = runpy.run_path(str(Path(__file__).parents[1] / "packaging" / "contents.py"))


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("PySide6\\Qt6Widgets.dll", True),
        ("PySide6\\plugins\\platforms\\qwindows.dll", True),
        ("PySide6\\Qt6VirtualKeyboard.dll", False),
        ("PySide6\\plugins\\platforminputcontexts\\qtvirtualkeyboardplugin.dll", False),
        ("PySide6/Qt/lib/QtGui.framework/Versions/A/QtGui", True),
        ("PySide6/Qt/plugins/platforms/libqcocoa.dylib", True),
        ("PySide6/Qt/lib/QtVirtualKeyboard.framework/Versions/A/QtVirtualKeyboard", False),
        ("libreadline.8.dylib", False),
        ("lib-dynload/_gdbm.cpython-311-x86_64-linux-gnu.so", False),
    ],
)
def test_libraries_under_the_gpl_stay_out_on_every_system(name, wanted):
    assert CONTENTS["is_wanted"](name, name, "BINARY") == wanted


@pytest.mark.parametrize(
    ("licence", "refused"),
    [
        ("GPL-3.0-or-later", True),
        ("MIT AND AGPL-3.0-only", True),
        ("GNU General Public License v2", True),
        ("LGPL-3.0-only OR GPL-2.0-only", False),
        ("GNU Lesser General Public License v3 (LGPLv3)", False),
        ("BSD-3-Clause", False),
    ],
)
def test_a_package_that_offers_only_the_gpl_is_refused(licence, refused):
    assert CONTENTS["is_gpl"](licence) == refused


def test_the_app_never_advises_pip(monkeypatch):
    assert "pip install" in str(lacking_extra("A Dask cluster", "cluster"))
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    assert "pip" not in str(lacking_extra("A Dask cluster", "cluster"))
