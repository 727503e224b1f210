import gzip
import re
import zipfile
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from baca_gui import BacaClassifier, TfpClassifier, read_corpus
from baca_gui.cli import main
from baca_gui.corpus.corpus import Corpus
from baca_gui.project import jobs
from baca_gui.project.editing.completion import offers
from baca_gui.project.editing.preview import word_remarks
from baca_gui.project.editing.rule_commands import typed_rule, write_rule
from baca_gui.project.measuring.ignoring import quote_effect
from baca_gui.rules.explanation import explain
from tests.project.projects import support_desk

SIGNED = Path(__file__).parents[1] / "corpus" / "inputs" / "signed-messages.csv"
FOOTER = "This message is meant for the addressee that it names"


@cache
def signed():
    return read_corpus(SIGNED)


def secrets():
    found = re.findall(r"(\w+) (\w+), (\w+)@example.com, card (\d+)", "\n".join(signed().texts))
    assert len(found) == len(signed())
    return {word.lower() for each in found for word in each}


def leaked(text):
    return secrets() & set(re.findall(r"\w+", text.lower()))


def contents(path):
    with zipfile.ZipFile(path) as archive:
        members = [gzip.decompress(archive.read(name)) for name in archive.namelist() if name.endswith(".gz")]
    return " ".join(each.decode(errors="replace") for each in members)


@pytest.mark.parametrize("method", ["weighted", "paper", "tfp"])
def test_neither_model_nor_report_holds_a_name_or_number(method, tmp_path, capsys):
    model, report = tmp_path / "m.baca", tmp_path / "r.html"
    flags = ["--method", method, *(["--word-repetition", "1", "--support", "1"] * (method == "paper"))]
    main(["train", str(SIGNED), "-o", str(model), "--model-only", *flags, "--max-words", "1"])
    assert "private details in 300 documents (--no-strip-private" in capsys.readouterr().err
    main(["evaluate", str(model), str(SIGNED), "--report", str(report)])
    assert not leaked(contents(model)) and not leaked(report.read_text("utf-8"))


def test_it_can_be_turned_off():
    texts, labels = signed().texts, signed().labels
    assert not leaked(" ".join(TfpClassifier().fit(texts, labels).dictionary_))
    assert leaked(" ".join(TfpClassifier(strip_private=False).fit(texts, labels).dictionary_))


@pytest.mark.parametrize("method", ["weighted", "tfp"])
def test_another_signature_changes_no_score(method):
    model = BacaClassifier(method).fit(signed().texts, signed().labels)
    bodies = [text.rpartition("\n")[0] for text in signed().texts]
    one, other = (
        model.decision_function([f"{body}\nRegards,\n{signature}" for body in bodies])
        for signature in (
            "Al Smith\nsmith58@a.com\n555-010-0100",
            "Bill Refund\ninvoice@app.co.uk\n+1 23 45 67 89",
        )
    )
    assert (one == other).all()


@cache
def mail():
    desk = support_desk().corpus
    texts = [
        f"{'Urgent' if row % 3 else 'Help'}\n{text}\nbob@acme.com\n{FOOTER}\nSent from my Zorgphone"
        for row, text in enumerate(desk.texts)
    ]
    return jobs.finish(jobs.start(replace(desk, texts=texts))).state


@pytest.mark.parametrize("rule", ["urgent", "acme", "bob@acme.com", "ORD-781098", "781098", "zorgphone"])
def test_a_written_rule_sees_short_lines_addresses_and_numbers(rule):
    state = jobs.refit(write_rule(mail(), rule, "Legal", True).state)
    text = "Urgent\nplease refund order ORD-781098\nbob@acme.com\nSent from my Zorgphone"
    explanation = explain(state.model, text)
    assert explanation.label == "Legal" != explain(mail().model, text).label
    assert any(
        mark.label == "Legal" and text[mark.start : mark.end].lower() in rule.lower()
        for mark in explanation.marks
    )
    assert ("bob@acme.com", "an e-mail address") in explanation.ignored


def test_a_written_rule_does_not_lend_its_sight_to_the_same_mined_rule():
    state = write_rule(mail(), "invoice", "Legal").state
    assert {entry.label for entry in explain(state.model, "an invoice").ledger} >= {"Legal", "Billing"}
    assert {entry.label for entry in explain(state.model, "invoice@acme.com").ledger} == {"Legal"}


def test_a_rule_on_a_long_footer_is_told_why_it_matches_nothing():
    state = mail()
    (remark,) = word_remarks(state, typed_rule(state, "addressee AND acme", "Legal").expression(0))
    assert "ignored lines" in remark
    assert offers(state, "acm") == []


def test_the_effect_of_ignoring_quotes_is_measured():
    desk = support_desk().corpus
    assert quote_effect(support_desk()) is None
    quoting = ["See below\n> " + text.replace("\n", " ") for text in desk.texts]
    read, ignored = quote_effect(jobs.start(Corpus("replies", quoting, desk.labels))).accuracies
    assert read > ignored + 0.2
