"""Saving and reopening a whole project."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from baca_gui.corpus.column_table import ColumnTable
from baca_gui.corpus.corpus import Corpus
from baca_gui.corpus.index import TextIndex
from baca_gui.corpus.near_duplicates import groups
from baca_gui.corpus.source import DocumentSource
from baca_gui.corpus.splits import Part, Split, SplitPlan
from baca_gui.errors import BacaError
from baca_gui.evaluation.results import Source
from baca_gui.learning import training
from baca_gui.model_file.archive import (
    VERSION,
    FilePath,
    Reader,
    Writer,
    checked,
    reading,
    require,
    strings,
    writing,
)
from baca_gui.model_file.loading import warn
from baca_gui.model_file.models import read_model, read_rule_set, write_model, write_rule_set
from baca_gui.model_file.summary import Summary, by_field_name
from baca_gui.progress import SILENT, Progress
from baca_gui.project.dataset import Dataset
from baca_gui.project.guidance import Guidance, decisions
from baca_gui.project.jobs import refit, refit_for_trial
from baca_gui.project.merging.decisions import WORD_LISTS
from baca_gui.project.screening_log import ScreeningLog, Target
from baca_gui.project.state import Due, State
from baca_gui.project.storage import stored_corpus
from baca_gui.project.storage.stored_edits import read_edits, restemmed, write_edits
from baca_gui.project.storage.stored_provenance import StoredProvenance, write_provenance
from baca_gui.project.themes.codebook import Codebook
from baca_gui.project.versions.version import read_versions, write_versions
from baca_gui.text.analyzer import Analyzer


class FileChanged(BacaError):
    """Saving would overwrite what another window or program has put in the file."""


@dataclass(frozen=True)
class Stamp:
    """What a file held when it was last opened or saved."""

    path: Path
    digest: str
    corpus: Corpus | None = field(default=None, compare=False, repr=False)
    notices: tuple[str, ...] = field(default=(), compare=False)
    """What the user should know about how it was opened."""


def save_project(
    state: State,
    path: FilePath,
    progress: Progress = SILENT,
    stamp: Stamp | None = None,
    overwrite: bool = False,
    reproducible: bool = False,
    private: bool = False,
) -> Stamp:
    """Give the `stamp` of the last open or save, and keep the new one.

    With it, documents are copied from that file without being packed again. If that file is `path` and has
    changed since, `FileChanged` is raised, unless the user has chosen to `overwrite` it.
    `reproducible` says that only `baca train` has worked on it, so that training again loses nothing.
    `private` says that nobody else will get this file, so that no merge need know of it.
    """
    progress.report("Saving the project")
    target = Path(path).resolve()
    access = state.corpus.access
    # Whoever the owner has let into the project stays in, until more private documents are added.
    same_readers = bool(
        stamp and stamp.path == target and target.exists() and stamp.corpus and stamp.corpus.access == access
    )
    with writing(
        path,
        "project",
        progress,
        lambda: refuse_if_changed(target, None if overwrite else stamp),
        access,
        same_readers,
    ) as writer:
        _write_state(writer, state, reproducible)
        write_provenance(writer, state, private)
        _write_contents(writer, state.corpus, stamp, progress)
    return Stamp(target, writer.digest, state.corpus)


def load_project(path: FilePath, progress: Progress = SILENT) -> State:
    state, stamp = open_project(path, progress)
    warn(stamp.notices)
    return state


def open_project(path: FilePath, progress: Progress = SILENT) -> tuple[State, Stamp]:
    """The state may be pending: what is derived, and so not stored, is left due."""
    progress.report("Opening the project")
    with reading(path, progress) as reader:
        parts = _Stored(reader) if reader.kind == "project" else None
    if parts is None:
        raise BacaError(
            f"{path} is a model without its documents, so it cannot be edited: open the project that it "
            "came from, or classify with it through baca predict."
        )
    notices = reader.stems.notices(Path(path).name)
    state = parts.provenance.attached_to(parts.state(progress))
    return state, Stamp(Path(path).resolve(), reader.digest, parts.corpus, notices)


def load_dataset(path: FilePath, progress: Progress = SILENT) -> Dataset | None:
    """Only a project's documents, which are not indexed until that is needed. None for a model alone."""
    with reading(path, progress) as reader:
        if reader.kind != "project":
            return None
        summary = Summary.read(reader)
        return _read_dataset(reader, summary, reader.json("project")).as_finished("final" in summary.models)


