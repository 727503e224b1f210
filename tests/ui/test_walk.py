from baca_gui.ui.widgets import dialogs
from tests.ui.driving import RESIDENTS, SUPPORT
from tests.ui.walking import Walk


def test_a_random_walk_raises_nothing_and_comes_to_rest(desktop, monkeypatch, tmp_path):
    walk = Walk(0, tmp_path)
    monkeypatch.setattr(dialogs, "present", walk.present)
    for _ in range(300):
        walk.step()
    session = walk.window.session
    walk.end()
    assert session.history is not None and {"_drag", "_label", "_train", "_undo"} <= {
        each.split()[0] for each in walk.log
    }


def test_a_random_walk_from_no_labels_raises_nothing(desktop, monkeypatch, tmp_path):
    walk = Walk(1, tmp_path)
    monkeypatch.setattr(dialogs, "present", walk.present)
    monkeypatch.setattr("tests.ui.walking.SAMPLES", [RESIDENTS] * 4)
    monkeypatch.setattr("tests.ui.walking.PAGES", ["Label"] * 4 + ["Corpus", "Tree", "Evaluate"])
    for _ in range(150):
        walk.step()
    walk.end()
    assert sum(each.startswith("_label") for each in walk.log) > 1


def test_a_random_walk_through_batches_versions_and_merges_raises_nothing(desktop, monkeypatch, tmp_path):
    walk = Walk(2, tmp_path)
    walk.batch_weight = 80
    monkeypatch.setattr(dialogs, "present", walk.present)
    monkeypatch.setattr("tests.ui.walking.SAMPLES", [SUPPORT] * 4)
    tabs = {"AnswersTab", "CountsTab", "ChangesTab", "CheckTab"}
    wanted = tabs | {"Name this version", "Compare versions", "Merge a copy"}
    while len(walk.log) < 60 or (len(walk.log) < 400 and not wanted <= walk.seen):
        walk.step()
    walk.end()
    assert wanted <= walk.seen
