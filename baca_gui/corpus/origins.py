"""Where each label came from. Only the labels of documents that were drawn at random may score a model."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.corpus import Corpus
from baca_gui.corpus.fingerprints import fingerprints, scrambled
from baca_gui.corpus.index import TextIndex

Origins = NDArray[np.uint8]
Mask = NDArray[np.bool_]

MIN_SAMPLE = 30  # By judgement: the smallest random sample that gives a figure.
# Leaving out this share of the documents moves a figure by half a point at most.
MAX_OVERWRITTEN_SHARE = 0.005
# The column and cell by which a table of `baca next` says that its documents are no random sample.
CHOSEN_BY, QUEUE_CELL = "chosen_by", "baca next"


class Origin(IntEnum):
    """How a document got its label. Project files store these numbers, so they must not change."""

    FILE = 0
    SAMPLE = 1
    CORRECTED = 2
    OVERWRITTEN = 3
    BULK = 4
    PICKED = 5
    QUEUE = 6
    CLASSIFIED = 7


DESCRIPTIONS = {
    Origin.FILE: "from the file",
    Origin.SAMPLE: "random sample",
    Origin.CORRECTED: "corrected",
    Origin.OVERWRITTEN: "changed in bulk, or as suspect",
    Origin.BULK: "given in bulk",
    Origin.PICKED: "picked by hand",
    Origin.QUEUE: "ranked by the rules",
    Origin.CLASSIFIED: "corrected in Classify",
}


def origins_in_file(corpus: Corpus) -> Origins:
    origins = np.zeros(len(corpus), np.uint8)
    if cells := corpus.columns.get(CHOSEN_BY):
        pairs = zip(cells, corpus.labels, strict=True)
        origins[[cell == QUEUE_CELL and bool(labels) for cell, labels in pairs]] = Origin.QUEUE
    return origins


def drawn(origins: Origins, labelled: Mask) -> Mask:
    """The documents that nobody chose for what they say, whatever has happened to their labels since."""
    return np.where(origins == Origin.FILE, labelled, origins <= Origin.OVERWRITTEN)


def after_labelling(origins: Origins, labelled: Mask, how: Origin) -> Origins:
    """The origins of documents that get a label in this way. `labelled` says which had one before."""
    if how == Origin.SAMPLE:
        return np.full_like(origins, how)
    if how == Origin.BULK:
        kept = np.full_like(origins, Origin.OVERWRITTEN)
    else:
        kept = np.where(origins == Origin.FILE, np.uint8(Origin.CORRECTED), origins)
    return np.where(drawn(origins, labelled), kept, np.uint8(how))


def drawing_order(index: TextIndex) -> NDArray[np.uint64]:
    """Sort keys: a shuffle that depends on neither labels nor rows."""
    return scrambled(fingerprints(index), 1 << 32)


def scorable(origins: Origins, labelled: Mask, parts: NDArray[np.uint8], index: TextIndex) -> Mask:
    """The drawn documents, in each part that is still a fair sample.

    Labels changed in bulk are often the model's mistakes, so a part would flatter it without them. They are
    labelled again in `drawing_order`, and the part counts up to the first that still waits.
    """
    overwritten = origins == Origin.OVERWRITTEN
    fair = drawn(origins, labelled) & labelled & ~overwritten
    for part in np.unique(parts[overwritten]):
        inside = parts == part
        waiting = inside & overwritten
        if waiting.sum() > MAX_OVERWRITTEN_SHARE * np.count_nonzero(inside & fair):
            order = drawing_order(index)
            reached = inside & (order < order[waiting].min())
            enough = np.count_nonzero(origins[reached] == Origin.SAMPLE) >= MIN_SAMPLE
            fair &= ~inside | (reached & enough)
    return fair
