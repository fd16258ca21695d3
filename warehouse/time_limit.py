"""One clock for a query, from its start to its last row, whichever engine runs it."""

import math
import time
from typing import Any, Self

from warehouse.errors import QueryTimeoutError, StoreError

_MAX_MILLISECONDS = 2**31 - 1  # PostgreSQL's


class TimeLimit:
    """0 is no limit. The engine must stop itself: this turns its error into one that says why."""

    def __init__(self, seconds: float) -> None:
        self._seconds, self._end = seconds, time.monotonic() + (seconds or math.inf)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _kind: Any, error: BaseException | None, _traceback: Any) -> None:
        if isinstance(error, StoreError) and self.is_over():
            raise self._error() from None

    def is_over(self) -> bool:
        return time.monotonic() >= self._end

    def milliseconds_left(self) -> int:
        """As engines take it: 0 for no limit."""
        left = 1000 * (self._end - time.monotonic())
        if left <= 0:
            raise self._error()
        return math.ceil(left) if left < _MAX_MILLISECONDS else 0

    def _error(self) -> QueryTimeoutError:
        return QueryTimeoutError(
            f"The query was stopped at its time limit of {self._seconds:g} s. Narrow it, "
            "or raise --timeout or EMRKB_QUERY_SECONDS; 0 is no limit."
        )
