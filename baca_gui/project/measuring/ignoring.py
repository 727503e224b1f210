"""Saying what a project ignores, and measuring what ignoring quoted replies would do."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.examples import Examples
from baca_gui.corpus.index import TextIndex
from baca_gui.errors import BacaError
from baca_gui.evaluation.metrics import rightly_labelled
from baca_gui.learning import training
from baca_gui.progress import SILENT, Progress
from baca_gui.project.dataset import MIN_TO_HOLD_BACK
from baca_gui.project.state import State
from baca_gui.text.batches import sample
from baca_gui.text.cleaning import without_quotes
from baca_gui.text.kinds import WordKind
from baca_gui.wording import counted

MIN_QUOTING_SHARE = 0.02  # By judgement: with fewer quoting documents, a trial is not offered.
_QUOTES_SAMPLE = 500
# So that the trial takes seconds, however large the corpus.
MAX_TRIAL_TRAINING, MAX_TRIAL_SCORED = 10_000, 5_000
# Long documents are fewer, so that they have no more words than as many of this length.
_USUAL_WORDS = 400

# By the setting that ignores them.
_KINDS = {
    "strip_private": ("private details", range(WordKind.EMAIL, WordKind.HEADER + 1)),
    "strip_html": ("HTML", [WordKind.MARKUP]),
    "strip_repeated": ("repeated lines", [WordKind.SHORT_BOILERPLATE, WordKind.BOILERPLATE]),
    "strip_quotes": ("quoted replies", [WordKind.QUOTE]),
}


def ignored_counts(index: TextIndex) -> dict[str, int]:
    """For each setting, the number of documents in which it ignores something."""
    bits = {name: sum(1 << kind for kind in kinds) for name, (_, kinds) in _KINDS.items()}
    return {name: int(np.count_nonzero(index.ignored & each)) for name, each in bits.items()}


def _flag_hint(name: str) -> str:
    return f" (--no-{name.replace('_', '-')} keeps {'it' if name == 'strip_html' else 'them'})"


def ignored_sentence(index: TextIndex, flags: bool = False) -> str:
    """Empty if nothing is ignored. With `flags`, each part names the flag that turns it off."""
    parts = [
        f"{_KINDS[name][0]} in {counted(count, 'document')}{_flag_hint(name) if flags else ''}"
        for name, count in ignored_counts(index).items()
        if count
    ]
    return f"Not learnt from: {', '.join(parts)}." if parts else ""


class QuoteEffect(NamedTuple):
    share: float
    """Of a sample of the documents, those that quote an earlier message."""
    accuracies: tuple[float, float] | None
    """Of a model that reads the quotes and of one that ignores them, if enough can be held back."""
    held_back: int

    @property
    def sentence(self) -> str:
        quoting = f"About {self.share:.0%} of the documents quote an earlier message."
        if self.accuracies is None:
            return quoting
        read, ignored = self.accuracies
        on = counted(self.held_back, "held-back document")
        return f"{quoting} On {on}, a new model scores {read:.1%} with the quotes and {ignored:.1%} without."


def quote_effect(state: State, progress: Progress = SILENT) -> QuoteEffect | None:
    """None if hardly any document quotes another. Both models are tried on the same split."""
    index = state.dataset.index
    scale = min(1, _USUAL_WORDS * len(index) / max(1, len(index.tokens)))
    texts = sample(state.corpus.texts, max(10, int(scale * _QUOTES_SAMPLE)))
    plain = list(map(state.analyzer.without_html, texts))
    share = sum(without_quotes(text) != text for text in plain) / max(1, len(texts))
    if share < MIN_QUOTING_SHARE:
        return None
    dataset = state.dataset.as_finished(False)
    if not dataset.holds_back or scale * MAX_TRIAL_TRAINING < MIN_TO_HOLD_BACK:
        return QuoteEffect(share, None, 0)
    edits = training.without_fitted_weights(state.edits, state.settings)

    random = np.random.default_rng(state.settings.seed)
    train, held = (
        np.sort(random.permutation(rows)[: int(scale * most)])
        for rows, most in (
            (dataset.training_rows, MAX_TRIAL_TRAINING),
            (dataset.held_back_rows, MAX_TRIAL_SCORED),
        )
    )

    def accuracy(ignored: bool) -> float:
        analyzer = replace(state.analyzer, strip_quotes=ignored)

        def part(rows: NDArray[np.intp]) -> Examples:
            index = TextIndex.build([state.corpus.texts[row] for row in rows.tolist()], analyzer, progress)
            return dataset.examples.take(rows, index)

        model, scored = training.train(part(train), state.settings, edits, progress).model, part(held)
        chosen = replace(model, min_margin=0).classify(scored.index, progress, reasons=False).chosen
        return float(rightly_labelled(scored.truth, chosen).mean())

    try:
        return QuoteEffect(share, (accuracy(False), accuracy(True)), len(held))
    except BacaError:  # Nothing can be learnt yet, which training will say.
        progress.check()
        return QuoteEffect(share, None, 0)
