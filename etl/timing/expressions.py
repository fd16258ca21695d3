"""Finds dates and lengths of time in cleaned text, and reads their numbers."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from etl.timing.wordlists import NAMED_TIMES, UNITS, YEARS_FROM_LAST_DATE, YEARS_FROM_NOTE
from extraction.text.patterns import any_of

_DIGITS = str.maketrans("〇零一二两三四五六七八九", "001223456789")
_COUNT = "(?:[二三四五六七八九]?十[一二三四五六七八九]?|[一二两三四五六七八九])"
_SMALL = rf"(?:[0-9]{{1,2}}+|{_COUNT})"
_YEAR = "(?:19|20)[0-9]{2}"
_NAMED_YEARS = [*YEARS_FROM_NOTE, *YEARS_FROM_LAST_DATE]
_MEASURE = "[mμunkpdc]?(?:g|l|mol|iu|u|m|gy)(?![a-z])|[%×℃次个天周程片度岁]|[*][0-9]|/[a-zμ]|单位|毫|疗程|小时"
_NO_UNIT = f"(?![0-9]|[ ]?(?:{_MEASURE}))"
_DAY = rf"(?:{_SMALL}[日号]|[0-9]{{1,2}}{_NO_UNIT}|[0-3][0-9](?=[0-9]{{1,2}}:|{_YEAR}[-.]))"
_NAMED_MONTHS = [word for word, (_, unit) in NAMED_TIMES.items() if unit == "month"]
_FORMS = {
    # 05/03/2024 is March to some and May to others.
    "unordered": rf"""
        [0-3]?[0-9](?P<mark>[-./])[0-3]?[0-9](?P=mark){_YEAR}(?:{_NO_UNIT}|(?=[0-9]{{2}}:))
        | (?:[0-3][0-9]/[0-3][0-9]/[0-9]{{2}}|(?:0[1-9]|1[0-2])/{_YEAR})(?![-./][0-9]){_NO_UNIT}
    """,
    "date": rf"""
        (?:{_YEAR}|[一二][〇零一二三四五六七八九]{{3}}|{any_of(_NAMED_YEARS)})[ ]?年?(?<=年)
            (?:[ ]?{_SMALL}[ ]?月(?:份|[ ]?{_DAY})?|[0-9]{{1,2}}[-.]{_DAY})?
        | {_YEAR}[-./][0-9]{{1,2}}+(?:[-./月]{_DAY}|月份?|{_NO_UNIT})
        | {_YEAR}[01][0-9][0-3][0-9]{_NO_UNIT}
        | [0-9]{{2}}年{_SMALL}月(?![前余]){_DAY}? | 0[0-9]年(?![前余])
        | [0-9]{{2}}-[01][0-9]-[0-3][0-9](?![-./]){_NO_UNIT}
    """,
    "month_day": rf"{_SMALL}月{_DAY}",
    "named_month_day": rf"(?P<named_month>{any_of(_NAMED_MONTHS)})的?[ ]?(?P<its_day>{_SMALL})[日号]",
    "length": rf"""
        (?:入院前约?|近)? (?:(?P<years>{_SMALL})年[零又]?(?={_SMALL}个?月))?
        (?P<amount>[0-9]{{1,3}}+(?:\.[0-9])?|[一二两三四五六七八九]?{_COUNT}|[半数几])(?P<vague>[数几])?[余多+]?个?(?P<half>半)?
        [余多]?[ ]?(?P<unit>{any_of(UNITS)})(?![期岁板经])(?P<and_half>半)?(?:[余多+份]|左右)?
        (?P<side>[以之]?前(?!往)|[以之]?后|以?来(?![我本院诊]))?
    """,
    "named": any_of(NAMED_TIMES),
    "short": rf"(?:1[0-2]|0?[1-9])[-./][0-3]?[0-9](?![.][0-9]){_NO_UNIT}(?![-~]?[0-9]*[年月])日?",
}
_OPENERS = "".join({word[0] for word in (*NAMED_TIMES, *_NAMED_YEARS)})
_TIME = re.compile(
    rf"(?=[0-9一二两三四五六七八九十半数几入近{_OPENERS}])(?:(?<![0-9])|(?![0-9]))"
    rf"(?:{'|'.join(f'(?P<{form}>{pattern})' for form, pattern in _FORMS.items())})",
    re.VERBOSE,
)
_NUMBER = re.compile("[0-9]+|[〇零一二两三四五六七八九十]+")


class Date(NamedTuple):
    """`year` is a number, perhaps of two digits, or a word such as 去年. A `doubtful` one, 4.16, may be any number.

    上月15日 has `months_ago` for its year and month. A date that cannot be read has no parts.
    """

    year: int | str | None
    month: int | None = None
    day: int | None = None
    doubtful: bool = False
    months_ago: int | None = None


class Length(NamedTuple):
    """`side` is "ago", "since", "hence", or None for a bare 3月. `amount` is None for 数月."""

    amount: float | None
    unit: str
    side: str | None


def find_times(text: str) -> Iterator[tuple[int, int, Date | Length]]:
    for match in _TIME.finditer(text):
        yield match.start(), match.end(), _read(match)


def _read(match: re.Match[str]) -> Date | Length:
    written, form = match[0], match.lastgroup
    if form == "length":
        return _read_length(match)
    if form == "named":
        return Length(*NAMED_TIMES[written], "ago")
    if form == "named_month_day":
        return Date(None, day=_number(match["its_day"]), months_ago=NAMED_TIMES[match["named_month"]][0])
    if form == "unordered":
        return Date(None)
    if written.isdecimal():
        return Date(int(written[:4]), int(written[4:6]), int(written[6:]))
    first, second, third, *_ = *map(_number, _NUMBER.findall(written)), None, None, None
    if form != "date":
        return Date(None, first, second, doubtful=form == "short")
    year = written[: written.find("年") + 1]
    return Date(year, first, second) if year in _NAMED_YEARS else Date(first, second, third)


def _read_length(match: re.Match[str]) -> Length:
    written, count, ending = match[0], match["amount"], (match["side"] or " ")[-1]
    side = {"前": "ago", "后": "hence", "来": "since"}.get(ending) or {"入": "ago", "近": "since"}.get(written[0])
    amount: float | None
    if count[0].isdecimal():
        amount = float(count)
    elif count == "半":
        amount = 0.5
    elif count in "数几" or match["vague"]:
        amount = None
    else:
        amount = _number(count if "十" in count else count[-1])  # 两三天 is read as three, like 2-3天
    if amount and (match["half"] or match["and_half"]):
        amount += 0.5
    if amount and match["years"]:
        amount += 12 * _number(match["years"])
    return Length(amount, UNITS[match["unit"]], side)


def _number(written: str) -> int:
    if written.isdecimal():
        return int(written)
    tens, ten, ones = written.translate(_DIGITS).partition("十")
    return int(tens[-1:] or 1) * 10 + int(ones or 0) if ten else int(tens)
