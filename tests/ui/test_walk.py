from baca_gui.ui.widgets import dialogs
from tests.ui.walking import Walk


def test_a_random_walk_raises_nothing_and_comes_to_rest(desktop, monkeypatch, tmp_path):
    walk = Walk(0, tmp_path)
    monkeypatch.setattr(dialogs, "present", walk.present)
    for _ in range(300):
        walk.step()
    session = walk.window.session
    walk.end()
    assert session.history is not None and {"_drag", "_train", "_undo"} <= {
        each.split()[0] for each in walk.log
    }
