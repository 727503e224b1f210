"""A project's profile, which later batches are compared with, and making a class of a new topic.

The profile is worked out only when it is needed, so training, edits and saving a project never wait for it.
"""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from baca_gui.corpus.fingerprints import scrambled
from baca_gui.corpus.index import TextIndex
from baca_gui.corpus.labels import Labels, spelling_key
from baca_gui.corpus.near_duplicates import groups
from baca_gui.corpus.origins import Origin
from baca_gui.corpus.splits import Part
from baca_gui.errors import BacaError
from baca_gui.evaluation.drift.rates import fire_counts
from baca_gui.evaluation.drift.words import MAX_PRIVATE_USES, WordUses, places_by_term, presence
from baca_gui.model_file.profile import Profile
from baca_gui.progress import SILENT, Progress
from baca_gui.project.editing.corrections import learn_from_corrections
from baca_gui.project.editing.rule_commands import class_named
from baca_gui.project.rule_check.identifiers import find_identifiers, max_name_documents
from baca_gui.project.state import NOT_MINED, Change, State
from baca_gui.rules.model import Model
from baca_gui.serving.classified import Classified
from baca_gui.wording import counted, listed

# All set by judgement.
MAX_DOCUMENTS, MAX_WORDS_READ = 20_000, 10_000_000
# A listed word is in this share of the documents, kept within these bounds.
MIN_WORD_SHARE, MIN_WORD_DOCUMENTS = 0.002, (5, 10)


def profile_of(state: State, progress: Progress = SILENT, model: Model | None = None) -> Profile:
    """Of the documents outside the test set that the model knows. The state has no work due."""
    progress.report("Describing the training documents")
    model, progress = model or state.model, progress.quiet()
    known = _known_to_model(state, progress)
    rows = _described_rows(state, known)
    index = state.dataset.index.take(rows)
    uses, frequency = WordUses.of(index), index.document_frequency
    least = round(np.clip(MIN_WORD_SHARE * len(index), *MIN_WORD_DOCUMENTS))
    if not uses.capitalised:
        # Only rarity is left to tell a name by.
        least = int(max_name_documents(len(index))) + 1
    common = np.flatnonzero(uses.readable & (uses.private <= MAX_PRIVATE_USES) & (frequency >= least))
    # In the order of their spellings, since that of term ids follows the documents.
    spelt = sorted(zip(index.vocabulary.spellings(common), common.tolist(), strict=True))
    terms = [term for _, term in spelt]

    leading, size = model.classify(index, progress, reasons=False).points.argmax(axis=1), len(index)
    members = csr_matrix((np.ones(size, np.float32), (leading, np.arange(size))), (len(model.classes), size))
    by_class = (members @ presence(index)[:, terms]).toarray().astype(np.int32)
    fires = fire_counts(model, index, progress)
    added = fire_counts(model, index.take(_added(state, rows)), progress)
    profile = Profile(
        np.bincount(leading, minlength=len(model.classes)).astype(np.int32),
        tuple(word for word, _ in spelt),
        frequency[terms],
        np.where(by_class >= MIN_WORD_DOCUMENTS[0], by_class, 0),
        least,
        np.empty(0, np.int32),
        uses.capitalised,
        fires,
        np.flatnonzero(2 * added > fires),
        *_withheld(state, known, index, progress),
    )
    banned = set().union(*state.edits.banned_terms(index.analyzer).values())
    return profile.without({word for word, term in spelt if index.terms[term] in banned})


def shareable_profile(state: State, progress: Progress = SILENT) -> Profile:
    """Without any word that the review of names would list: nothing is gained by asking about these."""
    profile = profile_of(state, progress)
    places = places_by_term(profile.words, state.analyzer)
    words = {term: profile.words[own[0]] for term, own in places.items()}
    found = find_identifiers(state.model, state.dataset.index, state.corpus.texts, progress, words)
    return profile.without({each.spelling for each in found})


def _known_to_model(state: State, progress: Progress) -> NDArray[np.bool_]:
    """A topic stays new to a version from before its documents, and to a model that awaits training on it."""
    # Here, because versions are stored by the package that exports the profile.
    from baca_gui.project.versions.naming import labelling_when_named
    from baca_gui.project.versions.snapshot import checksums

    known = np.ones(len(state.corpus), bool)
    if then := labelling_when_named(state, progress):
        known = then.rows_of(checksums(state.corpus.texts)) >= 0
    if NOT_MINED in state.notices and not state.dataset.positive:
        examples, ruled = state.dataset.examples, np.isin(state.classes, state.model.rules.used_classes)
        known &= examples.truth[:, ruled].any(axis=1) | ~examples.labelled
    return known if known[state.dataset.split.parts != Part.TEST].any() else np.ones_like(known)


def _described_rows(state: State, known: NDArray[np.bool_]) -> NDArray[np.intp]:
    """One of each group of near-duplicates; of a large corpus, a random sample of those."""
    index, rows = state.dataset.index, np.flatnonzero(known & (state.dataset.split.parts != Part.TEST))
    keys, first = np.unique(groups(index)[rows], return_index=True)
    rows = rows[first[np.argsort(scrambled(keys))[:MAX_DOCUMENTS]]]
    words = np.cumsum(np.diff(index.token_starts)[rows])
    return np.sort(rows[: 1 + np.searchsorted(words, MAX_WORDS_READ)])


def _added(state: State, rows: NDArray[np.intp]) -> NDArray[np.bool_]:
    """Which of these came from a batch, without the rest of it."""
    origins = state.dataset.origins[rows]
    # In a corpus that came unlabelled, a bulk label was given to a document that was already there.
    came_labelled = (state.dataset.examples.labelled[rows] & (origins == Origin.FILE)).mean() > 0.5
    return np.isin(origins, [Origin.CLASSIFIED, Origin.BULK] if came_labelled else [Origin.CLASSIFIED])


def _withheld(
    state: State, known: NDArray[np.bool_], index: TextIndex, progress: Progress
) -> tuple[int, int]:
    """How many got no label, of how many documents that no rule was mined from."""
    if state.evaluation.fair:
        labels = state.evaluation.predictions.label[known[state.evaluation.rows]]
    elif state.settings.mines_nothing:
        labels = state.model.classify(index, progress, reasons=False).label
    else:
        return 0, 0
    return int((labels < 0).sum()), len(labels)


def make_class(
    state: State,
    classified: Classified,
    rows: NDArray[np.intp],
    name: str,
    corrections: Mapping[int, Labels],
    progress: Progress = SILENT,
) -> Change:
    """Adds a topic's documents under this name, which may be a known class's, and trains.

    A label that a person gave, on the Classify page or in the project, stands: that document is left out.
    """
    if state.dataset.positive:
        raise BacaError("This project searches for one class, so it cannot take another.")
    if not spelling_key(name):
        raise BacaError("A class needs a name: type one.")
    own, texts, corpus = (class_named(state, name),), classified.texts, state.corpus
    decided = {texts[row] for row, labels in corrections.items() if labels != own}
    decided.update(text for text, labels in zip(corpus.texts, corpus.labels, strict=True) if labels)
    labels = {row: own for row in rows.tolist() if texts[row] not in decided}
    if not labels:
        raise BacaError("Every document of this topic has a label already, so there is nothing to add.")
    after = learn_from_corrections(state, classified, labels, progress, Origin.BULK).state
    added = counted(len({texts[row] for row in labels}), "document")
    label = f"Add {added} to {listed(own)}" if own[0] in state.classes else f"Make {listed(own)} of {added}"
    return Change(label, after)