def holds_work(path: FilePath) -> bool:
    """Whether replacing this file could lose anything that training again would not bring back."""
    if not (Path(path).is_file() and Path(path).stat().st_size):
        return False
    with suppress(BacaError), reading(path, SILENT) as reader:
        if reader.kind == "model":
            return False
        if read_versions(reader):
            return True
        # In format 1, only `baca train` left a final model without a working one.
        if reader.json("project")["reproducible"] or list(Summary.read(reader).models) == ["final"]:
            edits = read_edits(reader)
            return any(
                [len(edits.rules), edits.lists, edits.bans, *(getattr(edits, name) for name in WORD_LISTS)]
            )
    return True


def refuse_if_changed(target: Path, stamp: Stamp | None) -> None:
    if stamp is None or stamp.path != target or not (target.exists() and target.stat().st_size):
        return
    with suppress(BacaError), reading(stamp.path, SILENT) as reader:
        if reader.digest == stamp.digest:
            return
    raise FileChanged(
        f"{stamp.path.name} was changed by another window or program after this one read it: "
        "save under another name to keep both."
    )


def _write_contents(writer: Writer, corpus: Corpus, stamp: Stamp | None, progress: Progress) -> None:
    if stamp and stamp.corpus is not None and stored_corpus.same_contents(stamp.corpus, corpus):
        for member in _packed_contents(stamp, progress):
            if member is None:
                return
            writer.packed(*member)
    stored_corpus.write_contents(writer, corpus)


def _packed_contents(stamp: Stamp, progress: Progress) -> Iterator[tuple[str, bytes, int] | None]:
    """The members that hold the documents, then None. It breaks off if the file is gone, old or damaged."""
    with suppress(BacaError), reading(stamp.path, progress) as reader:
        if reader.digest == stamp.digest and reader.version == VERSION:
            for name in reader.names_under(stored_corpus.CONTENTS):
                yield name, *reader.packed(name)
            yield None


def _write_state(writer: Writer, state: State, reproducible: bool) -> None:
    corpus, dataset, edits = state.corpus, state.dataset, state.edits
    # "final" has learnt from the held-back documents, and "working" has not.
    models = {"working": state.measured.working, "final": None}
    models["final" if state.twin else "working"] = state.working and state.calibrated
    folders = {role: role for role, model in models.items() if model is not None}
    for role, model in models.items():
        if model is not None:
            write_model(writer, role, model)
    Summary(state.settings, corpus.text_columns, corpus.label_column, folders).write(writer)
    aside = {"working": state.measured.below_support, "final": state.below_support if state.twin else None}
    for role, rules in aside.items():
        if rules is not None:
            write_rule_set(writer, f"{role}/below_support", rules)
    about = {
        "name": corpus.name,
        "analyzer": state.analyzer.to_json(),
        "split": asdict(dataset.split.plan),
        "rule_classes": dataset.rule_classes,
        "class_order": state.class_order,
        "notices": state.notices,
        "due": state.due.name.lower(),
        "twin_due": state.measured.due.name.lower(),
        "reproducible": reproducible,
        "codebook": state.codebook.to_json(),
        "below_support": [role for role, rules in aside.items() if rules is not None],
        "shown": sorted(source.name.lower() for source in state.guidance.shown),
        "relabelled": state.guidance.relabelled,
        "unsure": sorted(state.unsure),
        "proposed": sorted(state.proposed),
        "checked_labels": sorted(state.checked_labels),
        "screening": _stored_screening(state.screening),
    }
    writer.json("project", about)
    writer.array("guided", state.guidance.counts, np.int32)
    writer.array("split", dataset.split.parts, np.uint8)
    writer.array("labels/origins", dataset.origins, np.uint8)
    write_edits(writer, edits)
    write_versions(writer, state.versions)
    stored_corpus.write_labels(writer, corpus)


def _stored_screening(log: ScreeningLog) -> dict[str, Any]:
    stored = vars(log) | {"reasons": list(log.reasons.items())}
    if log.target == Target() and not log.earlier_targets:
        del stored["target"], stored["earlier_targets"]
    return stored


def _read_target(stored: Any) -> Target:
    require(len(checked(stored, list)) == len(Target._fields) and Target(*stored).valid)
    return Target(*stored)


def _read_screening(stored: dict[str, Any]) -> ScreeningLog:
    return ScreeningLog(
        checked(stored["positive"], str),
        checked(stored["words"], str),
        tuple(checked(row, int) for row in stored["order"]),
        checked(stored["since"], int),
        checked(stored["documents"], int),
        tuple(strings(stored["reason_names"])),
        {checked(row, int): checked(reason, str) for row, reason in stored["reasons"]},
        _read_target(stored["target"]) if "target" in stored else Target(),
        tuple((_read_target(each), checked(read, int)) for each, read in stored.get("earlier_targets", ())),
    )


