"""The slow changes to a project. Each takes a snapshot and returns a new state, so it can run on a worker."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields, replace

from baca_gui.corpus.column_table import check_columns
from baca_gui.corpus.corpus import Corpus
from baca_gui.corpus.examples import Examples, opposite
from baca_gui.corpus.index import TextIndex
from baca_gui.corpus.splits import Split
from baca_gui.errors import BacaError
from baca_gui.evaluation import label_noise, unseen
from baca_gui.evaluation.calibration import corrected
from baca_gui.evaluation.cross_validation import cross_validate
from baca_gui.learning import training
from baca_gui.learning.unlabelled.use import learns_from_pool
from baca_gui.progress import SILENT, Progress
from baca_gui.project.dataset import Dataset
from baca_gui.project.editing.local_support import left_out_of_fit
from baca_gui.project.measuring.untouched import evidence
from baca_gui.project.state import NOT_VALIDATED, Change, Due, State
from baca_gui.rules.edits import Edits
from baca_gui.rules.model import Margins, Model
from baca_gui.settings import SETTINGS, Settings, Thresholds
from baca_gui.settings.text import TextSettings
from baca_gui.text.analyzer import VERSION, Analyzer
from baca_gui.wording import counted, listed

_SWITCH = {"True": "on", "False": "off", "": "none"}


def start(corpus: Corpus, settings: Settings | None = None, progress: Progress = SILENT) -> State:
    """A new project, not yet trained."""
    settings = settings or Settings()
    _check_positive(settings.positive, corpus)
    index = _indexed(corpus, settings, Edits(), progress)
    return State(_split(Dataset(corpus, index, Split(), settings.positive)), settings)


def train(state: State, settings: Settings, progress: Progress = SILENT) -> Change:
    """Mines afresh from the training documents, without the held-back ones."""
    if settings.only_my_rules and not len(state.edits.shown):
        raise BacaError("There are no rules of your own yet: write or import some, or choose another method.")
    settings = training.within_reach(state.dataset.training, settings.changed(untrained=False), state.edits)
    if state.dataset.finished:
        edits = training.without_fitted_weights(state.edits, state.settings)
        state = state.edited(Due.RULES, dataset=state.dataset.as_finished(False), edits=edits)
    state = replace(_with_settings(state, settings, progress), due=Due.RULES)
    return Change(f"Train: {settings.chosen_method.title}", refit(state, progress))


def change_settings(state: State, settings: Settings, progress: Progress = SILENT) -> Change:
    """Trains again if there is a model, so that the model always answers to the settings."""
    changed = [name for name in SETTINGS if getattr(settings, name) != getattr(state.settings, name)]
    label = "Change settings"
    if len(changed) == 1:
        value = settings.chosen_method.title if changed == ["method"] else getattr(settings, changed[0])
        label = f"{SETTINGS[changed[0]].label}: {_SWITCH.get(str(value), value)}"
    if state.settings.only_my_rules:
        settings = training.within_reach(state.dataset.training, settings, state.edits)
    return Change(label, refit(_with_settings(state, settings, progress), progress))


def add_documents(state: State, more: Corpus, progress: Progress = SILENT) -> Change:
    check_columns(state.edits.rules.columns, more.cells, more.name)
    state = _indexed_again(state, state.corpus.extended(more), state.settings, state.edits, progress)
    return Change(f"Add {counted(len(more), 'document')}", refit(state, progress))


def with_corpus(state: State, corpus: Corpus, settings: Settings, progress: Progress = SILENT) -> State:
    """`corpus` is the project's, with any documents appended. The refit is left due."""
    if corpus.texts is state.corpus.texts:
        dataset = _split(replace(state.dataset, corpus=corpus, positive=settings.positive))
        return state.edited(Due.RULES, dataset=dataset, settings=settings)
    return _indexed_again(state, corpus, settings, state.edits, progress)


def change_split(state: State, split: Split, progress: Progress = SILENT) -> Change:
    dataset = _split(replace(state.dataset, split=split))
    # Weights that were fitted on documents that are now held back must not flatter the figures.
    state = replace(state, edits=training.without_fitted_weights(state.edits, state.settings))
    return Change("Change the split", refit(state.edited(Due.RULES, dataset=dataset), progress))


def ignore_lines(state: State, lines: tuple[str, ...], progress: Progress = SILENT) -> Change:
    """`lines` are all those that are to count as no words from now on."""
    edits = replace(state.edits, ignored_lines=lines)
    state = _indexed_again(state, state.corpus, state.settings, edits, progress)
    return Change(f"Ignore {counted(len(lines), 'repeated line')}", refit(state, progress))


