"""Scoring a finished model on documents that it has never seen."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.column_table import ColumnTable, check_columns
from baca_gui.corpus.corpus import Corpus
from baca_gui.corpus.examples import Examples, truth_table
from baca_gui.corpus.index import TextIndex
from baca_gui.corpus.near_duplicates import near_duplicates
from baca_gui.errors import BacaError
from baca_gui.evaluation.metrics import kappa
from baca_gui.evaluation.results import Evaluation, Source
from baca_gui.progress import SILENT, Progress
from baca_gui.project.storage import load_dataset
from baca_gui.rules.model import Model
from baca_gui.rules.votes import DecisionKind
from baca_gui.wording import counted, listed


def scorable(corpus: Corpus, classes: tuple[str, ...], positive: str) -> tuple[Corpus, NDArray[np.intp]]:
    """The corpus with its labels spelled as the classes are, and the rows that have one."""
    rows = np.flatnonzero([bool(labels) for labels in corpus.labels])
    way_out = "name the column that holds the labels (--label-column)."
    if not len(rows):
        raise BacaError(f"No document of {corpus.name} has a label to score against: {way_out}")
    corpus = corpus.respelled(classes)
    if not positive and set(corpus.classes).isdisjoint(classes):
        raise BacaError(
            f"The labels of {corpus.name} ({listed(corpus.classes, 3)}) are none of the model's classes "
            f"({listed(classes, 3)}): {way_out}"
        )
    return corpus, rows


def score_corpus(
    model: Model, positive: str, corpus: Corpus, progress: Progress = SILENT
) -> tuple[Evaluation, list[str]]:
    """The figures of the labelled documents, and what the user should know about them."""
    corpus, rows = scorable(corpus, model.classes, positive)
    labels = [corpus.labels[row] for row in rows]
    unknown = () if positive else tuple(name for name in corpus.classes if name not in model.classes)
    check_columns(model.rules.columns, corpus.cells, corpus.name)
    columns = ColumnTable(corpus.cells, len(corpus)).take(rows)
    index = TextIndex.build([corpus.texts[row] for row in rows], model.analyzer, progress, columns)
    if positive:
        examples = Examples.of(index, labels, positive)
    else:
        classes = model.classes + unknown
        several = model.multi_label or any(len(each) > 1 for each in labels)
        examples = Examples(index, classes, truth_table(labels, classes), several)
    predictions = model.classify(index, progress)
    more = (0, 0), (0, len(unknown))
    predictions = replace(
        predictions, points=np.pad(predictions.points, more), chosen=np.pad(predictions.chosen, more)
    )

    notices = []
    if left_out := len(corpus) - len(rows):
        notices.append(f"Left out {counted(left_out, 'document')} with no label to score against.")
    if unknown:
        wrong = counted(int(examples.truth[:, len(model.classes) :].any(axis=1).sum()), "document")
        notices.append(f"The model has no class {listed(unknown)}: counted {wrong} as wrong.")
    if positive and positive not in corpus.classes:
        notices.append(f'No document is labelled "{positive}", the class that the model finds.')
    return Evaluation(Source.TEST, rows, examples, predictions), notices


def summary(evaluation: Evaluation) -> dict[str, Any]:
    """Every score, as plain data."""
    scores = evaluation.scores
    averages = {
        f"{kind}_{name}": value
        for kind, average in (("micro", scores.micro), ("macro", scores.macro))
        for name, value in average._asdict().items()
    }
    columns = {
        "precision": scores.precision.tolist(),
        "recall": scores.recall.tolist(),
        "f1": scores.f1.tolist(),
        "documents": scores.actual.tolist(),
        "predicted": scores.predicted.tolist(),
    }
    return {
        "documents": scores.documents,
        "accuracy": scores.accuracy,
        "accuracy_interval": list(scores.accuracy_interval),
        **averages,
        "kappa": kappa(evaluation.examples.truth, evaluation.predictions.chosen),
        "no_label_share": scores.no_label_share,
        "too_close_to_call": int((evaluation.predictions.basis == DecisionKind.UNSURE).sum()),
        "decided_share": 1 - scores.no_label_share,
        "decided_accuracy": scores.decided_accuracy,
        "per_class": {
            scores.classes[label]: {name: values[label] for name, values in columns.items()}
            for label in np.flatnonzero(scores.seen).tolist()
        },
    }


def overlap_notices(
    path: Path, corpus: Corpus, evaluation: Evaluation, progress: Progress = SILENT
) -> list[str]:
    """Says how many of the scored documents the saved model learnt from. A model alone cannot tell."""
    dataset = load_dataset(path, progress)
    if dataset is None:
        return []
    train = [dataset.corpus.texts[row] for row in dataset.training_rows]
    new = ~near_duplicates(corpus.texts, train, dataset.index.analyzer, progress)[evaluation.rows]
    if new.all():
        return []
    others = f" On the others, accuracy is {evaluation.right[new].mean():.1%}." if new.any() else ""
    seen = f"{int((~new).sum()):,} of the {counted(len(new), 'document')} of {corpus.name}"
    return [f"The model has learnt from {seen}, or from near-duplicates, which flatters its scores.{others}"]
