"""The lines that many documents share, so that a person can choose which to ignore."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.progress import SILENT, Progress
from baca_gui.project import jobs
from baca_gui.project.state import Change, State
from baca_gui.text.batches import chunk_bounds, joined_offsets
from baca_gui.wording import counted


class RepeatedLine(NamedTuple):
    text: str
    digest: str
    rows: NDArray[np.intp]


def repeated_lines(state: State, progress: Progress = SILENT) -> list[RepeatedLine]:
    """With those that are ignored by hand, however rare. The commonest come first."""
    texts, analyzer = state.corpus.texts, state.analyzer
    wanted = analyzer.repeated_lines(texts, progress) | analyzer.ignored_lines
    spelled: dict[int, str] = {}
    holders: dict[int, list[int]] = {}
    for start, stop in chunk_bounds(joined_offsets(texts)) if wanted else ():
        progress.report("Counting the repeated lines", start / len(texts))
        passages = analyzer.passages(texts[start:stop])
        firsts = passages.first_words(wanted)
        found = firsts, passages.digests[firsts], passages.documents[firsts] + start
        for first, digest, row in zip(*(column.tolist() for column in found), strict=True):
            if digest not in spelled:
                spelled[digest] = passages.text(first)
            holders.setdefault(digest, []).append(row)
    lines = [RepeatedLine(spelled[key], f"{key:016x}", np.unique(rows)) for key, rows in holders.items()]
    return sorted(lines, key=lambda line: (-len(line.rows), line.text))


def set_ignored(
    state: State, lines: list[RepeatedLine], ignored: bool, progress: Progress = SILENT
) -> Change:
    digests, analyzer = {line.digest for line in lines}, state.analyzer
    listed = state.edits.ignored_lines
    if not ignored and state.settings.strip_repeated:
        found = analyzer.ignored_lines - analyzer.line_digests(listed)
        if found & digests:
            # To count one line of boilerplate again, the others become the user's own choice.
            listed += tuple(line.text for line in repeated_lines(state, progress) if line.digest in found)
            state = replace(state, settings=state.settings.changed(strip_repeated=False))
    others = [text for text in listed if digests.isdisjoint(analyzer.line_digests([text]))]
    change = jobs.ignore_lines(state, (*others, *(line.text for line in lines if ignored)), progress)
    verb = "Ignore" if ignored else "Stop ignoring"
    return Change(f"{verb} {counted(len(lines), 'repeated line')}", change.state)
