"""Rules on columns, patterns and lists, wherever a model goes."""

import pickle
import random
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest

from baca_gui import BacaClassifier, load_model, read_corpus
from baca_gui.cli import main
from baca_gui.corpus.column_table import ColumnTable
from baca_gui.corpus.index import TextIndex
from baca_gui.corpus.numbers import parse_numbers
from baca_gui.errors import BacaError
from baca_gui.model_file.migrations import rule_text_1
from baca_gui.project import jobs
from baca_gui.project.editing import list_commands
from baca_gui.project.editing.preview import Draft, preview
from baca_gui.project.editing.rule_commands import parsed, write_rule
from baca_gui.project.rule_check.checks import check_rules
from baca_gui.project.storage import load_project, save_project
from baca_gui.rules.conditions import WordList
from baca_gui.rules.explanation import explain
from baca_gui.rules.search import Search
from baca_gui.rules.syntax import parse, parse_entries
from baca_gui.rules.why_not import WhyNot
from baca_gui.serving.classified import Classified
from baca_gui.text.analyzer import Analyzer

RULE = r"tier = gold AND amount > 500 AND subject: urgent AND LIST(fraud) AND /ORD-\d+/"
NEW = pd.DataFrame(
    {
        "subject": ["Urgent", "Urgent", "Question", "Urgent"],
        "body": ["My card was stolen, see ORD-17, it is urgent"] * 3 + ["The parcel is late, see ORD-17"],
        "Tier": ["Gold", "standard", "gold", "gold"],
        "amount": [620.5, 900, 900, None],
    }
)


@cache
def tickets():
    chance = random.Random(0)
    bodies = {
        "Cards": "my card was stolen at the shop",
        "Delivery": "the parcel is late and the courier left",
    }
    labels = chance.choices(list(bodies), k=160)
    fill = [
        "today",
        "again",
        "please",
        "sadly",
        "quickly",
        "now",
        "here",
        "twice",
        "really",
        "still",
        "yesterday",
        "somehow",
    ]
    return pd.DataFrame(
        {
            "subject": chance.choices(["Urgent", "Question", ""], k=len(labels)),
            "body": [
                f"{bodies[each]} {' '.join(chance.sample(fill, 6))} ORD-{n}" for n, each in enumerate(labels)
            ],
            "tier": chance.choices(["gold", "standard"], k=len(labels)),
            "amount": chance.choices([80, 700], k=len(labels)),
            "label": labels,
        }
    )


def with_list(state, *entries):
    return list_commands.set_lists(
        state, [WordList("fraud", tuple(parse_entries(entries, state.analyzer)))]
    ).state


@pytest.fixture(scope="module")
def state(tmp_path_factory):
    path = tmp_path_factory.mktemp("tickets") / "tickets.csv"
    tickets().to_csv(path, index=False)
    state = jobs.start(read_corpus(path, text_columns=("subject", "body"), label_column="label"))
    state = with_list(jobs.train(state, state.settings).state, "stol*", "charge back")
    return jobs.refit(write_rule(state, RULE, "Escalations", True).state)


@pytest.fixture
def saved(state, tmp_path):
    save_project(state, tmp_path / "p.baca")
    return tmp_path / "p.baca"


def escalated(state):
    names = state.model.label_names(state.model.classify(state.dataset.index))
    return [row for row, labels in enumerate(names) if labels == ("Escalations",)]


def wanted(label):
    return (
        tickets()
        .query("tier == 'gold' and amount > 500 and subject == 'Urgent' and label == @label")
        .index.tolist()
    )


def test_the_preview_the_model_and_a_saved_project_agree(state, saved):
    again = load_project(saved)
    assert escalated(state) == escalated(again) == wanted("Cards") != []
    assert preview(again, Draft(RULE, "Cards")).matches.tolist() == wanted("Cards")
    assert again.edits.lists == state.edits.lists
    assert escalated(jobs.change_settings(again, again.settings.changed(language="none")).state) == wanted(
        "Cards"
    )


@pytest.mark.parametrize("method", ["weighted", "paper", "tfp"])
def test_every_method_keeps_rules_on_columns(state, method):
    for rule in "tier = gold", "subject: quest*", "/ORD-1/":
        state = write_rule(state, rule, "Cards").state
    state = jobs.train(state, state.settings.changed(method=method)).state
    assert escalated(state) == wanted("Cards")
    assert not [each for each in check_rules(state) if "matches no document" in each.reason]


