"""The manual's commands and examples run, and its links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from baca_gui.cli import main
from baca_gui.rules.conditions import WordList
from baca_gui.rules.syntax import parse
from baca_gui.text.analyzer import Analyzer

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


def commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if re.match(r"(\.venv/bin/)?baca ", line)]


@pytest.mark.parametrize(
    "page", [p for p in PAGES if commands(p) or blocks(p, "python")], ids=lambda p: p.name
)
def test_commands_and_examples_run(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "sample_corpora", tmp_path / "sample_corpora")
    monkeypatch.chdir(tmp_path)
    for arguments in commands(page):
        assert main(arguments) == 0, arguments
    exec("\n".join(blocks(page, "python")), {})


def test_the_rules_in_the_syntax_table_parse():
    table = (ROOT / "docs" / "reference" / "rules.md").read_text("utf-8").split("## ")[1]
    rules = re.findall(r"^\| `(.+?)` \|", table, re.M)
    assert len({parse(rule, Analyzer("en"), lists=[WordList("fraud")]) for rule in rules}) == len(rules) > 5


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"({page.relative_to(ROOT).as_posix()})" not in readme] == []
