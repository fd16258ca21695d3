"""Turns what a note writes into dates, from the day of writing and the last date that it gave."""

from dataclasses import dataclass
from datetime import date, timedelta

from etl.timing import periods
from etl.timing.expressions import Date, Length
from etl.timing.periods import When
from etl.timing.wordlists import YEARS_FROM_LAST_DATE, YEARS_FROM_NOTE

_CENTURY_PIVOT = 50


@dataclass(slots=True)
class Clock:
    noted: date | None
    today: date | None  # not `noted` where a discharge summary tells of the admission
    last: When | None = None
    last_is_near: bool = False  # it stands in this sentence
    lost: bool = False  # the story is at an unknown time, so neither it nor the note can give a date its year

    def follow(self, when: When | None) -> None:
        self.last, self.last_is_near, self.lost = when, True, when is None

    def forget(self) -> None:
        self.last, self.lost = None, False

    def present(self) -> When | None:
        return When(self.today, "day", stated=False) if self.today else None

    def read(self, time: Date | Length) -> When | None:
        """None if it is unknown, impossible, or after the note."""
        when = self._count_back(time) if isinstance(time, Length) else self._complete(time)
        return self._unless_future(when)

    def next_day(self) -> When | None:
        if not self.last or self.last.precision != "day" or self.last.first_day == date.max:
            return None
        return self._unless_future(When(self.last.first_day + timedelta(days=1), "day"))

    def _unless_future(self, when: When | None) -> When | None:
        return None if when and self.noted and when.first_day > self.noted else when

    def _count_back(self, length: Length) -> When | None:
        # A stay is short beside months and years, so the note's date serves for an unknown day of admission.
        today = self.today or (self.noted if length.unit in ("month", "year") else None)
        return periods.before(today, length.amount, length.unit) if today and length.amount is not None else None

    def _complete(self, written: Date) -> When | None:
        year, month, day, _, months_ago = written
        if year is not None:
            full_year = self._year(year)
            return periods.on(full_year, month, day) if full_year else None
        if months_ago is not None:
            named = periods.before(self.today, months_ago, "month") if self.today else None
            return periods.on(named.first_day.year, named.first_day.month, day) if named else None
        return self._supply_year(month, day) if month and not self.lost else None

    def _supply_year(self, month: int, day: int | None) -> When | None:
        if not self.last:
            return periods.most_recent(self.noted, month, day) if self.noted else None
        carried = periods.following(self.last, month, day)
        if carried and self.noted and not self.last_is_near and periods.may_be_recent(carried, self.noted, month, day):
            return None
        return carried

    def _year(self, year: int | str) -> int | None:
        if isinstance(year, int):
            latest = self.noted.year % 100 if self.noted else _CENTURY_PIVOT
            return year if year >= 100 else year + (2000 if year <= latest else 1900)
        if year in YEARS_FROM_NOTE:
            return self.noted.year + YEARS_FROM_NOTE[year] if self.noted else None
        return self.last.first_day.year + YEARS_FROM_LAST_DATE[year] if self.last else None
