import random

import pandas as pd
import pytest

from baca_gui import BacaClassifier, BacaError
from baca_gui.cli import main
from baca_gui.project.saved_model import load_model_file


def tickets(size=400, seed=0):
    """The text tells Cards from the rest, and the columns tell the rest apart, though not without fail."""
    rng, rows = random.Random(seed), []
    for number in range(size):
        queue = rng.choice(["Cards", "Gold", "Large", "Recent"])
        told = queue if rng.random() < 0.88 else rng.choice(["Gold", "Large", "Recent"])
        words = rng.sample(["please", "help", "money", "today", "account", "problem", "app", "bank"], 4)
        rows.append(
            {
                "text": " ".join(words) + (" card" if queue == "Cards" else ""),
                "tier": rng.choice(["Gold", "gold "]) if told == "Gold" else "basic",
                "amount": rng.randint(600, 999) if told == "Large" else rng.randint(1, 400),
                "created": f"2026-{9 if told == 'Recent' else rng.randint(1, 6):02}-{rng.randint(1, 28):02}",
                "noise": rng.choice("abc"),
                "team": f"team {queue}",
                "customer": f"Anna {queue}",
                "reply": f"{queue.lower()}@example.com",
                "serial": 7_654_321 + number,
                "queue": queue,
            }
        )
    return pd.DataFrame(rows)


def fitted(*columns):
    table = tickets()
    return BacaClassifier(learn_columns=columns).fit(table.drop(columns="queue"), table["queue"])


def test_categories_numbers_and_dates_are_learnt_only_when_ticked():
    test = tickets(seed=1)
    plain, model = fitted(), fitted("Tier", "amount", "created", "noise")
    assert plain.score(test, test["queue"]) < 0.6 < 0.8 < model.score(test, test["queue"])
    assert not plain.rules_["rule"].str.contains("[=<]").any()
    rules = model.rules_[model.rules_["weight"] > 0]
    for name, start in (("Gold", "tier = "), ("Large", "amount >= "), ("Recent", "created >= ")):
        assert rules[rules["class"] == name]["rule"].str.startswith(start).any()
    assert not model.rules_["rule"].str.contains("noise").any()
    assert not any("gives the label away" in notice for notice in model.notices_)


def test_a_column_that_gives_the_label_away_is_named():
    assert any('"team" gives the label away' in notice for notice in fitted("team", "noise").notices_)


def test_private_values_are_not_learnt():
    model = fitted("customer", "reply", "serial")
    assert not model.rules_["rule"].str.contains("Anna|example|76543").any()
    assert sum("Nothing is learnt" in notice for notice in model.notices_) == 3


def test_an_unknown_column_is_refused():
    with pytest.raises(BacaError, match='no column "level"'):
        fitted("level")


def test_the_flag_is_saved_with_the_model(tmp_path):
    tickets().to_csv(tmp_path / "t.csv", index=False)
    flags = ["--label-column", "queue", "--learn-columns", "tier", "--learn-columns", "amount"]
    assert main(["train", str(tmp_path / "t.csv"), *flags, "-o", str(tmp_path / "p.baca")]) == 0
    stored = load_model_file(tmp_path / "p.baca")
    assert stored.settings.learn_columns == ("tier", "amount")
    assert any(text.startswith("tier = ") for text in stored.model.rules.texts())


def with_column(name, values, signed=False):
    table = tickets()[["text", "queue"]].copy()
    rng, queues = random.Random(1), sorted(set(table["queue"]))
    table[name] = [
        values[queues.index(each)] if rng.random() < 0.7 else rng.choice(values) for each in table["queue"]
    ]
    if signed:
        table["text"] += "\n\nKind regards,\n" + table[name]
    model = BacaClassifier(learn_columns=[name], text_columns="text", language="en")
    return model.fit(table.drop(columns="queue"), table["queue"]).rules_["rule"].str.contains(" = ").any()


@pytest.mark.parametrize(
    "values",
    [
        ["Anna Müller", "Jan van Dijk", "Özlem Yılmaz", "Mark Money"],
        ["MÜLLER, ANNA", "DIJK, JAN", "ROSSI, OLGA", "unknown"],
        ["رضا احمدی", "مریم کریمی", "علی موسوی", "سارا رحیمی"],
    ],
)
def test_a_column_of_persons_is_known_by_its_values(values):
    assert not with_column("Feld 7", values)


def test_single_names_are_known_by_the_header_or_by_signing():
    names = ["Anna", "Olga", "Ivan", "Yuki"]
    assert not with_column("Kunde", names) and not with_column("Prénom", names)
    assert not with_column("Feld 7", names, signed=True)


@pytest.mark.parametrize(
    "values",
    [["Gold", "Silver", "Bronze", "Basic"], ["Credit Card", "Savings Account", "Mobile App", "Fixed Bond"]],
)
def test_capitalised_categories_are_still_learnt(values):
    assert with_column("Feld 7", values)
