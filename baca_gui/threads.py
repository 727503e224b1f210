"""Running `nogil` kernels side by side."""

import os
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import AbstractContextManager
from functools import cache
from typing import Any, TypeVar, cast

Item = TypeVar("Item")
Result = TypeVar("Result")
Other = TypeVar("Other")

MAX_THREADS = 8
# Kept, because starting a thread takes as long as classifying a few thousand short texts.
_pool = ThreadPoolExecutor(4 * MAX_THREADS, "kernels")


def thread_count() -> int:
    """The cores that this process may use, or `BACA_THREADS` if that is set."""
    chosen = os.environ.get("BACA_THREADS", "")
    if chosen.isdecimal():
        return max(1, int(chosen))
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MAX_THREADS)


def one_blas_thread() -> AbstractContextManager[Any]:
    return cast(AbstractContextManager[Any], _libraries().limit(limits=1, user_api="blas"))


@cache
def _libraries() -> Any:
    """Those loaded by the first call, which comes after SciPy's."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def map_threads(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """`function` of each item, in order. An exception drops the items that have not started."""
    workers = min(thread_count(), len(items))
    if workers <= 1:
        return [function(item) for item in items]
    results: list[Any] = [None] * len(items)
    waiting = deque(range(len(items)))

    def work() -> None:
        while True:
            try:
                number = waiting.popleft()
            except IndexError:
                return
            try:
                results[number] = function(items[number])
            except BaseException:
                waiting.clear()
                raise

    # The caller works too and waits only for helpers that began, so a busy pool can never block it.
    helpers = [_pool.submit(work) for _ in range(workers - 1)]
    try:
        work()
    finally:
        begun = [helper for helper in helpers if not helper.cancel()]
        wait(begun)
    for helper in begun:
        helper.result()
    return results


def side_by_side(first: Callable[[], Result], second: Callable[[], Other]) -> tuple[Result, Other]:
    """The results of two jobs. With one thread they run in this order."""
    jobs: list[Callable[[], Any]] = [first, second]
    one, other = map_threads(lambda job: job(), jobs)
    return one, other