def map_classes(state: State, names: Mapping[str, str | None], progress: Progress = SILENT) -> Change:
    """Renames or merges classes, or drops those mapped to None. Edits and thresholds follow."""
    # So do those of the other side of a search for any of them.
    sides = {opposite(old): new and opposite(new) for old, new in names.items()}
    moves = {old: new for old, new in sides.items() if old not in state.corpus.classes} | dict(names)

    old, settings = state.settings, settings_following(state.settings, moves)
    corpus = state.corpus.with_classes_mapped(names)
    dataset = _split(replace(state.dataset, corpus=corpus, positive=settings.positive))
    edits = state.edits.with_classes_mapped(moves)
    classes = replace(dataset, rule_classes=()).with_rule_classes(edits.shown.used_classes).classes

    def mapped(project: State, own: Edits) -> State:
        if project.working is None or not classes:
            return replace(project, settings=settings)
        if aside := project.below_support:
            aside = replace(aside, classes=tuple(moves.get(name, name) or "" for name in aside.classes))
            project = replace(project, below_support=aside.with_classes(classes).distinct())
        model = project.model.with_classes_mapped(moves, classes)
        return replace(project, settings=settings, working=model.with_rules(own.applied_to(model.rules)))

    twin = state.twin and mapped(state.twin, training.without_fitted_weights(edits, settings))
    due = Due.COUNTS if bool(old.positive) == bool(settings.positive) else Due.RULES
    after = replace(mapped(state, edits), twin=twin).edited(due, dataset=dataset, edits=edits)
    log = state.screening
    after = replace(after, screening=replace(log, positive=names.get(log.positive, log.positive) or ""))
    after = replace(after, codebook=state.codebook.with_classes_mapped(moves))
    after = replace(after, provenance=state.provenance.with_classes_mapped(state, moves))
    only_renamed = len(after.classes) == len(state.classes)
    state = refit(replace(after, notices=state.notices) if only_renamed else after, progress)
    new_names = sorted({name for name in names.values() if name})
    label = f"Rename {listed(names)} to {listed(new_names)}" if new_names else f"Drop {listed(names)}"
    return Change(label, state)


def settings_following(old: Settings, moves: Mapping[str, str | None]) -> Settings:
    """After classes were renamed, merged or dropped."""

    def followed(thresholds: Thresholds) -> Thresholds:
        result = Thresholds(thresholds.default)
        # A class that others are merged into keeps its own threshold, so it goes last.
        for old, support in sorted(thresholds.by_class, key=lambda each: each[0] not in moves):
            if new := moves.get(old, old):
                result = result.with_class(new, support)
        return result

    def strictest(targets: tuple[tuple[str, float], ...]) -> dict[str, float]:
        """Of classes that are merged, the strictest target stands."""
        ordered = sorted(targets, key=lambda each: each[1])
        return {new: target for name, target in ordered if (new := moves.get(name, name))}

    recall, precision = strictest(old.class_recall), strictest(old.class_precision)
    return old.changed(
        positive=moves.get(old.positive, old.positive) or "",
        class_recall=tuple(sorted(recall.items())),
        class_precision=tuple(sorted(each for each in precision.items() if each[0] not in recall)),
        paper_support=followed(old.paper_support),
        weighted_support=followed(old.weighted_support),
    )


def refit(state: State, progress: Progress = SILENT) -> State:
    """Does what the edits left due, and chooses the margins of any target precision again."""
    if not state.pending:
        return state
    state, settings = _refitted(state, progress), state.settings
    margins = (
        evidence(state, progress).margins(settings) if settings.has_target else Margins(settings.min_margin)
    )
    notices = label_noise.without_notice(state.notices)
    if not state.dataset.checked_afresh:
        model = state.model.with_margins(margins)
        notices += label_noise.wrong_labels_notice(state.dataset.examples, settings, model, progress)
    return _measured(replace(state, notices=notices), margins, progress)


def refit_for_trial(state: State, margins: Margins, progress: Progress = SILENT) -> State:
    """For a change that is only tried: choosing margins again would take a cross-validation each time."""
    return _measured(_refitted(state, progress), margins, progress)


def _refitted(state: State, progress: Progress) -> State:
    settings, edits = state.settings, state.edits
    if state.twin is not None:
        state = replace(state, twin=_refitted(state.twin, progress))
    if state.due == Due.RULES:
        state = with_mined(state, progress)
        assert state.mined is not None
        result = training.fit(state.mined, settings, edits, progress)
        state = replace(state, working=result.model, notices=result.notices, saw_held_back=False)
        state = replace(state, below_support=left_out_of_fit(state, progress))
    elif state.due >= Due.WEIGHTS:
        state = _reweighed(state, progress)
    return state


def _measured(state: State, margins: Margins, progress: Progress) -> State:
    settings, edits, dataset = state.settings, state.edits, state.dataset
    twin = state.twin and _measured(state.twin, margins, progress)

    def learn(examples: Examples, inner: Progress) -> Model:
        return training.train(
            examples, settings, training.for_folds(edits, settings), inner
        ).model.with_margins(margins)

    validated = None
    if not (dataset.holds_back or dataset.has_pool or NOT_VALIDATED in state.notices):
        # A fold of a tiny corpus may be left with one class; the figures then say "training documents".
        with suppress(BacaError):
            validated = cross_validate(dataset.training, learn, seed=settings.seed, progress=progress)
    state = replace(
        state, working=state.model.with_margins(margins), twin=twin, validated=validated, due=Due.NOTHING
    )
    # Measured here, so that the window need not.
    _ = state.checked.right, state.evaluation.scores
    return state


