"""The BACA paper's comparisons on any corpus: methods, and ways of choosing words, on the same folds."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from baca_gui.corpus.examples import Examples
from baca_gui.corpus.index import TextIndex
from baca_gui.corpus.near_duplicates import groups, independent_share
from baca_gui.corpus.splits import sample
from baca_gui.evaluation.baselines import BASELINES, Classifier, Mask
from baca_gui.evaluation.cross_validation import FOLDS, fold_rows
from baca_gui.evaluation.metrics import Scores, interval
from baca_gui.evaluation.packed_predictions import PackedPredictions
from baca_gui.evaluation.selection import baca_scores, selections
from baca_gui.learning import paper, training
from baca_gui.learning.method import TrainingInput
from baca_gui.progress import SILENT, Progress
from baca_gui.rules.edits import Edits
from baca_gui.rules.rule_set import INACTIVE
from baca_gui.settings import METHODS, Settings
from baca_gui.wording import counted

# All set by judgement.
# Nearest neighbours take time by the square of the documents, so a larger corpus is sampled.
MAX_DOCUMENTS = 20_000
# Texts count as short with fewer repeated words than this in a document, on average.
_MIN_REPEATED_WORDS = 3
PUBLISHED = METHODS["paper"].title
JUDGES = (*BASELINES, PUBLISHED)


@dataclass(frozen=True)
class FoldPlan:
    """How a comparison divides the documents."""

    folds: int = FOLDS
    as_published: bool = False
    """Train on one fold and test on the rest, and give the baselines only BACA's class words."""

    def __str__(self) -> str:
        train, tested = (1, self.folds - 1) if self.as_published else (self.folds - 1, 1)
        return f"{self.folds} folds, training on {train} and testing on {tested}"


class _Answer(NamedTuple):
    name: str
    chosen: Mask
    size: int
    unit: str


@dataclass(frozen=True, eq=False)
class MethodResult:
    """One approach's answers in all folds. As published, each document is judged more than once."""

    name: str
    size: int
    """On average over the folds."""
    unit: str
    """What `size` counts: "rule" or "word"."""
    packed: PackedPredictions
    scores: Scores

    @cached_property
    def accuracy_interval(self) -> tuple[float, float]:
        documents = len(np.unique(self.packed.rows)) * self.scores.independent_share
        low, high = interval(self.scores.accuracy * documents, documents)
        return float(low), float(high)


class Comparison(NamedTuple):
    entries: list[MethodResult]
    description: str
    """How it was measured, in sentences."""

    @property
    def finding(self) -> str:
        """A sentence that sets the first approach against the best baseline."""
        first = self.entries[0]
        rival = max(
            (each for each in self.entries[1:] if each.unit == "word"), key=lambda each: each.scores.right
        )
        lead = first.scores.accuracy - rival.scores.accuracy
        documents = len(np.unique(first.packed.rows)) * first.scores.independent_share
        error = np.sqrt((first.packed.right != rival.packed.right).mean() / documents)
        doubt = " A gap this small can be chance." if abs(lead) <= 2 * error else ""
        return (
            f"{first.name}: {first.scores.accuracy:.1%} right, {abs(100 * lead):.1f} points "
            f"{'below' if lead < 0 else 'above'} {rival.name}.{doubt}"
        )


def compare_methods(
    examples: Examples, settings: Settings, edits: Edits, protocol: FoldPlan, progress: Progress = SILENT
) -> Comparison:
    """The project's own rules first, then BACA's other method, then the baselines. None may abstain."""
    settings, edits = settings.without_margins(), training.for_folds(edits, settings)
    published, remark = _published_settings(examples, settings, edits)
    rivals = {
        "weighted": (settings.with_method("weighted"), training.NO_EDITS),
        "paper": (published, training.NO_EDITS),
    }
    if not settings.mines_nothing:
        rivals.pop(settings.method, None)

    def answers(train: Examples, test: TextIndex) -> Iterator[_Answer]:
        for inputs in ((settings, edits), *rivals.values()):
            model = training.train(train, *inputs, progress.quiet()).model
            chosen = model.classify(test, progress.quiet()).chosen
            yield _Answer(
                inputs[0].chosen_method.title, chosen, int((~model.rules.has(INACTIVE)).sum()), "rule"
            )
        words = train.index.document_frequency > 0
        if protocol.as_published:
            words = baca_scores(train, published, _allowed(train, published, edits), progress.quiet()) > 0
        for name, classifier in BASELINES.items():
            yield _Answer(name, classifier(train, test, words, progress), int(words.sum()), "word")

    words = "BACA's class words" if protocol.as_published else "all words"
    remarks = f"The baselines use {words}.{remark}"
    return _run(examples, answers, len(rivals) + 1 + len(BASELINES), protocol, settings, remarks, progress)


