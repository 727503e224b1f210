import os
import runpy
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest
from numba import config

from baca_gui.shipped_kernels import shared_processor

SOURCE = "from baca_gui.kernels import kernel\n\n@kernel\ndef double(x):\n    return 2 * x\n"


def flipped(data):
    # In a data file, this is where the machine code lies.
    at = len(data) // 4
    return data[:at] + bytes(255 - byte for byte in data[at : at + 8]) + data[at + 8 :]


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[: len(data) // 2], flipped])
def test_a_damaged_cache_file_is_made_again(tmp_path, monkeypatch, suffix, damage):
    monkeypatch.setattr(config, "CACHE_DIR", str(tmp_path))
    (tmp_path / "doubling.py").write_text(SOURCE)

    def hits_in_a_new_run():
        double = runpy.run_path(str(tmp_path / "doubling.py"), run_name="__main__")["double"]
        assert double(21) == 42
        return sum(double.stats.cache_hits.values())

    assert [hits_in_a_new_run(), hits_in_a_new_run()] == [0, 1]
    (file,) = tmp_path.rglob(f"*.{suffix}")
    file.write_bytes(damage(file.read_bytes()))
    assert [hits_in_a_new_run(), hits_in_a_new_run()] == [0, 1]


def test_a_kernel_is_compiled_again_when_one_that_it_calls_has_changed(tmp_path, monkeypatch):
    monkeypatch.setattr(config, "CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.syspath_prepend(tmp_path)
    (package := tmp_path / "arithmetic").mkdir()
    caller = SOURCE.replace("\n\n", "\nfrom arithmetic.inner import double as inner\n\n")
    (package / "outer.py").write_text(caller.replace("2 * x", "inner(x)"))

    def result_with(source):
        (package / "inner.py").write_text(source)
        try:
            return import_module("arithmetic.outer").double(21)
        finally:
            for name in "arithmetic", "arithmetic.inner", "arithmetic.outer":
                del sys.modules[name]

    assert [result_with(SOURCE), result_with(SOURCE.replace("2 * x", "10 * x"))] == [42, 210]


def test_code_for_another_signature_is_not_run(tmp_path, monkeypatch):
    monkeypatch.setattr(config, "CACHE_DIR", str(tmp_path))
    (tmp_path / "doubling.py").write_text(SOURCE)

    def results_of_a_new_run():
        double = runpy.run_path(str(tmp_path / "doubling.py"), run_name="__main__")["double"]
        return double(21), double(0.25)

    results_of_a_new_run()
    for_integers, for_floats = sorted(tmp_path.rglob("*.nbc"))
    for_floats.write_bytes(for_integers.read_bytes())
    assert results_of_a_new_run() == (42, 0.5)


# As in the app, the code has no file.
APP = f"""
import sys
from pathlib import Path
from baca_gui import shipped_kernels
shipped_kernels.user_cache_path = lambda *_, **__: Path(sys.argv[1])
exec(compile({SOURCE!r}, "nowhere/doubling.py", "exec"))
for value in eval(sys.argv[2]):
    assert double(value) == 2 * value
print(sum(double.stats.cache_hits.values()))
"""


def test_the_app_reads_its_shipped_kernels_and_keeps_others_with_the_user(tmp_path):
    shipped = tmp_path / "app" / "build"

    def hits(values, **variables):
        variables |= {"BACA_KERNELS": str(shipped), "PYTHONPATH": str(Path(__file__).parents[1])}
        command = [sys.executable, "-c", APP, tmp_path / "user", repr(values)]
        return int(subprocess.check_output(command, env=os.environ | variables))

    assert hits([21], BACA_FILL_KERNELS="1") == 0
    files = {path: path.read_bytes() for path in shipped.iterdir()}
    assert [hits([21, 0.5]), hits([21, 0.5])] == [1, 2]
    assert {path: path.read_bytes() for path in shipped.iterdir()} == files


def test_an_older_processor_gets_no_shipped_kernels():
    class AllBut(str):
        def get(self, feature):
            return feature != self

    assert shared_processor("x86_64-pc-windows-msvc", AllBut("avx512f")) == "x86-64-v3"
    assert shared_processor("x86_64-pc-windows-msvc", AllBut("avx2")) is None
    assert shared_processor("arm64-apple-darwin", {}) == "generic"
