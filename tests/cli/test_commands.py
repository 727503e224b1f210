import io
import json
import subprocess
import sys

import pytest

from baca_gui import BacaClassifier, load_model, read_corpus
from baca_gui.cli import main
from baca_gui.corpus.samples import SAMPLES
from baca_gui.project import jobs, storage
from baca_gui.project.editing import commands, rule_commands

SUPPORT, PERSIAN, TABLE_1 = (sample.path for sample in SAMPLES[:3])


def rules_of(baca, model):
    baca("rules", model, "-o", model.with_suffix(".json"))
    return json.loads(model.with_suffix(".json").read_text("utf-8"))


def test_inspect_says_how_a_file_was_read(baca):
    found = json.loads(baca("inspect", PERSIAN, "--json"))
    assert (found["documents"], found["language"], len(found["classes"])) == (150, "fa", 5)
    assert "Delivery" in baca("inspect", SUPPORT)


@pytest.mark.parametrize(("support", "count"), [(["3:3"], 10), (["3:2"], 12), (["c1=3:2", "3"], 11)])
def test_the_papers_example_gives_its_rules(baca, tmp_path, support, count):
    flags = [f"--support={each}" for each in support]
    baca("train", TABLE_1, "-o", tmp_path / "p.baca", "--method", "paper", "--language", "none", *flags)
    rules = rules_of(baca, tmp_path / "p.baca")
    assert len(rules) == count
    assert [rule["rule"] for rule in rules if rule["class"] == "C2"] == ["W1 AND W4"]


def test_the_command_line_and_python_learn_the_same_rules(baca, support_model):
    corpus = read_corpus(SUPPORT)
    table = BacaClassifier().fit(corpus.texts, corpus.labels).rules_
    rules = rules_of(baca, support_model)
    assert [(rule["rule"], rule["weight"]) for rule in rules] == list(
        zip(table.rule, table.weight, strict=True)
    )
    assert len(baca("rules", support_model).splitlines()) == len(rules) + 1


def test_explain_prints_a_ledger_that_adds_up(baca, support_model):
    text = "The courier lost my parcel"
    found = json.loads(baca("explain", support_model, "--text", text, "--json"))
    lines = [line["score"] for line in found["ledger"] if line["class"] == "Delivery"]
    assert found["label"] == "Delivery" == load_model(support_model).predict([text])[0]
    assert round(sum(lines) + found["baselines"]["Delivery"], 3) == found["scores"]["Delivery"]
    assert baca("explain", support_model, "--text", "zzz").startswith("No rule matched")


def test_known_documents_and_a_pool_may_be_two_files(baca, tmp_path):
    corpus = read_corpus(SUPPORT)
    known = [text for text, labels in zip(corpus.texts, corpus.labels, strict=True) if "Delivery" in labels][
        :35
    ]
    for name, texts in (("known", known), ("pool", [text for text in corpus.texts if text not in known])):
        (tmp_path / f"{name}.jsonl").write_text("\n".join(json.dumps({"text": text}) for text in texts))
    model = tmp_path / "p.baca"
    baca("train", tmp_path / "known.jsonl", "--pool", tmp_path / "pool.jsonl", "--method", "tfp", "-o", model)
    texts = ["The courier has not delivered my parcel", "I was charged twice on my card"]
    assert load_model(model).predict(texts).tolist() == ["relevant", "not relevant"]


def test_a_project_that_was_worked_on_is_trained_again_but_not_overwritten(baca, refusal, tmp_path):
    state = jobs.start(read_corpus(SUPPORT))
    state = rule_commands.write_rule(jobs.train(state, state.settings).state, "zebra", "Legal", True).state
    project = tmp_path / "p.baca"
    storage.save_project(state, project)
    assert "--force" in refusal("train", SUPPORT, "-o", project)
    baca("train", project, "-o", project, "--rules-per-class", "3")
    rules = [rule["rule"] for rule in rules_of(baca, project)]
    assert "zebra" in rules and len(rules) <= 6 * 3 + 1