def compare_selections(
    examples: Examples,
    settings: Settings,
    edits: Edits,
    protocol: FoldPlan,
    judge: str = JUDGES[0],
    max_words: int = 0,
    progress: Progress = SILENT,
) -> Comparison:
    """Scores each way of choosing words with the same classifier, one of `JUDGES`."""
    published, remark = _published_settings(examples, settings, edits)
    classifier = BASELINES.get(judge) or _paper_rules(published)

    def answers(train: Examples, test: TextIndex) -> Iterator[_Answer]:
        allowed = _allowed(train, published, edits)
        for name, words in selections(train, published, allowed, max_words, progress.quiet()).items():
            nothing = np.zeros((len(test), len(train.classes)), bool)
            chosen = classifier(train, test, words, progress) if words.any() else nothing
            yield _Answer(name, chosen, int(words.sum()), "word")

    return _run(examples, answers, 4, protocol, settings, f"Classifier: {judge}.{remark}", progress)


def _run(
    examples: Examples,
    answers: Callable[[Examples, TextIndex], Iterator[_Answer]],
    approaches: int,
    protocol: FoldPlan,
    settings: Settings,
    remarks: str,
    progress: Progress,
) -> Comparison:
    used, scope = np.arange(len(examples)), counted(len(examples), "document")
    if len(examples) > MAX_DOCUMENTS:
        used, scope = sample(examples, MAX_DOCUMENTS, settings.seed), f"{MAX_DOCUMENTS:,} of {scope}"
    tested, given = [], defaultdict(list)
    divided = fold_rows(examples.take(used), protocol.folds, settings.seed, inverted=protocol.as_published)
    for fold, sides in enumerate(divided):
        train, test = (used[rows] for rows in sides)
        tested.append(test)
        stage = f"Comparing, fold {fold + 1} of {protocol.folds}"
        progress.report(stage, fold / protocol.folds)
        for done, answer in enumerate(answers(examples.take(train), examples.index.take(test)), 1):
            given[answer.name].append(answer)
            progress.report(stage, (fold + done / approaches) / protocol.folds)
    rows = np.concatenate(tested)
    truth, entries = examples.truth[rows], []
    share = independent_share(groups(examples.index)[np.unique(rows)])
    for name, folds in given.items():
        chosen = np.concatenate([answer.chosen for answer in folds])
        size = round(np.mean([answer.size for answer in folds]))
        packed = PackedPredictions.of(rows, examples.classes, truth, chosen)
        scores = replace(Scores.of(examples.classes, truth, chosen), independent_share=share)
        entries.append(MethodResult(name, size, folds[0].unit, packed, scores))
    if not examples.scorable.all():
        remarks += f" Only the {len(np.unique(rows)):,} that were drawn at random are scored."
    return Comparison(entries, f"{scope} in {protocol}, seed {settings.seed}. {remarks}")


def _allowed(examples: Examples, settings: Settings, edits: Edits) -> Mask:
    """The index knows every document's words, so those that only the other folds have are left out."""
    return TrainingInput.of(examples, settings, edits).allowed & (examples.index.document_frequency > 0)


def _published_settings(examples: Examples, settings: Settings, edits: Edits) -> tuple[Settings, str]:
    """The published method needs repeated words. On short texts it would lose for that reason alone."""
    published = settings.with_method("paper").changed(positive="").without_margins()
    if settings.uses("word_repetition"):
        return published, ""
    index = examples.index
    repeated = index.term_ids[index.counts >= settings.word_repetition]
    if _allowed(examples, settings, edits)[repeated].sum() >= _MIN_REPEATED_WORDS * len(examples):
        return published, ""
    remark = " The texts are short, so BACA counts a word that occurs once."
    return published.changed(word_repetition=1), remark


def _paper_rules(settings: Settings) -> Classifier:
    def classify(examples: Examples, index: TextIndex, words: Mask, progress: Progress) -> Mask:
        # The words are chosen already, so BACA's own stop words are not taken from them.
        inputs = replace(TrainingInput.of(examples, settings.changed(stop_word_share=1.0)), allowed=words)
        model = paper.fit(paper.mine(inputs, progress.quiet()), inputs, progress.quiet()).model
        return model.classify(index, progress.quiet()).chosen

    return classify
