"""`baca train`"""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

from baca_gui.cli.encoder import install_encoder
from baca_gui.cli.import_rules import with_imported, with_lists
from baca_gui.cli.names import names_notice, without_names
from baca_gui.cli.terminal import notify, progress_bar, read_options
from baca_gui.corpus.corpus import Corpus
from baca_gui.corpus.reading import read_corpus
from baca_gui.errors import BacaError
from baca_gui.evaluation.target_precision import out_of_reach, with_targets
from baca_gui.files import same_file
from baca_gui.learning.training import known_class, with_support
from baca_gui.progress import Progress
from baca_gui.project import jobs, storage
from baca_gui.project.measuring.ignoring import ignored_sentence, quote_effect
from baca_gui.project.measuring.score_lines import margin_facts
from baca_gui.project.rule_check.identifier_removal import identifiers_in
from baca_gui.project.screening.pool import with_pool
from baca_gui.project.state import State
from baca_gui.project.unlabelled import learnt_from
from baca_gui.settings import SETTINGS, Settings, SupportRange
from baca_gui.wording import counted

_NO_RULES = "There are no rules of your own: give a file of them with --import-rules."


def run(options: Namespace) -> None:
    # Checked first, so that a mistyped flag does not wait for a large file to be read.
    Settings(
        **_chosen(options),
        class_precision=tuple((name or "", each) for name, each in _targets(options).items()),
    )
    # Taken before anything is read or checked, so that whatever is saved there later is noticed.
    before = storage.stamp_of(options.output)
    _check_output(options)
    with progress_bar() as progress:
        install_encoder(options, progress)
        is_work = _is_project(options.corpus) and storage.holds_work(options.corpus)
        reproducible = not (is_work or options.import_rules or options.import_lists)
        state, imported = _project(options, progress)
        state = jobs.finish(state, progress, frugal=True).state
        state, names = without_names(state, progress) if options.remove_names else (state, [])
        state = replace(state, mined=None)
        _save(state, options, before, reproducible, progress)
        ignoring = _ignoring(state, options, progress)
        if options.model_only:
            names += names_notice(identifiers_in(state, progress), options.output)
    notify([*state.corpus.report.sentences()[1:], *_idle_flags(options, state.settings), *state.notices])
    notify([*ignoring, *names, *out_of_reach(state.settings, state.model)])
    rules, classes = counted(len(state.model.rules), "rule"), counted(len(state.classes), "class", "classes")
    for line in imported:
        print(line)
    if state.settings.mines_nothing:
        print(f"Wrote {options.output}, with just your {rules} for {classes}.")
    else:
        print(f"Learnt {rules} for {classes} from {learnt_from(state)}, and wrote {options.output}.")
    for line in margin_facts(state.settings, state.model) if state.settings.has_target else ():
        print(line)


def _ignoring(state: State, options: Namespace, progress: Progress) -> list[str]:
    sentences = [ignored_sentence(state.dataset.index, flags=True)]
    undecided = options.strip_quotes is None and not state.settings.strip_quotes
    if undecided and (effect := quote_effect(state, progress)):
        sentences.append(f"{effect.sentence} --strip-quotes ignores them.")
    return list(filter(None, sentences))


def _save(
    state: State, options: Namespace, before: storage.Stamp, reproducible: bool, progress: Progress
) -> None:
    output = options.output
    replaces_model = not options.force and storage.is_model_file(output)
    if replaces_model and (lost := storage.edited_rules_lost(output, state.model.rules)):
        raise BacaError(
            f"{output} holds {counted(lost, 'written or edited rule')} that would be lost: "
            "choose another name, or add --force."
        )
    if same_file(output, options.corpus) and not options.model_only:
        before = replace(before, corpus=state.corpus)
    try:
        if options.model_only:
            storage.save_model(state, output, progress, None if options.force else before)
        else:
            storage.save_project(state, output, progress, before, options.force, reproducible)
    except storage.FileChanged:
        raise BacaError(
            f"{output} was saved by a window or another program during training, and is left as it is: "
            "train again, or choose another name."
        ) from None


def _chosen(options: Namespace) -> dict[str, Any]:
    return {name: value for name in SETTINGS if (value := getattr(options, name)) is not None}


