"""The threads that run a model's batches, and those that keep them supplied with shards."""

import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from functools import cache
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
SHARDS_AHEAD = 2  # so that one shard's batches are waiting when the other's end


class _Supplier(threading.local):
    abandoned = threading.Event()  # on a thread of `map_ahead`: set once nobody waits for its results


_supplier = _Supplier()


class Workers:
    """Threads that last, since PyTorch keeps much of a GPU's state by thread. Their number bounds the memory."""

    def __init__(self, count: int, set_up: Callable[[], None] | None = None) -> None:
        self.count = count
        self._pool_of = cache(lambda _process: ThreadPoolExecutor(count, initializer=set_up))  # a fork has no threads
        self._pool_of(os.getpid())

    def map(self, work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        return list(_in_order(self._pool_of(os.getpid()), work, items, self.count))


def map_ahead(
    work: Callable[[Item], Result], items: Iterable[Item], ahead: int = SHARDS_AHEAD
) -> Generator[Result, None, None]:
    """Like `map`, but `work` runs on threads, on that many items at once. Items are drawn on the caller's thread.

    Ending early also ends any `Workers.map` within `work`, so that Ctrl-C waits for a few batches and not for a shard.
    """
    abandoned = threading.Event()
    with ThreadPoolExecutor(ahead, initializer=setattr, initargs=(_supplier, "abandoned", abandoned)) as pool:
        try:
            yield from _in_order(pool, work, items, ahead)
        finally:
            abandoned.set()


def _in_order(
    pool: Executor, work: Callable[[Item], Result], items: Iterable[Item], ahead: int
) -> Generator[Result, None, None]:
    started: deque[Future[Result]] = deque()
    try:
        for item in items:
            if _supplier.abandoned.is_set():
                raise CancelledError
            started.append(pool.submit(work, item))
            if len(started) > ahead:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()
    finally:
        for future in started:
            future.cancel()
