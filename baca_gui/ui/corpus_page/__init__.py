"""The Corpus page: the documents, their classes and their words."""

from baca_gui.ui.corpus_page.page import CorpusPage

__all__ = ["CorpusPage"]