def with_mined(state: State, progress: Progress = SILENT) -> State:
    """The state with mined candidates that suit its settings and edits."""
    examples = state.dataset.training
    if state.mined and state.mined.serves(examples, state.settings, state.edits):
        return state
    return replace(state, mined=training.mine(examples, state.settings, state.edits, progress))


def _reweighed(state: State, progress: Progress) -> State:
    """The state with its weights fitted again, and the same mined rules."""
    settings, edits, model = state.settings, state.edits, state.model
    if state.mined and state.mined.guesses_stand(settings, edits):
        examples = state.mined.inputs.examples
    else:
        examples, _ = training.to_learn_from(state.dataset.training, settings, edits, progress)
    if state.due == Due.COUNTS:
        model = training.recount(model, examples, settings, edits)
        if aside := state.below_support:
            aside = training.counted_on(aside.with_classes(examples.classes), examples, settings)
            state = replace(state, below_support=aside)
    if settings.chosen_method.weights == "frozen" and training.unweighed_mined(model.rules).any():
        state = with_mined(state, progress)
        assert state.mined is not None
        model = training.with_learnt_weights(model, state.mined, settings, edits)
    return replace(state, working=training.reweigh(model, examples, settings, progress))


def finish(state: State, progress: Progress = SILENT, frugal: bool = False) -> Change:
    """Trains on the held-back documents too. The model as it was becomes the twin.

    If `frugal`, what would only make the twin's next edit quicker is freed first."""
    state = refit(state if state.working else replace(state, due=Due.RULES), progress)
    dataset = state.dataset
    if dataset.holds_back and not (dataset.finished or state.settings.mines_nothing):
        if frugal:
            state = replace(state, mined=None)
            dataset.forget_training_part()
        twin = replace(state, edits=training.without_fitted_weights(state.edits, state.settings))
        finished = replace(state, dataset=dataset.as_finished(True), twin=twin, mined=None, due=Due.RULES)
        state = _with_steadier_confidence(refit(finished, progress), progress)
    return Change("Finish: learn from the held-back documents too", state)


def _with_steadier_confidence(state: State, progress: Progress) -> State:
    """A small held-back part may be easier or harder than the rest, which a cross-validation shows."""
    examples, model = state.dataset.training, state.model
    if len(state.evaluation.rows) >= unseen.ENOUGH_DOCUMENTS or learns_from_pool(examples, state.settings):
        return state
    validated = unseen.cross_validated_sample(model, examples, state.settings, state.edits, progress)
    if validated and (calibration := state.calibrated.calibration):
        state = replace(state, working=model.with_calibration(corrected(calibration, validated, model)))
    _ = state.evaluation.scores
    return state


def _indexed(
    corpus: Corpus, settings: Settings, edits: Edits, progress: Progress, version: int = VERSION
) -> TextIndex:
    analyzer = Analyzer.for_texts(corpus.texts, settings, edits.ignored_lines, progress, version)
    return TextIndex.build(corpus.texts, analyzer, progress, corpus.cells)


def _check_positive(positive: str, corpus: Corpus) -> None:
    if positive and positive not in corpus.classes:
        known = f"choose one of {listed(corpus.classes)}" if corpus.classes else "label some first"
        raise BacaError(f'No document is labelled "{positive}": {known}.')


def _split(dataset: Dataset) -> Dataset:
    """The dataset with every document placed in a part of the split."""
    corpus = dataset.corpus
    split = dataset.split.covering(corpus, Examples.of(dataset.index, corpus.labels))
    return replace(dataset, split=split)


def _indexed_again(
    state: State, corpus: Corpus, settings: Settings, edits: Edits, progress: Progress
) -> State:
    # An older project keeps its idea of a word, and so its rules their meaning, until a setting changes.
    version = state.analyzer.version if settings == state.settings else VERSION
    index = _indexed(corpus, settings, edits, progress, version)
    due = Due.COUNTS if settings == state.settings and not settings.positive else Due.RULES
    if (index.analyzer.language, index.analyzer.version) != (state.analyzer.language, state.analyzer.version):
        due, edits = Due.RULES, edits.parsed_again(index.analyzer)
    dataset = _split(replace(state.dataset, corpus=corpus, index=index, positive=settings.positive))
    return state.edited(due, dataset=dataset, settings=settings, edits=edits)


def _with_settings(state: State, settings: Settings, progress: Progress) -> State:
    if settings.positive != state.settings.positive:
        _check_positive(settings.positive, state.corpus)
    if any(
        getattr(settings, each.name) != getattr(state.settings, each.name) for each in fields(TextSettings)
    ):
        return _indexed_again(state, state.corpus, settings, state.edits, progress)
    dataset = state.dataset
    if settings.positive != dataset.positive:
        dataset = _split(replace(dataset, positive=settings.positive))
    mined = state.mined if settings == state.settings else None
    return state.edited(Due.RULES, dataset=dataset, settings=settings, mined=mined)
