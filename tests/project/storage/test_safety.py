import errno
import gzip
import json
import os
import random
import time
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from baca_gui import BacaError
from baca_gui.errors import Cancelled
from baca_gui.model_file import archive
from baca_gui.progress import Progress
from baca_gui.project import storage
from baca_gui.project.editing import commands
from baca_gui.project.saved_model import load_model_file
from baca_gui.project.storage import stored_corpus
from tests.project.storage.kills import kill_while_saving
from tests.project.storage.make_fixtures import behaviour, worked_on


@pytest.fixture
def path(tmp_path):
    storage.save_project(worked_on(), tmp_path / "p.baca")
    return tmp_path / "p.baca"


def rewrite(path, name, change, declared=None):
    """Changes one member's content, and leaves the file otherwise well-formed."""
    with zipfile.ZipFile(path) as old:
        members = [(each, old.read(each)) for each in old.infolist()]
    assert name in [member.filename for member, _ in members]
    with zipfile.ZipFile(path, "w") as new:
        for member, data in members:
            if member.filename == name and name.endswith(".gz"):
                data = change(gzip.decompress(data))
                data, member.comment = gzip.compress(data), str(declared or len(data)).encode()
            elif member.filename == name:
                data = change(data)
            new.writestr(member, data)


def with_json(**values):
    return lambda data: json.dumps(json.loads(data) | values).encode()


def starting_with(value, dtype):
    first = np.array([value], dtype).tobytes()
    return lambda data: first + data[len(first) :]


@pytest.mark.parametrize("load", [storage.load_project, load_model_file])
def test_files_that_are_not_whole_or_not_ours_are_refused_with_the_reason(path, load):
    whole = path.read_bytes()
    rewrite(path, "baca.json", with_json(version=storage.VERSION + 1))
    newer = path.read_bytes()
    with zipfile.ZipFile(path, "w") as other:
        other.writestr("a.txt", "hello")
    for content, reason in [
        (path.read_bytes(), "not a BACA"),
        (b"text,label\n", "not a BACA"),
        (b"", "empty"),
        (whole[: len(whole) // 2], "truncated"),
        (whole[:-1], "truncated"),
        (newer, "newer BACA"),
    ]:
        path.write_bytes(content)
        with pytest.raises(BacaError, match=reason):
            load(path)
    for missing in (path.with_name("none.baca"), path.parent):
        with pytest.raises(BacaError, match="Cannot read"):
            load(missing)


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("final/rules/words.bin.gz", starting_with(10**6, "<i4")),
        ("final/rules/words.bin.gz", starting_with(-2, "<i4")),
        ("final/rules/labels.bin.gz", starting_with(99, "<i4")),
        ("final/rules/labels.bin.gz", starting_with(-1, "<i4")),
        ("final/rules/weight.bin.gz", starting_with(np.nan, "<f8")),
        ("final/rules/flags.bin.gz", lambda data: data[:1]),
        ("final/rules/expressions/0.json.gz", lambda data: data.replace(b'"near",5', b'"near",-5')),
        ("final/rules/terms/0.json.gz", lambda data: b"[" * 100_000),
        ("final/about.json.gz", with_json(baselines=[0])),
        ("labels/numbers.bin.gz", starting_with(999, "<i4")),
        ("split.bin.gz", starting_with(9, "u1")),
        ("project.json.gz", with_json(unsure=[10**6])),
        ("summary.json.gz", with_json(settings={"max_words": 99})),
        ("documents/texts/0.json.gz", lambda data: b"[1]"),
    ],
)
def test_values_out_of_range_are_refused(path, name, change):
    rewrite(path, name, change)
    with pytest.raises(BacaError, match="damaged"):
        storage.load_project(path)


def test_a_changed_byte_is_refused_or_harmless(path):
    whole, chance, refused = path.read_bytes(), random.Random(0), 0
    for _ in range(80):
        damaged = bytearray(whole)
        damaged[chance.randrange(len(whole))] ^= chance.randrange(1, 256)
        path.write_bytes(damaged)
        try:
            state = storage.load_project(path)
        except BacaError:
            refused += 1
        else:
            assert state.corpus == worked_on().corpus and behaviour(state.model) == behaviour(
                worked_on().model
            )
    assert refused > 40


