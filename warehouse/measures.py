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


def written_units(values: Sequence[Measure]) -> set[str]:
    return {value.unit for value in values if value.unit}


def sum_up(values: Sequence[Measure]) -> tuple[float | None, float | None, str | None]:
    """<10 is no sign of anything above 5, nor >1 of anything below it.

    Where one unit is written, only the numbers that have it count: a bare one may be on another scale.
    """
    units = written_units(values)
    unit = units.pop() if len(units) == 1 else None
    counted = [value for value in values if unit is None or value.unit == unit]

    def without(sign: str) -> list[float]:
        return [own.number for own in counted if own.number is not None and sign not in (own.comparator or "")]

    return min(without(">"), default=None), max(without("<"), default=None), unit
