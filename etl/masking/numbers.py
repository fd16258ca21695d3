"""Finds ID cards, phones, the hospital's own numbers and e-mail addresses."""

import re
from collections.abc import Iterator

from etl.masking.patterns import DATE, HAN, TIMESTAMP, TO_VALUE, UNIT, Span
from etl.masking.wordlists.fields import (
    ACCOUNT_LABELS,
    NUMBER_LABELS,
    NUMBERED_RECORDS,
    NUMBERED_REPORTS,
    NUMBERS_OF_THINGS,
    PHONE_LABELS,
)
from extraction.text.patterns import after_any_of, branches_of

_MONTH_AND_DAY = r"(?:0 ?[1-9]|1 ?[0-2])[ -]?(?:0 ?[1-9]|[12] ?\d|3 ?[01])"
_ID_CARD = (
    rf"[1-8](?: ?\d){{5}}[ -]?(?:1 ?9|2 ?0)(?: ?\d){{2}}[ -]?{_MONTH_AND_DAY}[ -]?(?:\d ?){{3}}[\dx×]"
    rf"|[1-8]\d{{5}}[ -]?\d\d{_MONTH_AND_DAY}[ -]?\d{{3}}"
    r"|[1-8]\d{2,5}\*{4,12}\d{3}[\dx]"
)
# Only the usual groupings: 135 142 138 99 is a row of readings.
_MOBILE = (
    r"(?:\+?(?:00)?86[ -]?)?"
    r"(?:1[3-9]\d(?:[ .-]?\d{4}[ .-]?\d{4}|\d[ -]\d{3,4}[ -]\d{3,4}|[ -]\d{3}[ -]\d{5}|\*{4}\d{4})"
    r"|1 [3-9](?: \d){9})"
)
_WRITTEN_DATE = r"(?:19|20)\d\d[-./年]\d\d?(?!\d)"
_EXTENSION = r"(?:(?:-|转|,? ?分机号?:?| ?ext\.? ?)\d{1,5})?"
_LANDLINE = rf"(?:\(?0|\+86[ -]?0?)(?:10|2\d|[3-9]\d\d)\)?[ -]?[2-9]\d{{2,3}}[ -]?\d{{4}}{_EXTENSION}"
# No quantity has a leading zero or nine digits, and none is a year with a serial number behind it.
_SERIAL = (
    rf"(?<![a-z_])(?!nct|{TIMESTAMP}(?!\d)|{DATE}{DATE}|[a-z]{{1,4}}-?{TIMESTAMP}(?!\d))"
    r"(?:[a-z]{0,4}(?:0\d{5,30}+|\d{9,30}+)|20[012]\d-\d{5,8}+"
    r"|[a-z]{1,3}-?(?:20[012]\d-?\d{4,8}+|[012]\d-\d{5,8}+))"
    rf"(?:-\d{{1,3}}(?!\d))?(?!{UNIT}|\.\d)"
)
_SELF_EVIDENT = re.compile(rf"(?<!\d)(?:(?:{_ID_CARD}|{_MOBILE}|{_LANDLINE})(?!\d)|(?<!\d\.){_SERIAL}(?!\d))")
# A quick first look: the pattern above is tried only in and just around these.
_LONG_NUMBER = re.compile(r"[0-9](?:[ .)*-]{0,12}+[0-9]){5,}+")
_MARGIN = 12

_LABELS = branches_of([*NUMBER_LABELS, *PHONE_LABELS, *ACCOUNT_LABELS])
_NUMBER_LABEL = re.compile("|".join(["号(?:码|[为是])?", *(f"{label}(?:号码?)?[为是]?" for label in _LABELS)]))
_TO_VALUE = re.compile(TO_VALUE)
_OWNER = re.compile(rf"(?<=:){HAN}{{2,4}}[ ,:(]{{0,2}}")  # 电话:张伟 66668888
_OF_A_RECORD = re.compile(after_any_of(NUMBERED_RECORDS))
_OF_A_THING = re.compile(rf"{after_any_of(NUMBERS_OF_THINGS)}|(?<=[\d一二三四五六七八九十])")
_CODE_IN_A_FIELD = re.compile(r" ?: ?(?:[a-z]{1,6}-?\d{2}|\d{3})")
_CODE = re.compile(
    r"(?:(?:\w字第|[^\W\d_a-z])(?=[a-z]?-?\d{4}))?(?:[a-z]{1,6}[-_ ]?){0,2}\d[a-z\d*]{0,40}+"
    r"(?:[-/_][a-z\d]{1,20}+|\.\d{2,20}+|\(\d\)|"
    rf" (?!{DATE}|\d++[-./:]\d|\d{{1,3}}+{UNIT}|\d{{4}}年)\d{{2,12}}+x?|(?<=[ :]\d) \d(?![\d.])){{0,20}}+"
)
_PHONE = re.compile(rf"\+?\d(?:(?! {_WRITTEN_DATE}| [\d.]{{1,3}}+{UNIT})[ ()-]{{0,2}}\d){{4,19}}+{_EXTENSION}")
_ACCOUNT = re.compile(r"[a-z\d][a-z\d_-]{4,30}")
_LIST_SEPARATOR = re.compile(r" ?[、,;/或及和] ?")
_NO_CODE = re.compile(rf"{TIMESTAMP}(?!\d)|{_WRITTEN_DATE}|[a-z]*+[\d.-]{{1,6}}+{UNIT}|[a-z]*+\d++\.\d")
_QUANTITY = re.compile(rf"[\d.]++{UNIT}(?![\d-])")
_FEWEST_DIGITS = 5

