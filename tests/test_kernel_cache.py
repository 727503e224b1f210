import runpy
import sys
from importlib import import_module

import pytest
from numba import config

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