def _idle_flags(options: Namespace, settings: Settings) -> list[str]:
    names = [name for name in _chosen(options) if not settings.uses(name)]
    names += ["support"] if options.support and settings.chosen_method.support == "none" else []
    whose = "a model of only your rules" if settings.mines_nothing else f"the {settings.method} method"
    others = dict.fromkeys(settings.chosen_method.settings, " with these settings")
    return [f"--{name.replace('_', '-')} has no effect on {whose}{others.get(name, '')}." for name in names]


def _is_project(path: Path) -> bool:
    return path.suffix.lower() == ".baca"


def _check_output(options: Namespace) -> None:
    output: Path = options.output
    if not _is_project(output):
        raise BacaError(f"The output is a project: end its name in .baca, not {output.name}.")
    if not output.resolve().parent.is_dir():
        raise BacaError(f"There is no folder {output.parent}: make it, or choose another.")
    if options.force:
        return
    if same_file(output, options.corpus):
        if options.model_only:
            raise BacaError(f"{output} would lose its documents: choose another name, or add --force.")
    elif storage.holds_work(output):
        raise BacaError(f"{output} may hold edits that would be lost: choose another name, or add --force.")


def _project(options: Namespace, progress: Progress) -> tuple[State, list[str]]:
    """The trained project, and the lines that say what importing rules did."""
    if not _is_project(options.corpus):
        corpus = read_corpus(options.corpus, read_options(options), progress)
        if options.pool:
            pool = read_corpus(options.pool, replace(read_options(options), label_column=""), progress)
            method = Settings(**_chosen(options)).chosen_method
            if len(corpus.classes) > 1 and not options.positive and method.takes_guesses:
                corpus = corpus.extended(replace(pool, labels=[()] * len(pool)))
            else:
                corpus, options.positive = with_pool(corpus, pool, options.positive)
        state = with_lists(
            jobs.start(corpus, _settings(Settings(), options, corpus), progress), options, progress
        )
        if not (options.import_rules or options.only_my_rules):
            return state, []
        if not options.import_rules:
            raise BacaError(_NO_RULES)
        # A table that `baca rules` wrote for this corpus lists the finished model's rules.
        state, imported = with_imported(_to_import_into(state, progress), options, True, progress)
        return _trained(state, state.settings, options, progress), imported
    if options.pool:
        raise BacaError(
            "A pool is added to a project in the window: with --pool, give the file of positives."
        )
    state = with_lists(storage.load_project(options.corpus, progress), options, progress)
    settings = _settings(state.settings, options, state.corpus)
    imported = []
    if options.import_rules:
        # Before training, so that the table meets the rules that it was exported from.
        state = state if state.working else _to_import_into(state, progress)
        state, imported = with_imported(state, options, False, progress)
    return _trained(state, settings, options, progress), imported


def _to_import_into(state: State, progress: Progress) -> State:
    trainable = len(state.corpus.classes) > 1 or state.dataset.positive
    return jobs.finish(state, progress).state if trainable else state


def _trained(state: State, settings: Settings, options: Namespace, progress: Progress) -> State:
    if settings.only_my_rules and not len(state.edits.shown):
        raise BacaError(_NO_RULES)
    if options.import_rules and not state.corpus.classes:
        return jobs.change_settings(state, settings.changed(untrained=True), progress).state
    return jobs.train(state, settings, progress).state


def _settings(base: Settings, options: Namespace, corpus: Corpus) -> Settings:
    chosen = _chosen(options)
    if options.positive:
        chosen["positive"] = known_class(options.positive, corpus.classes)
    parts = [text.rpartition("=") for text in options.support]
    choices = [(label if equals else None, SupportRange.parse(support)) for label, equals, support in parts]
    settings = with_support(base.changed(**chosen), choices, corpus.classes)
    return with_targets(settings, _targets(options), corpus.classes)


def _targets(options: Namespace) -> dict[str | None, float]:
    targets: dict[str | None, float] = {}
    for label, equals, share in (text.strip().rpartition("=") for text in options.targets):
        try:
            value = float(share.removesuffix("%"))
        except ValueError:
            raise BacaError(f'A target precision is a share such as 0.95 or 95%, not "{share}".') from None
        targets[label if equals else None] = round(value / 100, 6) if share.endswith("%") else value
    return targets
