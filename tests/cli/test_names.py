"""Names in running text, which no filter can be sure of."""

import csv
import gzip
import random
import zipfile
from dataclasses import replace

import pytest

from baca_gui import read_corpus
from baca_gui.cli import main
from baca_gui.corpus.samples import SAMPLES
from baca_gui.project import jobs, storage
from baca_gui.project.editing import commands, rule_commands
from baca_gui.project.report import project_report, write_report
from baca_gui.project.rule_check.identifier_removal import identifiers_in, remove_identifiers
from baca_gui.project.rule_check.identifiers import model_words
from baca_gui.settings import Settings

PLANTED = {"Legal": "Zorbanek", "Delivery": "Quillfeather"}


def write_corpus_with_names(path):
    corpus, rows = read_corpus(SAMPLES[0].path), []
    for label, name in PLANTED.items():
        things = ("ladder", "garden gate was", "blue kettle and the old", "window")
        rows += [
            (f"the {thing} my neighbour {name} saw {number}", label)
            for number, thing in enumerate(things * 2)
        ]
    rows += [(text, labels[0]) for text, labels in zip(corpus.texts, corpus.labels, strict=True)]
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("text", "label"), *rows])
    return path


@pytest.fixture
def corpus(tmp_path):
    return write_corpus_with_names(tmp_path / "names.csv")


def content(path):
    if path.suffix != ".baca":
        return path.read_text("utf-8").lower()
    with zipfile.ZipFile(path) as archive:
        members = [gzip.decompress(archive.read(name)) for name in archive.namelist()[1:]]
    return b"".join(members).decode(errors="replace").lower()


def names_in(text):
    return [name for name in PLANTED.values() if name[:7].lower() in text.lower()]


@pytest.mark.parametrize("method", ["weighted", "tfp"])
def test_every_export_lists_the_names_until_they_are_removed(corpus, tmp_path, capsys, method):
    project, model, rules, report = (tmp_path / name for name in ("p.baca", "m.baca", "r.csv", "r.html"))

    def said(*arguments):
        assert main(list(map(str, arguments))) == 0
        return capsys.readouterr().err

    exports = {
        rules: ["rules", project, "-o", rules],
        report: ["evaluate", project, "--report", report],
        tmp_path / "of-model.csv": ["rules", model, "-o", tmp_path / "of-model.csv"],
    }
    for flags, expected in (([], list(PLANTED.values())), (["--remove-names"], [])):
        said("train", corpus, "-o", project, "--method", method, *flags)
        assert names_in(said("train", project, "-o", model, "--model-only")) == expected
        assert names_in(content(model)) == expected
        for path, command in exports.items():
            assert names_in(said(*command)) == names_in(content(path)) == expected


def test_a_name_leaves_written_and_pinned_rules_too_and_no_other_rule_comes(corpus, tmp_path):
    state = jobs.train(jobs.start(read_corpus(corpus)), Settings(method="tfp")).state
    rules = state.model.rules
    state = rule_commands.set_pinned(state, rules.ids[rules.holding(["zorbanek"])], True).state
    state = jobs.refit(rule_commands.write_rule(state, '"neighbour Quillfeather"', "Legal", True).state)
    found = {each.spelling: each for each in identifiers_in(state)}
    assert found["Quillfeather"].written and "neighbour Zorbanek saw" in found["Zorbanek"].example
    like_names = [each for each in found.values() if each.kind != "in one document"]
    assert len(like_names) < 0.05 * len(model_words(state.model))
    after = jobs.refit(remove_identifiers(state, list(found.values())).state)
    storage.save_model(after, tmp_path / "m.baca")
    assert not names_in(content(tmp_path / "m.baca")) and not identifiers_in(after)
    assert after.model.rules.among(state.model.rules.ids).all()


def test_a_full_name_is_listed_though_each_of_its_words_is_common():
    corpus, rng = read_corpus(SAMPLES[0].path), random.Random(0)
    things = ["tea", "dog", "ladder", "fence", "rain", "kettle", "window", "chair", "lamp", "door", "wall"]
    people = {"Zorba Quill": "Legal", "Zorba Vonk": "Billing", "Ilka Quill": "Billing", "Ilka Vonk": "Legal"}
    names = [*people] * 9
    texts = ["{} {} {name} {} {}".format(*rng.choices(things, k=4), name=name) for name in names]
    corpus = corpus.extended(
        replace(corpus.take(range(len(names))), texts=texts, labels=[(people[name],) for name in names])
    )
    state = jobs.finish(jobs.start(corpus, Settings(rules_per_class=300))).state
    assert '"Zorba Quill"' in state.model.rules.texts()
    state = jobs.refit(remove_identifiers(state, identifiers_in(state)).state)
    assert not any(word in " ".join(state.model.rules.texts()) for word in ("Zorba", "Quill", "Ilka", "Vonk"))


def test_a_report_prints_no_banned_or_stopped_word(corpus, tmp_path):
    state = jobs.train(jobs.start(read_corpus(corpus)), Settings()).state
    state = commands.ban_words(state, ["Zorbanek"]).state
    state = commands.set_stop_words(state, [*state.analyzer.stop_words, "quillfeather"]).state
    write_report(project_report(state), tmp_path / "r.html")
    assert "banned words" in content(tmp_path / "r.html") and not names_in(content(tmp_path / "r.html"))


def test_a_word_of_one_document_is_listed_and_removed_however_it_is_written(corpus, tmp_path):
    with corpus.open("a", encoding="utf-8") as file:
        file.write(
            "my sarcoidosis and the sarcoidosis clinic bill: sarcoidosis invoice invoice. Thanks,Billing\n"
        )
    model = tmp_path / "m.baca"
    train = ["train", str(corpus), "-o", str(model), "--method", "tfp", "--model-only", "--force"]
    assert main(train) == 0 and "sarcoidosis" in content(model)
    state = jobs.finish(jobs.start(read_corpus(corpus), Settings(method="tfp"))).state
    assert {each.spelling: each.kind for each in identifiers_in(state)}["sarcoidosis"] == "in one document"
    assert main([*train, "--remove-names"]) == 0 and "sarcoid" not in content(model)
