"""The page on which someone approves a change. It is for people who may not read the documents."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from baca_gui.progress import SILENT, Progress
from baca_gui.project.report import write_page
from baca_gui.project.rule_check.identifiers import Identifier, find_identifiers
from baca_gui.project.versions.changes import IGNORED_LINES, Line, Topic
from baca_gui.project.versions.comparing import VersionDiff
from baca_gui.rules.diff import RuleDiff
from baca_gui.rules.rule_set import Flag, RuleSet
from baca_gui.wording import counted

# As much as a reader will go through before signing. What people decided is always listed in full.
MAX_LEARNT_RULES, MAX_MOVES, MAX_EXAMPLES, MAX_QUOTED_CHARACTERS = 15, 20, 3, 300
HIDDEN, LEFT_OUT = "•••", "banned or stopped"


class Example(NamedTuple):
    number: int
    quote: str


def names_on_page(diff: VersionDiff, progress: Progress = SILENT) -> list[Identifier]:
    """Of both sides: a name that was taken out of the model would be listed among the removed rules."""
    sides = diff.after, diff.before
    edits = [each.snapshot.edits for each in sides if each.snapshot.edits]
    rules = diff.changes.decided
    for part in _listed(diff.changes.learnt)[:3]:
        rules = rules.joined(part)
    changed = {each.subject for each in diff.changes.lines if each.topic is Topic.LIST}
    lists = [each for own in edits for each in own.lists]
    lists += [each for side in sides for each in side.snapshot.model.rules.lists]
    if lists := [each for each in lists if each.name in changed]:
        rules = rules.joined(RuleSet.from_expressions([""], 0, lists, flags=Flag.WRITTEN))
    model = replace(diff.after.snapshot.model, rules=rules, length_factor=None)
    project = diff.after.project or diff.before.project
    index, texts = (project.dataset.index, project.corpus.texts) if project else (None, ())
    found = {each.term: each for each in find_identifiers(model, index, texts, progress)}
    # Words are often left out for being private.
    words = [{*own.stop_words_added, *(ban.word for ban in own.bans)} for own in edits] + [set(), set()]
    for spelling in sorted(words[0] ^ words[1]):
        for word in model.analyzer.typed_words(spelling):
            found.setdefault(word.term, Identifier(word.term, spelling, LEFT_OUT, None, "", False))
    return list(found.values())


def write_sign_off(
    diff: VersionDiff, path: Path, hidden: Sequence[Identifier], quote: bool, progress: Progress = SILENT
) -> None:
    """The `hidden` words are blanked wherever they stand. Only with `quote` does it hold any document."""
    terms, analyzer = {each.term for each in hidden}, diff.after.snapshot.model.analyzer
    spellings = sorted({re.escape(each.spelling) for each in hidden}, key=len, reverse=True)
    spelt = re.compile(rf"(?<![^\W_])(?:{'|'.join(spellings)})(?![^\W_])", re.IGNORECASE)

    def hide(text: str) -> str:
        if not hidden:
            return text
        spans = {(word.start, word.end) for word in analyzer.typed_words(text) if word.term in terms}
        for start, end in sorted(spans, reverse=True):
            text = text[:start] + HIDDEN + text[end:]
        # The earlier side may have had another language, and so other stems.
        return spelt.sub(HIDDEN, text)

    write_page(
        "sign_off.html",
        path,
        progress,
        diff=diff,
        lines=list(map(_for_the_page, diff.changes.lines)),
        learnt=_listed(diff.changes.learnt),
        examples=_examples(diff, quote),
        hide=hide,
        hidden=len(hidden),
        quote=quote,
    )


def _listed(learnt: RuleDiff) -> RuleDiff:
    return RuleDiff(*(each.take(slice(MAX_LEARNT_RULES)) for each in learnt))


def _for_the_page(line: Line) -> Line:
    """Ignored lines are passages of the documents, so they are only counted."""
    if (line.topic, line.subject) != (Topic.WORDS, IGNORED_LINES):
        return line
    before, after = (text and counted(len(text.split("\n")), "line") for text in (line.before, line.after))
    return line._replace(before=before, after=after)


def _examples(diff: VersionDiff, quote: bool) -> list[list[Example]]:
    """For each of the commonest moves, a few documents from all through the corpus."""
    documents, examples, start = diff.documents, [], 0
    for move in documents.moves[:MAX_MOVES] if documents else ():
        assert documents
        places = np.linspace(start, start + move.documents - 1, min(MAX_EXAMPLES, move.documents)).astype(int)
        rows = documents.rows[places].tolist()
        texts = [" ".join(documents.corpus.texts[row].split()) if quote else "" for row in rows]
        cut = [re.sub(rf"^(.{{{MAX_QUOTED_CHARACTERS}}}\S{{0,30}}).+", r"\1…", text) for text in texts]
        examples.append([Example(row + 1, text) for row, text in zip(rows, cut, strict=True)])
        start += move.documents
    return examples
