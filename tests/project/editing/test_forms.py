import pytest

from baca_gui.corpus.corpus import Corpus
from baca_gui.project import jobs, storage
from baca_gui.project.editing import rule_commands
from baca_gui.project.editing.forms import forms_of, set_form
from baca_gui.project.editing.preview import matching_rows
from baca_gui.rules.syntax import RuleSyntaxError
from baca_gui.settings import Settings


def project(language, wanted, unwanted):
    texts = [wanted, wanted, f"{unwanted} {wanted}", unwanted, unwanted, unwanted]
    corpus = Corpus(
        "forms", [f"{text} x{row}y" for row, text in enumerate(texts)], [("a",)] * 3 + [("b",)] * 3
    )
    settings = Settings(language=language)
    return jobs.train(jobs.start(corpus, settings), settings).state


def own_rule(state):
    return state.edits.shown


@pytest.mark.parametrize(
    ("language", "rule", "wanted", "unwanted", "form"),
    [
        ("tr", "oy", "oy", "oyun", "oyun"),
        ("fa", "باشگاه", "باشگاه", "باشیم", "باشیم"),
        ("en", "account*", "accounts", "Accounting", "Accounting"),
        ("en", '"my account"', "my account", "my accounting", "accounting"),
        ("en", "open NEAR/1 account AND NOT zebra", "open account", "accounting open", "accounting"),
    ],
)
def test_a_form_is_left_out_but_a_document_with_both_still_matches(
    language, rule, wanted, unwanted, form, tmp_path
):
    state = rule_commands.write_rule(project(language, wanted, unwanted), rule, "a").state
    before = own_rule(state)
    found = forms_of(state, before)
    assert [(each.word.spelling, each.documents, each.share) for each in found[:1]] == [(form, 4, 0.25)]
    assert (len(found), found[1].documents, found[1].share) == (2, 3, 1)
    storage.save_project(set_form(state, before, found[0].word, False).state, tmp_path / "a.baca")
    state = storage.load_project(tmp_path / "a.baca")
    assert matching_rows(state, own_rule(state)).tolist() == [0, 1, 2]
    assert [each.left_out for each in forms_of(state, own_rule(state))] == [True, False]
    assert own_rule(set_form(state, own_rule(state), found[0].word, True).state).ids == before.ids


def test_a_form_that_no_document_had_still_matches():
    state = rule_commands.write_rule(
        project("en", "account", "accounting"), "account EXCEPT(accounting)", "b", True
    ).state
    labels = state.model.label_names(state.model.classify_texts(["ACCOUNTS", "Accounting"], reasons=False))
    basis = state.model.classify_texts(["ACCOUNTS", "Accounting"]).margin
    assert labels[0] == ("b",) and basis[0] == float("inf") != basis[1]


@pytest.mark.parametrize(
    "text", ["a EXCEPT()", "a EXCEPT(b c)", "a EXCEPT(b", "EXCEPT(b)", "(a AND c) EXCEPT(b)"]
)
def test_a_wrong_except_is_refused(text):
    with pytest.raises(RuleSyntaxError, match="EXCEPT"):
        rule_commands.parsed(project("en", "account", "accounting"), text)


def test_a_word_is_not_spelled_as_the_form_that_it_has_lost():
    state = rule_commands.write_rule(project("tr", "oy", "oyun"), "oyun", "a").state
    game = forms_of(state, own_rule(state))[0].word
    assert own_rule(set_form(state, own_rule(state), game, False).state).texts() == ["oy EXCEPT(oyun)"]
