import json

import pytest
from lxml import html

from baca_gui.project import jobs, storage
from baca_gui.project.editing.rule_commands import set_note
from tests.evaluation.corpora import topics, trained

MARKUP = "<img src=x onerror=alert(1)> & ورزش"


@pytest.fixture
def saved(tmp_path):
    """Writes a project and a test file, and gives their paths."""

    def save(state, test):
        storage.save_project(jobs.finish(state).state, tmp_path / "p.baca")
        rows = (
            {"text": text, "label": list(labels)}
            for text, labels in zip(test.texts, test.labels, strict=True)
        )
        (tmp_path / "test.jsonl").write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
        return tmp_path / "p.baca", tmp_path / "test.jsonl"

    return save


def test_labels_are_respelled_unknown_classes_are_wrong_and_the_unlabelled_left_out(baca, saved):
    state, test = trained(topics()), topics(60, seed=1)
    right = jobs.finish(state).state.model.classify_texts(test.texts).label == [0, 1, 2] * 20
    odd = test.with_classes_mapped({"alpha": "ALPHA", "beta": "delta", "gamma": None})
    scores = json.loads(baca("evaluate", *saved(state, odd), "--json"))
    assert (scores["documents"], scores["accuracy"]) == (40, right[::3].sum() / 40)
    assert scores["per_class"]["delta"] == {
        "precision": 0,
        "recall": 0,
        "f1": 0,
        "documents": 20,
        "predicted": 0,
    }


def test_a_class_to_find_is_scored_against_the_rest(baca, saved):
    scores = json.loads(
        baca("evaluate", *saved(trained(topics(), positive="beta"), topics(60, seed=1)), "--json")
    )
    assert {name: each["documents"] for name, each in scores["per_class"].items()} == {
        "beta": 20,
        "not beta": 40,
    }
    assert scores["macro_f1"] > 0.7


def test_the_min_margin_is_obeyed(baca, saved):
    state = trained(topics())
    paths = saved(
        jobs.change_settings(state, state.settings.changed(min_margin=2.5)).state, topics(60, seed=1)
    )
    scores = json.loads(baca("evaluate", *paths, "--json"))
    assert 0 < scores["too_close_to_call"] == round(60 * (1 - scores["decided_share"])) < 60
    assert f"decides on {scores['decided_share']:.1%}" in baca("evaluate", *paths)


def test_the_report_escapes_everything_quotes_nothing_and_owns_up_to_known_documents(baca, saved, tmp_path):
    corpus = topics().with_classes_mapped({"alpha": MARKUP})
    state = trained(corpus)
    state = set_note(state, state.model.rules.ids[:1], "<script>why</script>").state
    baca("evaluate", *saved(state, corpus), "--report", tmp_path / "r.html")
    page = html.parse(tmp_path / "r.html").getroot()
    assert not page.xpath("//img | //script | //link | //@src | //blockquote")
    assert set(page.xpath("//@href")) == {f"#{each}" for each in page.xpath("//@id")}
    text = page.text_content()
    assert MARKUP in text and "<script>why</script>" in text and "learnt from 240 of the 240" in text
    assert not any(document in text for document in corpus.texts)
    assert len(page.xpath("//div[@class='rules']//tbody/tr")) == len(jobs.finish(state).state.model.rules)


def test_what_cannot_be_scored_is_refused(refusal, saved):
    state = trained(topics())
    paths = saved(state, topics(60).with_classes_mapped({"alpha": "x", "beta": "y", "gamma": "z"}))
    assert "none of the model's classes" in refusal("evaluate", *paths)
    assert "end its name in .html" in refusal("evaluate", *paths, "--report", paths[0])
