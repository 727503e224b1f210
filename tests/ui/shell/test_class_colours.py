from itertools import combinations

import numpy as np
import pytest

from baca_gui.project import jobs
from baca_gui.project.editing import commands, rule_commands
from baca_gui.project.storage import load_project, save_project
from baca_gui.ui.widgets import theme
from tests.ui.driving import open_trained, wait_until_idle

SRGB_TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def cielab(colour):
    linear = ((np.array(colour.getRgbF()[:3]) + 0.055) / 1.055) ** 2.4
    x, y, z = np.cbrt(SRGB_TO_XYZ @ linear / SRGB_TO_XYZ.sum(axis=1))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("mode", ["light", "dark"])
def test_no_two_of_the_first_ten_look_alike(desktop, mode):
    theme.apply(mode)
    theme.set_classes("abcdefghij")
    colours = [cielab(theme.class_colour(name)) for name in [*"abcdefghij", None]]
    assert min(np.linalg.norm(one - other) for one, other in combinations(colours, 2)) > 30


def test_adding_renaming_dropping_and_reopening_recolour_no_class(window, tmp_path):
    def colours():
        wait_until_idle(window)
        return {name: theme.class_colour(name).name() for name in window.session.state.classes}

    open_trained(window)
    before, session = colours(), window.session
    session.apply(commands.relabel, {0: ("Abuse",)})
    session.apply(rule_commands.write_rule, "aardvark", "Aardvarks")
    added = colours()
    assert before.items() < added.items() and len(set(added.values())) == len(before) + 2
    session.apply(jobs.map_classes, {"Billing": "Money"})
    session.apply(jobs.map_classes, {"Account": None})
    added["Money"] = added.pop("Billing")
    del added["Account"]
    assert colours() == added
    save_project(session.state, tmp_path / "p.baca")
    session.open(load_project(tmp_path / "p.baca"))
    assert colours() == added
