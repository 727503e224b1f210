from math import comb

import numpy as np
import pytest

from baca_gui.evaluation.stopping import CONFIDENCE, confidence, still_to_read


def test_the_confidence_is_that_of_drawing_none_of_the_missing():
    # With 40 found, 3 more would put recall below 95%. The last 60 of 100 held none of them.
    assert confidence([1] * 40 + [0] * 60, 40) == pytest.approx(1 - comb(97, 60) / comb(100, 60))
    assert confidence([0] * 60, 40, earlier=40) == confidence([1] * 40 + [0] * 60, 40)


def test_nothing_read_gives_no_confidence_and_too_few_left_to_matter_gives_all():
    assert confidence([], 500) == 0 and confidence([1] * 40, 2) == confidence([], 0) == 1
    assert confidence([1] * 35 + [0] * 30, 1000) < 0.1


def test_what_is_still_to_read_is_just_enough():
    read = [1, 0, 1, 1] * 20
    more = still_to_read(read, 900)
    assert (
        confidence(read + [0] * more, 900 - more)
        >= CONFIDENCE
        > confidence(read + [0] * (more - 1), 901 - more)
    )


@pytest.mark.parametrize("lead", [1.0, 2.5])
def test_a_stop_is_seldom_wrong(lead):
    chance, truth, wrong = np.random.default_rng(0), np.arange(400) < 50, 0
    for _ in range(60):
        order = truth[np.argsort(-chance.normal(lead * truth))]
        stop = next(
            read for read in range(100, 401, 10) if confidence(order[:read], 400 - read) >= CONFIDENCE
        )
        wrong += order[:stop].sum() < 0.95 * 50
    assert wrong <= 3
