import csv

import pytest

from baca_gui import BacaClassifier, BacaError, read_dictionary, write_dictionary
from baca_gui.cli import main
from baca_gui.corpus.corpus import Corpus
from baca_gui.corpus.reading import read_corpus
from baca_gui.errors import BacaWarning
from baca_gui.project import jobs, storage
from baca_gui.project.editing import rule_commands
from baca_gui.project.rule_import.importing import apply_import, plan_import
from baca_gui.rules.entries import split_entries
from baca_gui.rules.rule_set import Flag
from baca_gui.settings import Settings
from tests.project.projects import support_desk

TEXTS = ["I want a refund of my money", "The parcel is late", "Refunded, but the parcel is late", "Hello"]
FILES = {
    "a.dic": "%\n01\tMoney (Cash words)\n2 Post\n%\nrefund*\t01\nmy money\t1\n\nparcel 2\nlate\t2\t\n",
    "a.cat": "Money\n\tREFUND* (1)\n\tMY_MONEY (1)\nAll\n   \tPost\n   \t\tPARCEL (1)\n   \t\tLATE (1)\n",
    "a.yml": "Money: [refund*, my money]\nAll:\n  Post:\n  - parcel\n  - late\n",
    "long.csv": "Category;Word\nMoney;refund*\nMoney;my money\nPost;parcel\nPost;late\n",
    "bare.csv": "refund*,Money\nmy money,Money\nparcel,Post\nlate,Post\n",
    "named.csv": "Begriff,Gruppe\nrefund*,Money\nmy money,Money\nparcel,Post\nlate,Post\n",
    "wide.csv": "Money,Post\nrefund*,parcel\nmy money,late\n",
    "cells.csv": 'class,words\nMoney,"refund*, my money"\nPost,parcel; late\n',
    "ticks.dicx": "DicTerm,Money,Post\nrefund*,X,\nmy money,X,\nparcel,,X\nlate,,X\n",
    "flags.txt": "refund*\tMoney\t1\nrefund*\tPost\t0\nmy money\tMoney\t1\nparcel\tPost\t1\nlate\tPost\t1\n",
}


@pytest.fixture
def file(tmp_path):
    def write(name, content=None, encoding="utf-8"):
        (tmp_path / name).write_bytes((FILES[name] if content is None else content).encode(encoding))
        return tmp_path / name

    return write


def unlabelled(texts=TEXTS):
    return jobs.start(Corpus("new", list(texts), [()] * len(texts)), Settings(language="en"))


def imported(state, path):
    plan = plan_import(state, path)
    return jobs.refit(apply_import(state, plan, plan.changes).state)


def labels(state, texts=TEXTS):
    return state.model.label_names(state.model.classify_texts(texts))


@pytest.mark.parametrize("name", FILES)
def test_every_format_counts_votes_without_labels(file, name):
    state = imported(unlabelled(), file(name))
    assert labels(state) == [("Money",), ("Post",), ("Post",), ()]
    assert state.model.classify_texts(TEXTS).scores.tolist() == [[2, 0], [0, 2], [1, 2], [0, 0]]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_windows_saves_it(file, encoding):
    path = file("a.dic", "%\r\n1\tBoissons\r\n%\r\ncafé*\t1\r\nthé glacé*\t1\r\n", encoding)
    assert labels(imported(unlabelled(), path), ["des cafés", "cafter"]) == [("Boissons",), ()]


@pytest.mark.parametrize(
    ("name", "content", "lines"),
    [
        (
            "a.dic",
            "%\n1\tA\n%\nok\t1\nkind\t<of>1/1\n$100\t1\nlost\t7\nalone\n(i) like\t1\n",
            [5, 6, 7, 8, 9],
        ),
        ("a.cat", "A\n\tOK (1)\n\t@RULE [X NEAR Y /S5] (1)\n\tH#N# (1)\n", [3, 4]),
        ("a.yml", "A:\n- ok\n- '50%'\n", [3]),
        ("a.csv", "word,class,weight\nok,A,\nx,,\ny,A,much\nz,A,1e9\n", [3, 4, 5]),
    ],
)
def test_what_cannot_be_expressed_is_reported_by_line(file, name, content, lines):
    plan = plan_import(unlabelled(), file(name, content))
    assert [error.row for error in plan.errors] == lines and len(plan.changes) == 1


def test_a_word_of_a_dictionary_is_exact_and_one_of_a_plain_sheet_is_inflected(file):
    texts = ["Account", "accounting", "women"]
    assert labels(imported(unlabelled(), file("a.yml", "A:\n- account\n- wom?n")), texts) == [
        ("A",),
        (),
        ("A",),
    ]
    sheet = file("a.csv", "word,class\naccount,A\nmen OR women,B\n")
    assert labels(imported(unlabelled(), sheet), texts) == [("A",), ("A",), ("B",)]


