"""The Corpus page: the documents, their classes and their words."""
