import numpy as np
import pytest

from baca_gui import BacaClassifier, BacaError, suspect_labels
from tests.learning.tfp.topics import TOPICS, documents

TEXTS, TRUTH = documents(300)


def spoiled(labels, every=10):
    wrong = set(range(3, len(labels), every))
    other = dict(zip(TOPICS, np.roll(TOPICS, 1).tolist(), strict=True))
    return [other[label] if row in wrong else label for row, label in enumerate(labels)], wrong


def test_wrong_labels_come_first_with_the_right_suggestion():
    labels, wrong = spoiled(TRUTH)
    found = suspect_labels(TEXTS, labels)
    assert list(found.columns) == ["position", "label", "suggested", "score"]
    first = found.head(len(wrong))
    assert set(first.position) == wrong and found.score.is_monotonic_decreasing
    assert list(first.suggested) == [TRUTH[row] for row in first.position]
    assert list(first.label) == [labels[row] for row in first.position]
    assert found.score.sum() == pytest.approx(len(wrong), abs=2)


def test_clean_labels_are_left_alone():
    assert suspect_labels(TEXTS, TRUTH).score.sum() < 1


def test_positions_count_unlabelled_texts_and_labels_keep_their_type():
    numbers = [None if row % 3 == 0 else TOPICS.index(label) for row, label in enumerate(TRUTH)]
    numbers[100] = 3
    assert suspect_labels(TEXTS, numbers, seed=1).iloc[0].tolist()[:3] == [100, 3, 0]


def test_copies_of_a_wrong_label_do_not_vouch_for_each_other():
    texts = [*TEXTS, *(f"Re: {TEXTS[0]} {number}" for number in range(6))]
    found = suspect_labels(texts, ["food", *TRUTH[1:], *["food"] * 6])
    assert set(found.position[found.score > 0.5]) == {0, *range(300, 306)}


def test_a_tiny_class_is_not_doubted_for_being_tiny():
    found = suspect_labels([*TEXTS, "zebra any1 any2 stripes"], [*TRUTH, "zoo"])
    assert 300 not in set(found.position)


def test_among_few_labels_a_class_that_the_models_cannot_learn_is_not_doubted():
    rows = [row for row, label in enumerate(TRUTH) if label in TOPICS[:2]][:30]
    labels = [TRUTH[row] for row in rows]
    alike = [place for place, label in enumerate(labels) if label == TOPICS[0]][::3][:4]
    labels = ["other" if place in alike else label for place, label in enumerate(labels)]
    assert not set(suspect_labels([TEXTS[row] for row in rows], labels).position) & set(alike)


def test_missing_and_spurious_labels_are_found_among_several():
    texts = [*TEXTS, *(f"{TEXTS[row]} {TEXTS[299 - row]}" for row in range(100))]
    labels = [*((each,) for each in TRUTH), *((TRUTH[row], TRUTH[299 - row]) for row in range(100))]
    given = list(labels)
    given[350], given[8] = labels[350][:1], ("sport", "food")
    first = suspect_labels(texts, given).head(2)
    assert dict(zip(first.position, first.suggested, strict=True)) == {
        350: tuple(sorted(labels[350])),
        8: ("sport",),
    }


@pytest.mark.parametrize(
    ("texts", "labels", "cause"),
    [
        (TEXTS[:6], TRUTH[:6], "label some more"),
        (TEXTS, ["sport"] * 300, "two classes"),
        (TEXTS, [None] * 300, "label some more"),
        ([], [], "label some more"),
        ([letter * 4 for letter in "bcdfghjklmnp"], ["a", "b"] * 6, "no word in common"),
        (TEXTS, TRUTH[:5], "pass one each"),
    ],
)
def test_what_cannot_be_checked_is_refused(texts, labels, cause):
    with pytest.raises(BacaError, match=cause):
        suspect_labels(texts, labels)


def test_an_unknown_setting_is_refused():
    with pytest.raises(BacaError, match="colour"):
        suspect_labels(TEXTS, TRUTH, colour="red")


def test_wrong_labels_are_named_when_they_put_a_target_out_of_reach():
    def notices(labels, target):
        return " ".join(BacaClassifier(target_precision=target).fit(TEXTS, labels).notices_)

    assert "Wrong labels stand in the way" in notices(spoiled(TRUTH)[0], 0.97)
    clean = notices(TRUTH, 0.999)
    assert "out of reach" in clean and "Wrong labels" not in clean
