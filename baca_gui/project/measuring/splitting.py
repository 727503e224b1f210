"""Changing a project's split, and its test set, which nothing learns from."""

from dataclasses import replace

import numpy as np

from baca_gui.corpus.column_table import check_columns
from baca_gui.corpus.corpus import Corpus
from baca_gui.corpus.examples import Examples
from baca_gui.corpus.index import TextIndex
from baca_gui.corpus.near_duplicates import near_duplicates
from baca_gui.corpus.splits import SplitPlan
from baca_gui.errors import BacaError
from baca_gui.evaluation.results import Evaluation, Source
from baca_gui.progress import SILENT, Progress
from baca_gui.project import jobs
from baca_gui.project.measuring.scoring import scorable
from baca_gui.project.state import Change, Due, State
from baca_gui.wording import counted


def replan(state: State, plan: SplitPlan, progress: Progress = SILENT) -> Change:
    change = jobs.change_split(state, state.dataset.split.replanned(plan), progress)
    if plan.test_share and not len(change.state.dataset.test_rows):
        raise BacaError("That share of so few documents leaves the test set empty: raise it, or use a file.")
    return change


def add_test_file(state: State, plan: SplitPlan, test: Corpus, progress: Progress = SILENT) -> Change:
    """Its documents are read with the project's language and repeated lines, and have no say in either."""
    test, labelled = scorable(test, state.corpus.classes, state.settings.positive)
    known = near_duplicates(test.texts, state.corpus.texts, state.analyzer, progress)
    rows = labelled[~known[labelled]].tolist()
    if not rows:
        raise BacaError(f"The project has every document of {test.name} already: a test set needs new ones.")
    left_out = {
        "with no label": len(test) - len(labelled),
        "that the project has already": len(labelled) - len(rows),
    }
    remarks = [f"{counted(number, 'document')} {why}" for why, number in left_out.items() if number]
    notes = [f'Left out of "{test.name}": {", and ".join(remarks)}.'] if remarks else []
    check_columns(state.edits.rules.columns, test.cells, test.name)
    test = replace(test.take(rows), report=replace(test.report, notes=[*test.report.notes, *notes]))
    corpus = state.corpus.extended(test)
    index = TextIndex.build(corpus.texts, state.analyzer, progress, corpus.cells)
    split = state.dataset.split.with_test_file(replace(plan, test_share=0.0, test_file=test.name), len(test))
    split = split.covering(corpus, Examples.of(index, corpus.labels))
    dataset = replace(state.dataset, corpus=corpus, index=index, split=split, rule_classes=())
    moved = not np.array_equal(split.parts[: len(state.corpus)], state.dataset.split.parts)
    after = state.edited(Due.RULES if moved else Due.COUNTS, dataset=dataset)
    state = replace(after, notices=state.notices)
    label = f"Add a test set of {counted(len(test), 'document')}"
    return Change(
        f"{label}, leaving out {' and '.join(remarks)}" if remarks else label, jobs.refit(state, progress)
    )


def score_test_set(state: State, progress: Progress = SILENT) -> Evaluation:
    rows = state.dataset.test_rows
    if not len(rows):
        raise BacaError("There is no test set: set one aside under Change split.")
    model, examples = jobs.refit(state, progress).model, state.dataset.subset(rows)
    return Evaluation(Source.TEST, rows, examples, model.classify(examples.index, progress))


def describe_split(state: State) -> str:
    plan = state.dataset.split.plan
    how = f'by the dates in "{plan.date_column}"' if plan.date_column else f"at random, seed {plan.seed}"
    return f"Split {how}" + (f'; test set from "{plan.test_file}".' if plan.test_file else ".")
