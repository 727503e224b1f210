"""What a command writes is as private as what it read, and a stopped command leaves nothing behind."""

import os
import shutil
import signal
import stat
import subprocess
import sys

import pytest

from baca_gui import files, read_corpus
from baca_gui.corpus.samples import SAMPLES
from baca_gui.model_file import archive
from baca_gui.project import jobs, storage
from baca_gui.serving import shards

pytestmark = pytest.mark.skipif(os.name != "posix", reason="Needs POSIX permissions and signals")


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


@pytest.fixture(params=["unnamed", "named"])
def scratch_files(request, monkeypatch):
    if request.param == "named":
        monkeypatch.setattr(files, "_unnamed_file", lambda *_: None)


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def source_with(permissions, folder):
    source = shutil.copy(SAMPLES[0].path, folder / "in.csv")
    source.chmod(permissions)
    return source


@pytest.mark.parametrize(("given", "expected"), [(0o600, 0o600), (0o640, 0o640), (0o444, 0o644)])
def test_no_output_is_more_readable_than_its_source(baca, tmp_path, scratch_files, given, expected):
    source, project = source_with(given, tmp_path), tmp_path / "p.baca"
    (tmp_path / "old.csv").write_text("an earlier result")
    baca("train", source, "-o", project)
    baca("train", project, "-o", tmp_path / "m.baca", "--model-only")
    baca("rules", tmp_path / "m.baca", "-o", tmp_path / "rules.xlsx")
    baca("evaluate", project, SAMPLES[0].path, "--report", tmp_path / "report.html")
    for name in ("old.csv", "out.parquet", "out.jsonl"):
        baca("predict", project, source, "-o", tmp_path / name)
    assert {mode(path) for path in tmp_path.iterdir() if path != source} == {expected}


def test_a_project_remembers_its_most_private_source(baca, tmp_path):
    project = tmp_path / "p.baca"
    baca("train", SAMPLES[0].path, "-o", project)
    state, stamp = storage.open_project(project)
    state = jobs.add_documents(state, read_corpus(source_with(0o600, tmp_path))).state
    storage.save_project(state, project, stamp=stamp)
    assert mode(project) == 0o600
    # Its owner may open it to others, which saving respects; what is made from it stays private.
    project.chmod(0o664)
    baca("train", project, "-o", project)
    baca("rules", project, "-o", tmp_path / "rules.csv")
    assert (mode(project), mode(tmp_path / "rules.csv")) == (0o664, 0o600)


def test_a_group_that_cannot_be_passed_on_gets_nothing(baca, support_model, tmp_path, monkeypatch):
    source = source_with(0o640, tmp_path)
    try:
        os.chown(source, -1, os.getgid() + 1)
    except PermissionError:
        pytest.skip("Needs a second group")
    baca("predict", support_model, source, "-o", tmp_path / "a.csv")
    assert (mode(tmp_path / "a.csv"), (tmp_path / "a.csv").stat().st_gid) == (0o640, os.getgid() + 1)

    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(os, "chown", refuse)
    baca("predict", support_model, source, "-o", tmp_path / "b.csv")
    assert mode(tmp_path / "b.csv") == 0o600


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in").mkdir()
    for name in "ab":
        (tmp_path / "in" / f"{name}.jsonl").write_text('{"text": "my parcel is lost"}\n' * 3)
    return tmp_path / "in"


def test_shards_are_private_and_hold_no_part_of_a_killed_worker(baca, support_model, folder, monkeypatch):
    classify = shards.classify_file

    def after_a_kill(model, shard, result, *rest):
        result.with_name(".baca-killed.part").write_text("my parcel")
        return classify(model, shard, result, *rest)

    monkeypatch.setattr(shards, "classify_file", after_a_kill)
    (folder / "b.jsonl").chmod(0o600)
    out = folder.with_name("out")
    baca("predict", support_model, folder, "-o", out)
    assert mode(out) == 0o700
    assert {path.name: mode(path) for path in out.iterdir()} == {"a.jsonl": 0o600, "b.jsonl": 0o600}


STOPPED_WHILE_WRITING = """
import os, sys, time
from baca_gui import cli, files
from baca_gui.corpus.writing import TableWriter

number, named, calls, write = int(sys.argv[1]), sys.argv[2] == "named", [], TableWriter.write_columns
if named:
    files._unnamed_file = lambda *_: None

def write_then_stop(self, columns):
    write(self, columns)
    calls.append(1)
    if len(calls) == (2 if sys.argv[-1].endswith("out") else 1):
        os.kill(os.getpid(), number)
        time.sleep(30)

TableWriter.write_columns = write_then_stop
sys.exit(cli.main(sys.argv[3:]))
"""


@pytest.mark.parametrize(
    ("name", "scratch", "output"),
    [
        ("SIGTERM", "named", "out.xlsx"),
        ("SIGHUP", "named", "out"),
        ("SIGINT", "named", "out.csv"),
        ("SIGKILL", "unnamed", "out.csv"),
    ],
)
def test_a_stopped_command_leaves_no_file(support_model, folder, tmp_path, name, scratch, output):
    number = getattr(signal, name)
    if scratch == "unnamed" and not hasattr(os, "O_TMPFILE"):
        pytest.skip("Needs unnamed files")
    source = folder if output == "out" else SAMPLES[0].path
    arguments = [int(number), scratch, "predict", support_model, source, "-o", tmp_path / output]
    ended = subprocess.run(
        [sys.executable, "-c", STOPPED_WHILE_WRITING, *map(str, arguments)],
        env=os.environ | {"TMPDIR": str(tmp_path)},
        # The tests may themselves run with the signal ignored.
        preexec_fn=None if name == "SIGKILL" else lambda: signal.signal(number, signal.SIG_DFL),
        capture_output=True,
    )
    assert ended.returncode == (130 if name == "SIGINT" else -number) and not ended.stderr
    assert list(tmp_path.iterdir()) == [folder]


@pytest.mark.parametrize("error", [MemoryError(), RuntimeError("can't start new thread")])
def test_running_out_of_memory_gets_a_sentence_and_spoils_no_file(refusal, support_model, monkeypatch, error):
    def fail(*_):
        raise error

    before = support_model.read_bytes()
    monkeypatch.setattr(archive.Writer, "array", fail)
    assert "not enough memory" in refusal("train", support_model, "-o", support_model)
    assert support_model.read_bytes() == before and not list(support_model.parent.glob(".*"))
