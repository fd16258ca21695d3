"""Calendar arithmetic on dates that may be known only to the month or the year."""

from datetime import date, timedelta
from typing import NamedTuple

_FIRST_YEAR = 1900
_DAYS_IN = {"week": 7, "day": 1, "hour": 1 / 24}
# A date without a year that lies a little before the last one is told out of order; further back, a year has turned.
_OUT_OF_ORDER = timedelta(days=120)
# One that lies a little after the note is an appointment, not a day of last year.
_APPOINTMENT = timedelta(days=90)
# One that lies a little before the note may be of this year, whatever year the story had reached.
_RECENT = timedelta(days=90)


class When(NamedTuple):
    first_day: date
    precision: str
    stated: bool = True  # or else it is only the day of writing


def on(year: int, month: int | None = None, day: int | None = None) -> When | None:
    """None if the calendar has no such date."""
    precision = "year" if month is None else "month" if day is None else "day"
    try:
        first_day = date(year, 1 if month is None else month, 1 if day is None else day)
    except ValueError:
        return None
    return When(first_day, precision) if year >= _FIRST_YEAR else None


def before(today: date, amount: float, unit: str) -> When | None:
    """As precise as its unit. Half a year counts in months, and half a month in days."""
    if unit == "year" and amount % 1 == 0:
        return on(today.year - int(amount))
    if unit == "year" or (unit == "month" and not 0 < amount < 1):
        year, month = divmod(today.year * 12 + today.month - 1 - int(amount * (12 if unit == "year" else 1)), 12)
        return on(year, month + 1)
    day = today.toordinal() - round(amount * _DAYS_IN.get(unit, 30))
    return When(date.fromordinal(day), "day") if day >= date(_FIRST_YEAR, 1, 1).toordinal() else None


def following(last: When, month: int, day: int | None) -> When | None:
    """A date without a year, in a story that has reached `last`."""
    when = on(last.first_day.year, month, day)
    if when and last.first_day - when.first_day > _OUT_OF_ORDER:
        return on(last.first_day.year + 1, month, day)
    return when


def may_be_recent(carried: When, today: date, month: int, day: int | None) -> bool:
    """Whether a date that was given an old year also falls shortly before today."""
    recent = on(today.year - ((month, day or 1) > (today.month, today.day)), month, day)
    return recent is not None and carried.first_day < recent.first_day and today - recent.first_day <= _RECENT


def most_recent(today: date, month: int, day: int | None) -> When | None:
    when = on(today.year, month, day)
    if when and when.first_day - today > _APPOINTMENT:
        return on(today.year - 1, month, day)
    return when
