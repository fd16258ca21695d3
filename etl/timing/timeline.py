"""What has been decided about each stretch of a note."""

from bisect import bisect_left
from typing import Generic, TypeVar

from etl.timing.periods import When

Value = TypeVar("Value")


class Track(Generic[Value]):
    """Each value holds from its start to the next one's."""

    __slots__ = ("current", "starts", "values")

    def __init__(self, first: Value) -> None:
        self.starts, self.values, self.current = [0], [first], first

    def set(self, start: int, value: Value) -> None:
        """Overrules whatever was set from `start` on."""
        while self.starts and self.starts[-1] >= start:
            self.starts.pop()
            self.values.pop()
        self.starts.append(start)
        self.values.append(value)
        self.current = value

    def before(self, position: int) -> Value | None:
        earlier = bisect_left(self.starts, position)
        return self.values[earlier - 1] if earlier else None


class Timeline:
    """The two lists of spans are exceptions to the tracks, such as the 胃癌 of 胃癌术后."""

    __slots__ = ("dates", "history", "past_spans", "undated_spans")

    def __init__(self, opening: When | None) -> None:
        self.dates: Track[When | None] = Track(opening)
        self.history = Track(False)
        self.past_spans: list[tuple[int, int]] = []
        self.undated_spans: list[tuple[int, int]] = []

    def mark_undated_past(self, start: int, end: int) -> None:
        self.past_spans.append((start, end))
        self.undated_spans.append((start, end))
