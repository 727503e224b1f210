"""Reading documents from files and folders. A format's library is imported when a file needs it."""

from baca_gui.corpus.reading.batches import Batches, FileBatch, open_batches
from baca_gui.corpus.reading.options import READABLE_SUFFIXES, AmbiguousInput, ReadOptions
from baca_gui.corpus.reading.previewing import Preview, preview
from baca_gui.corpus.reading.whole import PlainTable, read_corpus, read_table

__all__ = [
    "READABLE_SUFFIXES",
    "AmbiguousInput",
    "Batches",
    "FileBatch",
    "PlainTable",
    "Preview",
    "ReadOptions",
    "open_batches",
    "preview",
    "read_corpus",
    "read_table",
]
