"""Trained projects for the workbench's tests."""

from dataclasses import replace
from functools import cache

from baca_gui import read_corpus
from baca_gui.corpus.samples import SAMPLES
from baca_gui.project import jobs
from baca_gui.rules.conditions import WordList
from baca_gui.rules.syntax import parse_entries
from baca_gui.settings import Settings, SupportRange, Thresholds

SIGNATURE = "Sent from my Zorgphone"
SETTINGS = {
    "weighted": Settings(),
    "paper": Settings(method="paper", word_repetition=1, paper_support=Thresholds(SupportRange(4, 3))),
    "tfp": Settings(method="tfp"),
}


@cache
def support_desk(method="weighted", signed=False):
    """The support messages. If `signed`, every other Billing message ends in one signature."""
    corpus = read_corpus(SAMPLES[0].path)
    if signed:
        rows = [row for row, labels in enumerate(corpus.labels) if labels == ("Billing",)][::2]
        texts = [f"{text}\n{SIGNATURE}" if row in rows else text for row, text in enumerate(corpus.texts)]
        corpus = replace(corpus, texts=texts)
    # Left to itself, the signature would be ignored as boilerplate.
    return jobs.train(jobs.start(corpus), SETTINGS[method].changed(strip_repeated=not signed)).state


def row_of(rules, text, label=None):
    """The row of the rule that reads so, or None."""
    rows = (
        row for row, each in enumerate(rules.texts()) if each == text and label in (None, rules.label(row))
    )
    return next(rows, None)


def tickets():
    """The support messages with a helpdesk's columns, a list of fraud words, and one urgent case."""
    corpus = read_corpus(SAMPLES[0].path)
    rows = range(len(corpus))
    columns = {
        "tier": ["standard" if row % 3 else "gold" for row in rows],
        "amount": [str(7 * row) for row in rows],
        "created": [f"2026-0{1 + row % 6}-15" for row in rows],
        "Ticket type": ["bug" if row % 2 else "question" for row in rows],
    }
    texts = [
        "My card was stolen and £250 is gone",
        "They stole £20 and my card was stolen",
        *corpus.texts[2:],
    ]
    state = jobs.train(jobs.start(replace(corpus, texts=texts, columns=columns)), Settings()).state
    fraud = WordList("fraud", tuple(parse_entries(["stolen", "scam*"], state.analyzer)))
    return replace(state, edits=state.edits.with_lists([fraud]))
