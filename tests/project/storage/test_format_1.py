"""Files that the release wrote. They, and the values that it read from them, are never made again."""

import json
from dataclasses import fields

import pytest

from baca_gui import load_model
from baca_gui.cli import main
from baca_gui.errors import BacaWarning
from baca_gui.model_file import archive
from baca_gui.model_file.versions import Versions
from baca_gui.project import storage
from baca_gui.project.saved_model import load_model_file
from baca_gui.settings import Settings
from tests.project.storage.make_fixtures import FOLDER
from tests.project.storage.stored_values import of_model_file, of_project

OLD = FOLDER / "format-1"
STEMS = {"edits": FOLDER / "version-1", "search": OLD / "search", "paper": OLD / "paper"}


def released(name):
    return json.loads((OLD / f"{name}.json").read_text("utf-8"))


def assert_holds(found, expected, place=""):
    """Later formats may add values, but lose or change none."""
    if not isinstance(expected, dict) or not expected:
        assert found == expected, place
        return
    for name, value in expected.items():
        assert_holds(found[name], value, f"{place}/{name}")


def values_of(state):
    """Format 1's "working" model has become the twin of its "final" one, where documents are held back."""
    final = state.model if state.twin or not state.dataset.holds_back else None
    return of_project(state, state.measured.model, final)


@pytest.mark.parametrize("name", STEMS)
def test_every_stored_value_comes_back_and_survives_a_save(name, tmp_path, recwarn):
    expected = released(name)
    assert_holds(of_model_file(load_model_file(f"{STEMS[name]}-model.baca")), expected["model"])
    state, stamp = storage.open_project(f"{STEMS[name]}-project.baca")
    assert_holds(values_of(state), expected["project"])
    storage.save_project(state, tmp_path / "p.baca", stamp=stamp)
    assert_holds(values_of(storage.load_project(tmp_path / "p.baca")), expected["project"])
    assert not stamp.notices and not [each for each in recwarn if each.category is BacaWarning]


def test_no_setting_of_the_search_fixture_could_pass_by_being_a_default():
    names = released("search")["project"]["settings"].keys()
    settings = load_model_file(OLD / "search-model.baca").settings
    same = {each.name for each in fields(Settings) if getattr(settings, each.name) == each.default}
    # Ignoring HTML and repeated lines may be the default here, but the other fixtures have both off.
    assert len(names) == 25 and same & names <= {"strip_html", "strip_repeated"}


# What the release gave with PyStemmer 3.0, which cuts "international" to "intern".
UNDER_3_0 = {
    "international": ("Abroad", 0.654),
    "my university": ("Abroad", 0),
    "an international organization": ("Abroad", 0.654),
    "emergency help desk": ("Abroad", 0),
    "local international shop parcel": ("Abroad", 0.312),
}


@pytest.mark.parametrize("kind", ["model", "project"])
def test_rules_saved_under_another_stemmer_still_match(kind, capsys):
    path = OLD / f"pystemmer-3.0-{kind}.baca"
    with pytest.warns(BacaWarning, match='another stemmer.*"international"'):
        model = load_model(path)
    scores = model.model_.classify_texts(list(UNDER_3_0)).scores[:, 0].round(3)
    assert list(zip(model.predict(list(UNDER_3_0)), scores, strict=True)) == list(UNDER_3_0.values())
    assert model.predict(["an intern", "the universe"]).tolist() == [None, None]
    assert main(["explain", str(path), "--text", "international"]) == 0
    assert capsys.readouterr().err.startswith(f"{path.name} was saved with another stemmer")


def test_edits_follow_their_rules_to_the_new_stems(tmp_path):
    state, stamp = storage.open_project(OLD / "pystemmer-3.0-project.baca")
    assert "1 word" in stamp.notices[0] and state.model.rules.among(state.edits.rules.ids).sum() == 2
    assert "'internat'" in repr(state.edits.rules.expressions[1])
    storage.save_project(state, tmp_path / "p.baca")
    assert not storage.open_project(tmp_path / "p.baca")[1].notices


def test_another_version_is_named(tmp_path, monkeypatch):
    state, now = storage.load_project(OLD / "search-project.baca"), Versions.installed()
    with monkeypatch.context() as patched:
        patched.setattr(archive.Versions, "installed", lambda: Versions(now.baca, "2.2", "70.1"))
        storage.save_project(state, tmp_path / "p.baca")
    (notice,) = storage.open_project(tmp_path / "p.baca")[1].notices
    assert (
        f"PyStemmer 2.2 (now {now.stemmer}), ICU 70.1 (now {now.icu})" in notice and "None changed" in notice
    )