def test_labels_given_in_an_untrained_project_stay_protected_after_training(baca, refusal, tmp_path):
    project = tmp_path / "p.baca"
    storage.save_project(commands.relabel(jobs.start(read_corpus(SUPPORT)), {0: ["Other"]}).state, project)
    baca("train", project, "-o", project)
    assert "--force" in refusal("train", SUPPORT, "-o", project)


def test_a_project_that_only_the_command_line_trained_may_be_replaced(baca, refusal, tmp_path):
    project = tmp_path / "p.baca"
    baca("train", SUPPORT, "-o", project)
    baca("train", project, "-o", project, "--rules-per-class", "3")
    assert len(rules_of(baca, project)) <= 6 * 3
    assert "lose its documents" in refusal("train", project, "-o", project, "--model-only")
    baca("train", SUPPORT, "-o", project)


def test_a_missing_output_folder_is_refused_before_anything_is_read(refusal, tmp_path):
    assert "no folder" in refusal("train", tmp_path / "in.csv", "-o", tmp_path / "absent" / "p.baca")


@pytest.mark.parametrize(
    ("flags", "idle"),
    [
        (["--word-repetition", "1", "--max-words", "2"], ["--word-repetition"]),
        (["--method", "tfp", "--support", "9"], ["--support"]),
        (["--features", "tfp", "--paragraph-length", "20"], []),
    ],
)
def test_a_flag_of_another_method_is_pointed_out(capsys, tmp_path, flags, idle):
    assert main(["train", str(SUPPORT), "-o", str(tmp_path / "p.baca"), *flags]) == 0
    assert [line.split()[0] for line in capsys.readouterr().err.splitlines() if "no effect" in line] == idle


def test_standard_input_is_utf_8_whatever_the_system_says(baca, refusal, support_model, monkeypatch):
    def pipe(encoding):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("“parcel”".encode(encoding)), "latin-1"))
        return "explain", support_model, "--text", "-"

    assert baca(*pipe("utf-8")) == baca("explain", support_model, "--text", "“parcel”")
    assert "not UTF-8" in refusal(*pipe("cp1252"))


@pytest.mark.parametrize(
    ("content", "flags", "cause"),
    [
        (None, [], "in.csv"),
        (b"", [], "empty"),
        (bytes(range(256)) * 20, [], "not text"),
        (b"text,label\nlate parcel,a\nlost parcel,a\n", [], "second class"),
        (b"text,label\n?!,a\n...,b\n", [], "no words"),
        (b"text,label\nlate,a\nlost,b\n", ["--support", "c=3"], 'no class "c"'),
        (b"text,label\nlate,a\nlost,b\n", ["--support", "2:5"], "START"),
        (b"text,label\nlate,a\nlost,b\n", ["--max-words", "0"], "from 1 to"),
        (b"text,label\nlate,a\nlost,b\n", ["--language", "xx"], "not known"),
        (b"text,label\nlate,a\nlost,b\n", ["--nonsense"], "--help"),
    ],
)
def test_bad_input_gets_one_sentence_and_writes_nothing(refusal, tmp_path, content, flags, cause):
    if content is not None:
        (tmp_path / "in.csv").write_bytes(content)
    assert cause in refusal("train", tmp_path / "in.csv", "-o", tmp_path / "p.baca", *flags)
    assert not (tmp_path / "p.baca").exists()


def test_a_terminal_gets_a_progress_bar(capsys, monkeypatch, tmp_path):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert main(["train", str(SUPPORT), "-o", str(tmp_path / "p.baca")]) == 0
    assert "% |" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "unused"),
    [
        (["--help"], {"numpy", "numba", "PySide6"}),
        (["explain", "{}", "--text=a"], {"sklearn", "pandas", "PySide6"}),
    ],
)
def test_a_command_imports_only_what_it_uses(support_model, arguments, unused):
    script = "import atexit, sys, baca_gui.cli as c; atexit.register(lambda: print(*sys.modules)); c.main()"
    arguments = [each.format(support_model) for each in arguments]
    printed = subprocess.run(
        [sys.executable, "-c", script, *arguments], capture_output=True, check=True, text=True
    )
    assert not unused & set(printed.stdout.splitlines()[-1].split())