def test_the_ledger_marks_words_patterns_and_text_columns(state):
    row = wanted("Cards")[0]
    told = explain(state.model, state.corpus.texts[row], state.dataset.columns_of(row))
    assert told.ledger[0].rule == RULE
    marked = [told.text[mark.start : mark.end] for mark in told.marks if mark.rule == 0]
    assert marked == ["Urgent", "stolen", f"ORD-{row}"]
    spans = Search(parsed(state, RULE), state.dataset.index).spans(row)
    assert [told.text[start:end] for start, end in spans] == marked


def test_a_near_miss_names_the_column_that_failed(state):
    state = jobs.refit(
        write_rule(state, 'tier = gold AND subject: "very urgent" AND LIST(fraud)', "Refunds").state
    )
    row = wanted("Cards")[0]
    told = explain(state.model, state.corpus.texts[row], state.dataset.columns_of(row))
    assert WhyNot(told, "Refunds").near_misses().lacking == ['subject: "very urgent"']


def test_a_rule_follows_its_list_in_the_model_and_in_its_twin(state):
    finished = jobs.finish(state).state
    changed = jobs.refit(with_list(finished, "courier left"))
    renamed = jobs.refit(list_commands.rename_list(changed, "FRAUD", "lost in the post").state)
    for each in changed, changed.measured, renamed, renamed.measured:
        assert escalated(each) == wanted("Delivery")
        assert sum("LIST" in text for text in each.model.rules.texts()) == 1
    assert renamed.edits.rules.texts() == [RULE.replace("fraud", "lost in the post")]
    with pytest.raises(BacaError, match="is used by"):
        list_commands.delete_list(renamed, "lost in the post")


def test_files_and_data_frames_are_classified_by_their_columns(state, saved, tmp_path):
    NEW.to_csv(tmp_path / "new.csv", index=False)
    assert main(["predict", str(saved), str(tmp_path / "new.csv"), "-o", str(tmp_path / "out.csv")]) == 0
    expected = ["Escalations", "Cards", "Cards", "Delivery"]
    assert pd.read_csv(tmp_path / "out.csv").predicted.tolist() == expected
    held = Classified.of(state.model, tmp_path / "new.csv", None, ("subject", "body"))
    assert [answer.labels[0] for answer in held.again(state.model).answers] == expected
    model = load_model(saved)
    assert model.predict(NEW).tolist() == pickle.loads(pickle.dumps(model)).predict(NEW).tolist() == expected
    assert model.explain(NEW.iloc[0]).label == "Escalations"


def test_what_lacks_a_needed_column_is_refused_by_name(state, saved, tmp_path, capsys):
    path = tmp_path / "new.csv"
    NEW.drop(columns="amount").assign(label=["Cards", "Cards", "Cards", "Delivery"]).to_csv(path, index=False)
    for command in ["predict", saved, path, "-o", tmp_path / "out.csv"], ["evaluate", saved, path]:
        assert main(list(map(str, command))) == 2
        assert 'no column "amount"' in capsys.readouterr().err
    assert not (tmp_path / "out.csv").exists()
    with pytest.raises(BacaError, match='no column "amount"'):
        jobs.add_documents(state, read_corpus(path, text_columns=("subject", "body")))
    with pytest.raises(BacaError, match='no column "amount"'):
        load_model(saved).predict(NEW.drop(columns="amount"))
    with pytest.raises(BacaError, match="pass a DataFrame"):
        load_model(saved).predict(["stolen"])
    assert main(["explain", str(saved), "--text", "stolen ORD-1"]) == 2
    cells = [part for cell in ("tier=gold", "amount=501", "subject=urgent") for part in ("--column", cell)]
    assert main(["explain", str(saved), "--text", "stolen ORD-1", *cells]) == 0
    assert "by the “always” rule" in capsys.readouterr().out


def test_rules_on_columns_survive_a_table(state, saved, tmp_path):
    plain = replace(state, edits=replace(state.edits, rules=state.edits.rules.take([])), working=None)
    save_project(jobs.train(plain, plain.settings).state, tmp_path / "plain.baca")
    pd.DataFrame({"rule": [RULE], "class": ["Escalations"], "always": [True]}).to_csv(
        tmp_path / "r.csv", index=False
    )
    arguments = [
        "train",
        tmp_path / "plain.baca",
        "--import-rules",
        tmp_path / "r.csv",
        "-o",
        tmp_path / "q.baca",
    ]
    assert main(list(map(str, arguments))) == 0
    assert escalated(load_project(tmp_path / "q.baca")) == wanted("Cards")