def test_words_that_look_like_syntax_stay_words(file):
    state = imported(unlabelled(), file("a.yml", "A: [no, not good, and, NEAR, 007]\n"))
    texts = ["no", "not good", "this and that", "near", "007", "good", "7"]
    assert labels(state, texts) == [("A",)] * 5 + [()] * 2


@pytest.mark.parametrize(("name", "content"), [("a.dic", "12\nword/S\n"), ("a.yml", "A:\n- *ing\n")])
def test_a_file_of_another_kind_is_refused(file, name, content):
    with pytest.raises(BacaError, match=name):
        plan_import(unlabelled(), file(name, content))


def test_weights_are_typed_weights(file):
    state = imported(unlabelled(), file("mood.tsv", "good\t3\nbad\t-2\nfine\t1\n"))
    assert state.model.classify_texts(["good but bad", "fine"]).scores.tolist() == [[1], [1]]
    assert state.classes == ("mood",)


def test_an_import_adds_and_changes_nothing_else(file):
    state = support_desk()
    name = state.classes[0]
    for text in ("zebra", "yak"):
        state = rule_commands.write_rule(state, text, name).state
    zebra, yak = (rule_commands.typed_rule(state, text, name).ids for text in ("zebra", "yak"))
    state = rule_commands.delete_rules(rule_commands.set_weight(state, zebra, 7).state, yak).state
    after = imported(
        state, file("a.csv", f"word,class,weight\nzebra,{name},2\nyak,{name},\nemu,{name.upper()},")
    )
    rules = after.model.rules
    assert rules.take(~rules.among(state.model.rules.ids)).texts() == ["emu"]
    assert state.model.rules.among(rules.ids).all() and after.classes == state.classes
    assert rules.weight[rules.among(zebra)].tolist() == [7]


@pytest.mark.parametrize("suffix", [".dic", ".yml", ".cat"])
def test_a_dictionary_goes_out_and_comes_back(file, tmp_path, suffix):
    state = imported(unlabelled(), file("a.dic"))
    more = rule_commands.write_rule(state, "late AND NOT parcel", "Post").state
    notices = write_dictionary(more.model, tmp_path / f"out{suffix}")
    assert "late AND NOT parcel" in notices[0]
    again = imported(unlabelled(), tmp_path / f"out{suffix}")
    assert set(again.model.rules.ids) == set(state.model.rules.ids)


def test_reading_in_python_warns_by_line(file):
    with pytest.warns(BacaWarning, match="line 3"):
        assert read_dictionary(file("a.csv", "word,class\nmy money,A\n$5,A\n")) == {"A": ['"my money"']}


def test_the_estimator_counts_a_dictionary(file):
    model = BacaClassifier(seeds=read_dictionary(file("a.dic")), only_my_rules=True).fit(TEXTS, [None] * 4)
    assert model.predict(TEXTS).tolist() == ["Money", "Post", "Post", None]
    assert model.rules_["support"].sum() == 7
    with pytest.raises(BacaError, match="seeds"):
        BacaClassifier(only_my_rules=True).fit(TEXTS, list("abab"))


def test_named_lists_on_the_command_line_and_in_python(file, tmp_path):
    corpus = file("new.csv", "\n".join(["text", *(f'"{text}"' for text in TEXTS)]))
    rules = file("rules.csv", "rule,class\nLIST(money) AND NOT LIST(Post),Pure\n")
    flags = ["--import-lists", str(file("a.dic")), "--import-rules", str(rules)]
    assert main(["train", str(corpus), *flags, "-o", str(tmp_path / "p.baca")]) == 0
    assert labels(storage.load_project(tmp_path / "p.baca")) == [("Pure",), (), (), ()]
    seeds = {"Pure": ["LIST(money) AND NOT LIST(Post)"]}
    model = BacaClassifier(seeds=seeds, lists=read_dictionary(file("a.dic"))).fit(TEXTS, [None] * 4)
    assert model.predict(TEXTS).tolist() == ["Pure", None, None, None]


