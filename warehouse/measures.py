"""What several doses, or several results, come to."""

from collections.abc import Sequence
from typing import Protocol


class Measure(Protocol):
    @property
    def number(self) -> float | None: ...
    @property
    def unit(self) -> str | None: ...
    @property
    def comparator(self) -> str | None: ...


def sum_up(values: Sequence[Measure]) -> tuple[float | None, float | None, str | None]:
    """<10 is no sign of anything above 5, nor >1 of anything below it. The unit is one that they all have."""

    def without(sign: str) -> list[float]:
        return [value.number for value in values if value.number is not None and sign not in (value.comparator or "")]

    units = {value.unit for value in values}
    return min(without(">"), default=None), max(without("<"), default=None), units.pop() if len(units) == 1 else None
