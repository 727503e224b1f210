import pytest

from baca_gui.threads import map_threads


@pytest.fixture(autouse=True)
def several_threads(monkeypatch):
    monkeypatch.setenv("BACA_THREADS", "8")


def test_results_come_in_order_however_deeply_calls_nest():
    def tree(depth):
        return [depth] if depth == 4 else [x for part in map_threads(tree, [depth + 1] * 4) for x in part]

    assert map_threads(str, range(100)) == list(map(str, range(100)))
    assert tree(0) == [4] * 256


def test_an_exception_on_any_thread_reaches_the_caller():
    for bad in range(20):
        with pytest.raises(ZeroDivisionError):
            map_threads(lambda item, bad=bad: 1 / (item - bad), range(20))
