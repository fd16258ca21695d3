"""A dose or a result as a number and a unit. Whatever is not one number gives none."""

import math
import re
from typing import NamedTuple

from etl.naming.wordlists import units as words
from extraction.text.patterns import any_of


class Quantity(NamedTuple):
    number: float
    unit: str | None
    comparator: str | None  # <, <=, > or >=


_UNITS = {unit: unit for unit in (*words.UNIT_SPELLINGS, *words.COUNTED, *words.OTHER_UNITS)} | {
    spelling: unit for unit, spellings in words.UNIT_SPELLINGS.items() for spelling in spellings.split()
}
_COMPARATORS = words.COMPARATORS_AFTER | {
    spelling: sign for sign, spellings in words.COMPARATORS_BEFORE.items() for spelling in spellings.split()
}
_DIGITS = dict(zip("一二三四五六七八九两", (*range(1, 10), 2), strict=True))
_PLACES = {"十": 10, "百": 100, "千": 1000}
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_DIGIT = f"[{''.join(_DIGITS)}]"
_LONGEST = 40

# Idioms, each put as a number and then a unit.
_IDIOMS = [
    (re.compile(pattern), plain)
    for pattern, plain in [
        (r"(?<![\d.])([34]\d)度(\d)$", r"\1.\2℃"),
        (r"(?<![\d.])([34]\d(?:\.\d+)?)(?:[o0]?c(?![a-z])|度|°(?!c))", r"\1℃"),
        (r"^([12])米(\d\d?)$", r"\1.\2m"),
        (r"^每分钟?(.+)次$", r"\1次/分"),
        (r"^百分之(.+)", r"\1%"),
        (r"^auc[=:]?([\d.]+)$", r"\1auc"),
        # A stain's share of cells, with the mark that it is positive.
        (r"^(?:\+,?|阳性[数率]?)?([<>约]?[\d.]+%)(?:,?\+|\(\+\)|阳性)?$", r"\1"),
        # Exports lose the raised digits of a blood count, or its multiplication sign.
        (r"[×x*]10(9|12)/(?=l|升)", r"×10^\1/"),
        (r"(?<=\d)10[\^~](9|12)/(?=l|升)", r"×10^\1/"),
    ]
]
_QUANTITY = re.compile(
    rf"""
    {any_of(words.LEADING)}? (?P<before>{any_of(_COMPARATORS.keys() - words.COMPARATORS_AFTER.keys())})?
    (?: (?P<fraction>1/[2348]|2/3|3/4)(?={any_of(words.COUNTED)})
      | (?P<decimal>(?:-|\+(?=[\d.]+[a-z]))?(?:[1-9](?:,\d{{3}})+|[1-9]\d\d?(?:,000)+|0|[1-9]\d*)(?:\.\d+)?
                    (?:e[-+]?\d\d?)?) (?P<myriads>万)?
      | (?P<spoken>半|[{"".join(_DIGITS)}十百千万零]+) )
    (?: [×x*]10 (?: (?:[\^*~]|e\+?)(?P<power>\d\d?) | (?P<raised>[⁰¹²³⁴-⁹]{{1,2}}) ) )?
    (?P<unit>.*?) (?P<half>半)? (?P<after>{any_of(words.COMPARATORS_AFTER)})? {any_of(words.TRAILING)}*
    """,
    re.VERBOSE,
)
# 一百二 is 120 in speech and 两三 is a range, so a last digit must follow 十 or 零, or stand alone.
_SPOKEN = re.compile(rf"(?:{_DIGIT}千)?(?:{_DIGIT}百)?(?:零?{_DIGIT}?十)?(?:(?:^|(?<=十)|零){_DIGIT})?")
_TWO_NUMBERS = re.compile(r"[\d.]\s+[\d.]")
_PER = re.compile(r"[/·*]|(?<!1)\.")


def parse_quantity(text: str) -> Quantity | None:
    """From cleaned text. A unit gets one spelling and is never converted."""
    if len(text) > _LONGEST or _TWO_NUMBERS.search(text):
        return None
    text = "".join(text.lower().split())
    for idiom, plain in _IDIOMS:
        if idiom.search(text):  # far quicker than a substitution that finds nothing
            text = idiom.sub(plain, text)
    parts = _QUANTITY.fullmatch(text)
    if not parts or (parts["before"] and parts["after"]):
        return None
    number, unit = _number(parts), _unit(parts["unit"])
    if number is None or unit is None or (parts["spoken"] and not unit):
        return None
    if parts["half"]:
        if unit not in words.COUNTED:
            return None
        number += 0.5
    if power := parts["power"] or (parts["raised"] or "").translate(_SUPERSCRIPTS):
        if unit.startswith("/"):  # Cells are counted in 10^9/l, and asked about in it.
            unit = f"10^{int(power)}{unit}"
        else:
            number *= 10 ** int(power)
    if not math.isfinite(number):
        return None
    return Quantity(float(f"{number:.12g}"), unit or None, _COMPARATORS.get(parts["before"] or parts["after"]))


def _number(parts: re.Match[str]) -> float | None:
    if parts["fraction"]:
        return int(parts["fraction"][0]) / int(parts["fraction"][2])
    if parts["decimal"]:
        return float(parts["decimal"].replace(",", "")) * (10_000 if parts["myriads"] else 1)
    return _spoken_number(parts["spoken"])


def _spoken_number(text: str) -> float | None:
    if text == "半":
        return 0.5
    myriads, mark, rest = text.rpartition("万")
    if not (_SPOKEN.fullmatch(myriads) and _SPOKEN.fullmatch(rest)) or (mark and (not myriads or rest in _DIGITS)):
        return None
    return _sum_of_places(myriads) * 10_000 + _sum_of_places(rest)


def _sum_of_places(text: str) -> int:
    terms = re.findall(f"(?=[^零])({_DIGIT}?)([十百千]?)", text)
    return sum(_DIGITS.get(digit, 1) * _PLACES.get(place, 1) for digit, place in terms)


def _unit(text: str) -> str | None:
    """Empty where there is none, and None where the text is no unit."""
    if text in words.COMPOUND_SPELLINGS:
        return words.COMPOUND_SPELLINGS[text]
    counted, *per = _PER.split(text.replace("/(", "/").removesuffix(")") if "/(" in text else text)
    if (counted and counted not in _UNITS) or not all(part in _UNITS for part in per):
        return None
    unit = "/".join([_UNITS.get(counted, ""), *(_UNITS[part] for part in per)])
    return words.COMPOUND_SPELLINGS.get(unit, unit.removeprefix("个") if per else unit)
