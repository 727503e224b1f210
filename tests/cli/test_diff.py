"""`baca versions` and `baca diff`"""

import json
import shutil
import stat
import sys
from pathlib import Path

import pytest

from baca_gui.corpus.samples import SAMPLES

FIXTURES = Path(__file__).parents[1] / "project" / "storage" / "fixtures"


@pytest.fixture
def project(support_model, tmp_path, baca):
    path = Path(shutil.copy(support_model, tmp_path / "p.baca"))
    baca("versions", path, "--name", "At launch @ 9", "--note", "Agreed")
    baca("train", path, "-o", path, "--rules-per-class", "3")
    return path


def test_a_version_is_compared_restored_renamed_and_deleted(project, support_model, baca):
    diff = json.loads(baca("diff", f"{project}@at launch @ 9", project, "--json"))
    assert diff["before"]["note"] == "Agreed" and diff["before"]["fingerprint"] in baca(
        "versions", support_model
    )
    assert [each["after"] for each in diff["changes"] if each["kind"] == "setting"] == ["3"]
    assert diff["learnt_rules"]["removed"] and diff["documents"]["changed"]
    assert diff["figures"]["source"] == "twin" and diff["figures"]["breaks"] > diff["figures"]["fixes"]
    baca("versions", project, "--restore", "At launch @ 9")
    assert "same fingerprint" in baca("diff", support_model, project)
    baca("versions", project, "--rename", "Before restoring At launch @ 9", "Small")
    listed = json.loads(baca("versions", project, "--delete", "At launch @ 9", "--json"))
    assert [(each["name"], each["fingerprint"]) for each in listed["versions"]] == [
        ("Small", diff["after"]["fingerprint"])
    ]


def test_the_page_is_as_private_as_the_project(project, tmp_path, baca):
    project.chmod(0o600)
    printed = baca(
        "diff", f"{project}@At launch @ 9", project, SAMPLES[0].path, "--report", tmp_path / "a.html"
    )
    assert "There are no figures" in printed and "commonest changes of label" in printed
    assert "Agreed" in (tmp_path / "a.html").read_text("utf-8")
    assert sys.platform == "win32" or stat.S_IMODE((tmp_path / "a.html").stat().st_mode) == 0o600


@pytest.mark.parametrize("name", ["version-1", "format-1/paper", "format-1/search"])
def test_files_of_format_1_are_compared(name, support_model, tmp_path, baca):
    model, project = (FIXTURES / f"{name}-{kind}.baca" for kind in ("model", "project"))
    # That project was edited again after its model had been exported.
    assert ("same fingerprint" in baca("diff", model, project)) != name.endswith("paper")
    diff = json.loads(baca("diff", project, support_model, "--json", "--report", tmp_path / "a.html"))
    assert diff["learnt_rules"]["added"]
    copy = shutil.copy(project, tmp_path)
    baca("versions", copy, "--name", "Released")
    baca("train", copy, "-o", copy, "--seed", "3", "--max-words", "1")
    baca("versions", copy, "--restore", "Released")
    assert "same fingerprint" in baca("diff", copy, project)
    assert "same fingerprint" in baca("diff", f"{copy}@Released", project)


def test_mistakes_are_refused(project, tmp_path, refusal):
    assert "At launch @ 9" in refusal("diff", f"{project}@other", project)
    assert "no versions" in refusal("diff", f"{FIXTURES}/version-1-model.baca@other", project)
    assert "Cannot read" in refusal("diff", tmp_path / "missing.baca", project)
    assert ".html" in refusal("diff", project, project, "--report", project)
    assert "already" in refusal("versions", project, "--name", "at launch @ 9")
    assert "--name" in refusal("versions", project, "--note", "Alone")