@pytest.mark.parametrize(
    ("declared", "reason"), [(archive.MAX_UNPACKED_BYTES, "more than 8 GB"), (9, "damaged")]
)
def test_the_unpacked_size_is_limited_whatever_the_file_claims(path, declared, reason):
    rewrite(path, "documents/texts/0.json.gz", bytes, declared)
    with pytest.raises(BacaError, match=reason):
        storage.load_project(path)


def test_a_file_too_large_to_open_is_never_written(path, monkeypatch):
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(BacaError, match="holds at most"):
        storage.save_project(worked_on(), path)


@pytest.mark.parametrize(("member", "record"), [("summary", "settings"), ("project", "split")])
@pytest.mark.parametrize("change", [lambda values: values.pop("seed"), lambda values: values.update(new=1)])
def test_a_missing_or_unknown_setting_is_refused(path, member, record, change):
    def changed(data):
        stored = json.loads(data)
        change(stored[record])
        return json.dumps(stored).encode()

    rewrite(path, f"{member}.json.gz", changed)
    with pytest.raises(BacaError, match="damaged"):
        storage.load_project(path)


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
@pytest.mark.parametrize("step", [(os, "fsync"), (zipfile.ZipFile, "writestr")])
def test_a_failing_disk_leaves_the_previous_file(path, monkeypatch, code, step):
    def fail(*_):
        raise OSError(code, os.strerror(code))

    before = path.read_bytes()
    monkeypatch.setattr(*step, fail)
    with pytest.raises(BacaError, match=os.strerror(code)):
        storage.save_project(replace(worked_on(), notices=("new",)), path)
    assert path.read_bytes() == before and list(path.parent.iterdir()) == [path]


def test_a_cancelled_save_leaves_the_previous_file(path):
    before = path.read_bytes()
    progress = Progress(lambda stage, _: stage == "Saving the documents" and progress.cancel())
    with pytest.raises(Cancelled):
        storage.save_project(replace(worked_on(), notices=("new",)), path, progress)
    assert path.read_bytes() == before and list(path.parent.iterdir()) == [path]


def test_kills_leave_a_whole_file_and_their_scratch_files_are_swept(path):
    for delay in (0.003, 0.02, 0.05):
        kill_while_saving(path, delay)
        state = storage.load_project(path)
        assert state.corpus == worked_on().corpus and behaviour(state.model) == behaviour(worked_on().model)
    killed, running, export = (
        path.with_name(f".baca-{name}.part") for name in ("killed", "running", "export")
    )
    killed.write_bytes(path.read_bytes()[:500])
    export.write_text("rule,class")
    for scratch in path.parent.glob("*.part"):
        os.utime(scratch, (0, time.time() - (300 if scratch in (killed, export) else 2 * 24 * 3600)))
    running.write_bytes(path.read_bytes()[:500])
    storage.save_project(state, path)
    assert set(path.parent.iterdir()) == {path, running, export}


def test_two_windows_do_not_overwrite_each_other(path):
    (state, first), (_, second) = storage.open_project(path), storage.open_project(path)
    os.utime(path, (0, 0))
    first = storage.save_project(replace(state, notices=("one",)), path, stamp=first)
    first = storage.save_project(replace(state, notices=("two",)), path, stamp=first)
    with pytest.raises(storage.FileChanged):
        storage.save_project(state, path, stamp=second)
    storage.save_project(state, path.with_name("other.baca"), stamp=second)
    assert storage.load_project(path).notices == ("two",)
    storage.save_project(state, path, stamp=second, overwrite=True)
    assert storage.load_project(path).notices == state.notices
    path.unlink()
    storage.save_project(state, path, stamp=first)
    assert path.exists()


def test_saving_again_copies_the_documents_but_not_their_labels(path, monkeypatch):
    state, stamp = storage.open_project(path)
    state = commands.relabel(state, {5: ["Legal"]}).state
    monkeypatch.delattr(stored_corpus, "write_contents")
    storage.save_project(state, path, stamp=stamp)
    assert storage.load_project(path).corpus == state.corpus


def test_damaged_documents_are_not_copied(path):
    state, stamp = storage.open_project(path)
    with zipfile.ZipFile(path) as whole:
        offset = whole.getinfo("documents/texts/0.json.gz").header_offset + 200
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(b"rot")
    storage.save_project(state, path, stamp=stamp)
    assert storage.load_project(path).corpus == state.corpus