def _read_dataset(reader: Reader, summary: Summary, about: dict[str, Any]) -> Dataset:
    """Its index is released, and so built on first use."""
    corpus = stored_corpus.read_corpus(reader, about["name"], summary)
    split = Split(by_field_name(SplitPlan, about["split"]), reader.array("split", np.uint8))
    require(len(split.parts) == len(corpus) and (split.parts <= max(Part)).all())
    index = replace(
        TextIndex.build([], Analyzer.from_json(about["analyzer"])),
        source=DocumentSource(corpus.texts, np.arange(len(corpus)), {}),
        columns=ColumnTable(corpus.cells, len(corpus)),
    )
    index.release()
    index.analyzer.memory.expect(len(corpus))
    rule_classes = tuple(strings(about["rule_classes"]))
    origins = stored_corpus.read_origins(reader, corpus, about)
    return Dataset(corpus, index, split, summary.settings.positive, rule_classes, origins)


class _Stored:
    """All that the file holds, read and checked before the slow work of indexing begins."""

    def __init__(self, reader: Reader) -> None:
        summary, about = Summary.read(reader), reader.json("project")
        self.settings, self.version = summary.settings, reader.version
        self.dataset = _read_dataset(reader, summary, about)
        self.corpus, self.analyzer = self.dataset.corpus, self.dataset.index.analyzer
        self.edits = restemmed(read_edits(reader), reader.stems, self.analyzer)
        self.versions = read_versions(reader)
        models = {name: read_model(reader, name, self.analyzer) for name in set(summary.models.values())}
        self.models = {role: models[folder] for role, folder in summary.models.items()}
        self.aside = {
            role: reader.stems.rules(read_rule_set(reader, f"{role}/below_support"), self.analyzer)
            for role in strings(about["below_support"])
        }
        self.codebook = Codebook.from_json(about["codebook"])
        self.provenance = StoredProvenance(reader, len(self.corpus))
        self.class_order = tuple(strings(about["class_order"]))
        self.notices = tuple(strings(about["notices"]))
        self.due, self.twin_due = (Due[about[name].upper()] for name in ("due", "twin_due"))
        self.unsure, self.proposed, self.checked_labels = (
            frozenset(checked(row, int) for row in about[name])
            for name in ("unsure", "proposed", "checked_labels")
        )
        self.screening = _read_screening(about["screening"])
        shown = frozenset(Source[name.upper()] for name in strings(about["shown"]))
        counts = (
            reader.array("guided", np.int32) if reader.version > 1 else np.zeros(len(self.corpus), np.int32)
        )
        self.guidance = Guidance(counts, shown, checked(about["relabelled"], bool))
        require((counts >= 0).all())
        rows = self.unsure.union(
            self.proposed, self.checked_labels, self.screening.order, self.screening.reasons
        )
        require(all(0 <= row < len(self.corpus) for row in rows))

    def state(self, progress: Progress) -> State:
        index = TextIndex.build(self.corpus.texts, self.analyzer, progress, self.corpus.cells)
        # Found here, so that the window need not.
        groups(index)
        dataset = replace(self.dataset, index=index)
        if self.version == 1:
            # It kept no count, but the figure was in view for each edit that still stands.
            self.guidance.counts[dataset.checking_rows] = len(decisions(self.edits)) + len(self.edits.bans)
        marks: dict[str, Any] = {"guidance": self.guidance, "unsure": self.unsure, "proposed": self.proposed}
        marks |= {"checked_labels": self.checked_labels, "screening": self.screening}
        marks |= {"earlier_order": self.class_order, "versions": self.versions}
        state = State(dataset, self.settings, self.edits, notices=self.notices, due=self.due, **marks)
        state = replace(state, codebook=self.codebook, below_support=self.aside.get("working"))
        models = {role: model.with_classes(dataset.classes) for role, model in self.models.items()}
        working, final = models.get("working"), models.get("final")
        if final is not None and dataset.holds_back:
            edits = training.without_fitted_weights(self.edits, self.settings)
            twin = replace(state, edits=edits, working=working, due=self.twin_due)
            if working is None:
                twin = refit(replace(twin, due=Due.RULES), progress)
            # Format 1 stored a final model only while it was up to date.
            due = self.due if self.version > 1 else Due.NOTHING
            state = replace(state, below_support=self.aside.get("final"))
            return replace(state, dataset=dataset.as_finished(True), working=final, twin=twin, due=due)
        state = replace(state, working=final or working)
        if state.working is None or dataset.holds_back or dataset.has_pool or self.due:
            return state
        # Its cross-validation is not stored. Left due, it would choose the margins of a target again.
        if self.settings.has_target:
            return refit_for_trial(state, state.model.margins, progress)
        return replace(state, due=Due.FIGURES)
