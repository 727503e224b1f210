"""A project before and after it gains a class."""

from dataclasses import replace
from functools import cache

from baca_gui import read_corpus
from baca_gui.corpus.samples import SAMPLES
from baca_gui.project import jobs
from baca_gui.project.versions import naming
from baca_gui.settings import Settings


@cache
def messages(label=None, having=True):
    corpus = read_corpus(SAMPLES[0].path)
    rows = [row for row, labels in enumerate(corpus.labels) if label is None or (label in labels) == having]
    return corpus.take(rows)


def without_class(label, **settings):
    return jobs.train(jobs.start(messages(label, False)), Settings(**settings)).state


def with_class_added(state, label):
    return jobs.train(jobs.add_documents(state, messages(label)).state, state.settings).state


def named(state, name, note=""):
    return replace(state, versions=naming.named(state, name, note))


def answers(state):
    return state.model.label_names(state.model.classify_texts(messages().texts))