# 术后病理(201512345)
_REPORT_NUMBER = re.compile(
    rf"\((?=[a-z]{{0,4}}-?\d){after_any_of(f'{report}(' for report in NUMBERED_REPORTS)}"
    r"(?P<code>[a-z]{0,4}-?(?:\d{2,4}-)?\d{4,20}+(?:-\d{1,3})?)(?=[),、;])"
)
_EMAIL_DOMAIN = re.compile(r"@ ?[a-z\d-]{1,63}(?:\.[a-z\d-]{1,63}){0,4}\.[a-z]{2,12}")
_EMAIL_USER = re.compile(r"[a-z\d][a-z\d._%+-]* ?\Z")
_LONGEST_EMAIL_USER = 64


def find_numbers(text: str) -> Iterator[Span]:
    yield from _self_evident_numbers(text)
    yield from _labelled_numbers(text)
    for report in _REPORT_NUMBER.finditer(text):
        if _is_long_code(text, *report.span("code")):
            yield report.span("code")
    for domain in _EMAIL_DOMAIN.finditer(text):
        if user := _EMAIL_USER.search(text, max(domain.start() - _LONGEST_EMAIL_USER, 0), domain.start()):
            yield user.start(), domain.end()


def _self_evident_numbers(text: str) -> Iterator[Span]:
    for digits in _LONG_NUMBER.finditer(text):
        for number in _SELF_EVIDENT.finditer(text, max(digits.start() - 5, 0), digits.end() + _MARGIN):
            if number.start() < digits.end():
                yield number.span()


def _labelled_numbers(text: str) -> Iterator[Span]:
    position = 0
    while label := _NUMBER_LABEL.search(text, position):
        position = label.end()
        value = _value_of(label)
        while value:
            yield value.span()
            position = value.end()
            separator = _LIST_SEPARATOR.match(text, position)
            value = _long_value(value.re, text, separator.end()) if separator else None


def _value_of(label: re.Match[str]) -> re.Match[str] | None:
    text, word = label.string, label[0]
    if word[0].isascii() and text[label.start() - 1 : label.start()].encode().isalpha():
        return None  # the id of lipid
    gap = _TO_VALUE.match(text, label.end())
    start = gap.end() if gap else label.end()
    if word.startswith(tuple(PHONE_LABELS)):
        owner = _OWNER.match(text, start)
        return _long_value(_PHONE, text, owner.end() if owner else start)
    if word.startswith(tuple(ACCOUNT_LABELS)):
        return _ACCOUNT.match(text, start)
    if word[0] == "号":
        if _OF_A_THING.match(text, label.start()):
            return None
        # 住院号:12 is an id, however short, and so is one that looks like a date.
        if _OF_A_RECORD.match(text, label.start()) or _CODE_IN_A_FIELD.match(text, label.end()):
            return None if _is_short_quantity(text, start) else _CODE.match(text, start)
    return _long_value(_CODE, text, start)


def _is_short_quantity(text: str, start: int) -> bool:
    quantity = _QUANTITY.match(text, start)
    return quantity is not None and len(quantity[0]) <= _FEWEST_DIGITS


def _long_value(pattern: re.Pattern[str], text: str, start: int) -> re.Match[str] | None:
    value = pattern.match(text, start)
    return value if value and _is_long_code(text, *value.span()) else None


def _is_long_code(text: str, start: int, end: int) -> bool:
    return sum(map(str.isdigit, text[start:end])) >= _FEWEST_DIGITS and not _NO_CODE.match(text, start)
