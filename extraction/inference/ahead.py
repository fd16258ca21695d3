"""Keeps a model busy while its caller prepares the next piece of work and uses the last."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class _Worker(threading.local):
    abandoned = threading.Event()  # on a thread of ours: set once nobody waits for its results


_worker = _Worker()


def map_ahead(work: Callable[[Item], Result], items: Iterable[Item], ahead: int) -> Generator[Result, None, None]:
    """Like `map`, but `work` runs on threads, on that many items at once. Items are drawn on the caller's thread.

    Ending early also ends any `map_ahead` within `work`, so that Ctrl-C waits for a batch and not for a shard.
    """
    started: deque[Future[Result]] = deque()
    abandoned = threading.Event()
    pool = ThreadPoolExecutor(ahead, initializer=setattr, initargs=(_worker, "abandoned", abandoned))
    try:
        for item in items:
            if _worker.abandoned.is_set():
                raise CancelledError
            started.append(pool.submit(work, item))
            if len(started) > ahead:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()
    finally:
        abandoned.set()
        pool.shutdown(cancel_futures=True)
