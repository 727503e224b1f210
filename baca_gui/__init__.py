"""Classify text with rules that a person can read and correct."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Loaded on first use, so that `baca --help` and the window's launch pay for none of them.
_HOMES = {
    "BacaClassifier": "estimators",
    "BacaError": "errors",
    "TfpClassifier": "estimators",
    "load_model": "estimators",
    "mine_word_sets": "learning.mining.frequent_sets",
    "next_to_label": "estimators.labelling",
    "read_corpus": "corpus.reading",
    "read_dictionary": "project.dictionaries.reading",
    "suspect_labels": "estimators.suspects",
    "write_dictionary": "serving.dictionary_files",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