def test_the_command_line_needs_no_labels(file, tmp_path, capsys):
    corpus, project, out = (
        file("new.csv", "\n".join(["text", *(f'"{t}"' for t in TEXTS)])),
        *(tmp_path / name for name in ("p.baca", "out.csv")),
    )
    path = file("a.dic", FILES["a.dic"] + "$5\t1\n")
    assert main(["train", str(corpus), "--import-rules", str(path), "-o", str(project)]) == 0
    assert "“$5” in line 10" in capsys.readouterr().out
    assert main(["predict", str(project), str(corpus), "-o", str(out)]) == 0
    with out.open(encoding="utf-8-sig") as rows:
        assert [row["predicted"] for row in csv.DictReader(rows)] == ["Money", "Post", "Post", ""]
    assert main(["rules", str(project), "-o", str(path)]) == 2
    assert main(["rules", str(project), "-o", str(tmp_path / "out.yml")]) == 0
    assert main(["train", str(corpus), "--only-my-rules", "-o", str(tmp_path / "q.baca")]) == 2

    table = file("rules.csv", "rule,class,weight\nrefund*,Money,3\nlate OR parcel,Post,\n")
    assert main(["train", str(corpus), "--import-rules", str(table), "-o", str(project), "--force"]) == 0
    assert labels(storage.load_project(project)) == [("Money",), ("Post",), ("Money",), ()]


def test_only_my_rules_fits_nothing_although_there_are_labels(file, tmp_path):
    rows = [
        f"{text} {n},{label}" for n in range(80) for text, label in (("refund", "Money"), ("late", "Post"))
    ]
    corpus, project = file("c.csv", "\n".join(["text,label", *rows])), tmp_path / "p.baca"
    flags = ["--import-rules", str(file("a.yml")), "--only-my-rules"]
    assert main(["train", str(corpus), *flags, "-o", str(project)]) == 0
    state = jobs.refit(storage.load_project(project))
    assert state.model.rules.weight.tolist() == [1] * 4 and not state.model.baselines.any()
    assert state.evaluation.fair and len(read_corpus(corpus)) == 160


def test_only_my_rules_can_be_turned_on_and_off():
    state = support_desk()
    state = jobs.refit(rule_commands.write_rule(state, "refund*", state.classes[0]).state)
    own = jobs.change_settings(state, state.settings.changed(only_my_rules=True)).state
    assert own.model.rules.texts() == ["refund*"] and own.model.rules.weight.tolist() == [1]
    back = jobs.change_settings(own, state.settings).state
    assert len(back.model.rules) > 1 and not back.model.counts_votes


def test_rules_written_before_training_stay_when_it_comes():
    trained = support_desk()
    state = jobs.start(trained.corpus)
    state = jobs.refit(rule_commands.write_rule(state, "refund", state.classes[0]).state)
    assert state.model.rules.texts() == ["refund"]
    rules = jobs.train(state, state.settings).state.model.rules
    assert len(rules) > 1 and rules.take(rules.has(Flag.WRITTEN)).texts() == ["refund"]


def test_the_only_rule_of_a_project_without_labels_can_be_changed_and_deleted():
    state = rule_commands.write_rule(unlabelled(), "refund", "Money").state
    state = rule_commands.rewrite_rule(state, int(state.model.rules.ids[0]), "parcel", "Post").state
    state = jobs.train(state, state.settings).state
    assert labels(state) == [(), ("Post",), ("Post",), ()]
    emptied = rule_commands.delete_rules(state, state.model.rules.ids).state
    assert emptied.working is None
    assert rule_commands.restore_rules(emptied, state.model.rules.ids).state.classes == ("Post",)


@pytest.mark.parametrize(
    ("name", "content", "entries"),
    [
        ("a.txt", "fraud\nscam\n", {"a": ["fraud", "scam"]}),
        (
            "a.csv",
            "tax,post\nfee,late\ntax,lost\ncash,\n",
            {"tax": ["fee", "tax", "cash"], "post": ["late", "lost"]},
        ),
        ("a.txt", "word\nfraud\nscam\n", {"a": ["fraud", "scam"]}),
        (
            "a.csv",
            "A,B\ngoal,bank\nteam,product\nwin,tax\n",
            {"A": ["goal", "team", "win"], "B": ["bank", "product", "tax"]},
        ),
        (
            "a.csv",
            "refund,money\ncomplaint,service\nrude,service\ntax,money\n",
            {"money": ["refund", "tax"], "service": ["complaint", "rude"]},
        ),
        (
            "a.csv",
            "refund,refund\nlate,post\ncash,refund\n",
            {"refund": ["refund", "cash"], "post": ["late"]},
        ),
    ],
)
def test_no_word_is_taken_for_a_header_and_no_header_for_a_word(file, name, content, entries):
    assert read_dictionary(file(name, content)) == entries


def test_pasted_entries_stay_apart():
    assert split_entries('fraud\r\n"stolen, lost"，scam, “fake”') == [
        "fraud",
        '"stolen, lost"',
        "scam",
        "“fake”",
    ]
