"""Dates and times, as naive hospital time."""

import re
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from etl.sources.errors import BadValueError, SourceError
from etl.sources.options import DateOrder, ReadOptions
from etl.sources.value_words import AFTERNOON, MONTHS, MORNING
from etl.sources.values import to_token

_HALF_DAY = "|".join(MORNING + AFTERNOON)
_ZONE = r"\s*(?:(?P<utc>z|utc|gmt)?(?P<offset>[+-]\d\d(?::?\d\d)?)?)"
_COMPACT = re.compile(
    rf"""(?P<first>(?:19|20)\d\d)(?P<second>\d\d)(?P<third>\d\d)
    (?:[t\s]?(?P<hour>\d\d)(?::?(?P<minute>\d\d)(?::?(?P<seconds>\d\d)(?:\.?(?P<fraction>\d+))?)?)?)?{_ZONE}""",
    re.VERBOSE,
)
_SEPARATED = re.compile(
    rf"""(?P<first>\d{{1,4}}|[a-z]{{3,9}})[-/.年\s]+(?P<second>\d\d?|[a-z]{{3,9}})[-/.,月\s]+(?P<third>\d{{1,4}})\s*[日号]?
    (?:(?:(?<!\d)|[t,\s])\s*(?P<half_before>{_HALF_DAY})?\s*(?P<hour>\d\d?)
        (?:[时点]|[:.时点](?P<minute>\d\d?)分?(?:[:.分](?P<seconds>\d\d?)(?:[.,:](?P<fraction>\d+))?秒?)?)
        \s*(?P<half_after>{_HALF_DAY})?{_ZONE})?""",
    re.VERBOSE,
)
_EXCEL_SERIAL = re.compile(r"[1-7]\d{4}(?:\.\d+)?")
_EXCEL_EPOCH = datetime(1899, 12, 30)
_UNIX_TIME = re.compile(r"(1[0-8]\d{8})(\d{3})?")
_ZERO_DATE = re.compile(r"[-0/:. ]+")
# Outside these years lie the stand-ins for no date: 0001-01-01, 1899-12-30, 1900-01-01, 9999-12-31.
_STAND_IN_YEARS = (1, 1753, 1899, 1900, 2999, 9999)
_REAL_YEARS = range(1901, 2100)


def to_time(cell: object, options: ReadOptions) -> datetime | None:
    """None for an empty cell. A date that reads two ways stops the file: its other dates would too."""
    try:
        moment = _parse(cell, options.date_order)
    except (ValueError, OverflowError):
        raise BadValueError("is not a date such as 2026-03-04 07:30") from None
    if moment is None or moment.year in _STAND_IN_YEARS:
        return None
    if moment.year not in _REAL_YEARS:
        raise BadValueError(f"is not a date between {_REAL_YEARS[0]} and {_REAL_YEARS[-1]}")
    return moment.astimezone(ZoneInfo(options.timezone)).replace(tzinfo=None) if moment.tzinfo else moment


def _parse(cell: object, order: DateOrder | None) -> datetime | None:
    if isinstance(cell, datetime):
        return cell
    if isinstance(cell, date):
        return datetime.combine(cell, time())
    token = " ".join((to_token(cell) or "0").lower().split())  # the patterns would backtrack over a run of spaces
    if _ZERO_DATE.fullmatch(token):
        return None
    if match := _SEPARATED.fullmatch(token) or _COMPACT.fullmatch(token):
        parts = match.groupdict()
        return datetime.combine(_day(parts["first"], parts["second"], parts["third"], order), _clock(parts))
    if _EXCEL_SERIAL.fullmatch(token):
        return _EXCEL_EPOCH + timedelta(seconds=round(float(token) * 86_400))
    if match := _UNIX_TIME.fullmatch(token):
        return datetime.fromtimestamp(int(match[1]), UTC) + timedelta(milliseconds=int(match[2] or 0))
    raise ValueError


def _day(first: str, second: str, third: str, order: DateOrder | None) -> date:
    if len(first) == 4 and first.isdigit():
        return _date(first, second, third)
    readings = {"dmy": (third, second, first), "mdy": (third, first, second), "ymd": (first, second, third)}
    days = {name: day for name, parts in readings.items() if (day := _date_if_valid(*parts))}
    if order and (first + second).isdigit():
        days = {order: days[order]} if order in days else {}
    if len(set(days.values())) > 1 and order not in days:
        flags = " or ".join(f"--date-order {name}" for name in days)
        raise SourceError(f"holds a date that reads more than one way, like 01/02/2024: pass {flags}")
    if not days:
        raise ValueError
    return days[order] if order in days else next(iter(days.values()))


def _date_if_valid(year: str, month: str, day: str) -> date | None:
    try:
        return _date(year, month, day)
    except ValueError:
        return None


def _date(year: str, month: str, day: str) -> date:
    full_year = int(year) if len(year) == 4 else datetime.strptime(year, "%y").year
    return date(full_year, int(month) if month.isdigit() else MONTHS.index(month[:3]) + 1, int(day))


def _clock(parts: dict[str, str]) -> time:
    hour = int(parts["hour"] or 0)
    if half := parts.get("half_before") or parts.get("half_after"):
        hour = hour % 12 + (12 if half in AFTERNOON else 0)
    zone = UTC if parts["utc"] else None
    microsecond = int((parts["fraction"] or "").ljust(6, "0")[:6])
    clock = time(hour, int(parts["minute"] or 0), int(parts["seconds"] or 0), microsecond, zone)
    return clock.replace(tzinfo=time.fromisoformat("00:00" + parts["offset"]).tzinfo) if parts["offset"] else clock