def test_an_estimator_learns_from_a_data_frame():
    frame = tickets().drop(columns="label")
    for model in BacaClassifier(), BacaClassifier(text_columns="body"):
        assert model.fit(frame, tickets().label).predict(NEW).tolist() == ["Cards"] * 3 + ["Delivery"]


def test_the_preview_points_out_values_that_no_document_has(state):
    assert '"standard"' in preview(state, Draft("tier = glod", "Cards")).remarks[0].translate(
        {8220: 34, 8221: 34}
    )
    assert "tier = (one OR standard)" in preview(state, Draft("tier = gold OR standard", "Cards")).remarks[0]
    with pytest.raises(BacaError, match="holds no numbers"):
        parsed(state, "tier > 5")
    with pytest.raises(BacaError, match="amount > 500"):
        parsed(state, "amount over 500")
    with pytest.raises(BacaError, match="no column “label”"):
        parsed(state, "label = Cards")


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (
            ["1,200.50", "$ 5", "(30)", "12%", "1,200", "۴۲", "-€3", "1e3"],
            [1200.5, 5, -30, 12, 1200, 42, -3, 1000],
        ),
        (["620,50 €", "1.200", "1 200,5", "80"], [620.5, 1200, 1200.5, 80]),
        (["", "n/a", "1.2.3", "5 cats", "A5", "."], [np.nan] * 6),
    ],
)
def test_numbers_are_read_as_people_write_them(cells, numbers):
    np.testing.assert_array_equal(parse_numbers(cells), numbers)


def found(rule, texts, analyzer, columns=None):
    index = TextIndex.build(texts, analyzer, columns=columns)
    return Search(parse(rule, analyzer, index.columns), index).rows().tolist()


def test_dates_are_read_by_their_whole_column_and_never_guessed():
    assert found("on < 2026-04-01", ["a"] * 2, Analyzer(), {"on": ["04/03/2026", "13/04/2026"]}) == [0]
    with pytest.raises(BacaError, match="two ways"):
        parse("on < 2026-04-01", Analyzer(), ColumnTable({"on": ["04/03/2026"]}, 1))


def test_a_pattern_that_backtracks_for_ever_elsewhere_is_answered():
    assert found("/^(a+)+$/", ["a" * 50_000 + "!", "aaa"], Analyzer()) == [1]


def test_rules_of_format_1_keep_their_meaning():
    old = Analyzer("fr", version=1)
    assert found("C", ["C++", "C"], old) == [0, 1] and found("C", ["C++", "C"], Analyzer("fr")) == [1]
    assert found("abonn*", ["l'abonnement", "abonnement"], old) == [1]
    typed = rule_text_1('"quoi?rien" OR "a <id> b~ c" OR ADJ')
    assert found(typed, ["quoi rien", "quoitrien", "a id b c", "adj"], Analyzer("fr")) == [0, 2, 3]
    with pytest.raises(BacaError, match="not a word"):
        parse('"service 👍"', old)


def test_emoji_and_symbol_words_are_mined_but_hide_no_name():
    texts = [f"{sign} {word}" for sign in ("👍", "C++", ".NET") for word in tickets().body[:20]]
    model = BacaClassifier(language="en").fit(texts, np.repeat(["a", "b", "c"], 20))
    assert {"👍", "C++", ".NET"} <= set(model.rules_.rule)
    words = Analyzer("en", strip_private=True).words(
        "Hi Zed 👋\nmy card never came 😡\nThanks 🙏\nAnn Quill 😊"
    )
    learnt = {word.form for word in words if not word.kind}
    assert "😡" in learnt and not learnt & {"zed", "ann", "quill"}


def test_arabic_parents_are_not_cut_like_a_conjunction():
    assert found("والد", ["الوالد", "والدته", "والدة", "الدته"], Analyzer("ar")) == [0, 1, 2]


def test_a_pattern_sees_windows_line_ends_as_any_other():
    text = "Hello\r\n\r\nORD-1\r\nORD-2 and\r\nORD-3\r\n"
    search = Search(parse(r"/^ORD-\d$/", Analyzer()), TextIndex.build([text], Analyzer()))
    assert search.rows().tolist() == [0]
    assert [text[start:end] for start, end in search.spans(0)] == ["ORD-1", "ORD-3"]


def test_persian_digits_may_have_thousands_separators():
    assert parse_numbers(["۱٬۲۰۰", "۱٬۲۰۰٬۰۰۰", "۰٫۵"]).tolist() == [1200, 1_200_000, 0.5]
