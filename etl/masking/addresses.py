"""Finds home and work addresses."""

import re
from collections.abc import Iterator

from etl.masking.patterns import HAN, HAN_RANGES, NEXT_LABEL, TO_VALUE, Span
from etl.masking.wordlists.fields import NO_VALUE
from etl.masking.wordlists.places import (
    ADDRESS_LABELS,
    BEFORE_A_PLACE,
    BUILDINGS,
    DISTRICTS,
    DOORS,
    EMPLOYERS,
    EMPLOYMENT,
    ESTATES,
    LABELS_ONLY_WITH_A_COLON,
    LIVES_AT,
    NEVER_IN_ADDRESSES,
    NO_PLACE,
    ROUTES_IN_THE_BODY,
    STREETS,
    WORKS_AT,
)
from extraction.text.patterns import after_any_of, any_of, branches_of

_CHARACTER = rf"(?:(?!{NEXT_LABEL} ?:)[{HAN_RANGES}a-z\d#·-])"
_NUMERAL = r"[a-z\d一二三四五六七八九十百东西南北甲乙附-]"
_DOOR = rf"(?: ?{_NUMERAL}{{1,8}} ?{any_of([*BUILDINGS, *DOORS])}|(?<=[村屯]){HAN}{{1,4}}(?:[组队]|\d{{1,4}}号))"
_FLAT = r"(?: ?[a-z]?\d{1,4}(?:-\d{1,4}){0,3}(?![\d.:/年月日岁余天-]))"
_PLACE_WORD = any_of([*DISTRICTS, *STREETS, *ESTATES])
_PLACE = rf"(?:(?:(?![{NEVER_IN_ADDRESSES}]){_CHARACTER}){{1,40}}{_PLACE_WORD}{_DOOR}{{0,6}}{_FLAT}?)"

_CUE = re.compile(any_of([*ADDRESS_LABELS, *LIVES_AT, *WORKS_AT], gap=" ?"))
_TO_VALUE = re.compile(rf"[为是在于]?{TO_VALUE}")
_NOTHING = re.compile(rf"{any_of(NO_VALUE)}(?!{HAN})|{NEXT_LABEL} ?[: ]|{any_of(NO_PLACE)}(?!{_CHARACTER}{{0,20}}\d)")
_MORE_ADDRESS = rf"{_DOOR}{{1,6}}{_FLAT}?|{_PLACE}|{_FLAT}|(?:{HAN}{{2,4}} )?{_PLACE_WORD}"
# A space or a comma ends a field, unless more address follows.
_FIELD = re.compile(
    rf"(?:{_CHARACTER}|\({_CHARACTER}{{1,12}}\)){{2,80}}+"
    rf"(?:[ ,](?!{NEXT_LABEL})(?:{_MORE_ADDRESS})(?!{_CHARACTER})){{0,8}}"
)
_HOME = re.compile(rf"{_PLACE}(?: {_PLACE}){{0,6}}")
_EMPLOYER = re.compile(rf"{_CHARACTER}{{2,30}}{any_of(EMPLOYERS)}")
_KIND_OF_PLACE = re.compile(after_any_of(NO_PLACE))

# With no label, an address shows in a house number or a village, and is read backward from there.
_LANDMARK = re.compile(
    rf"(?:{'|'.join(branches_of([*STREETS, *ESTATES, '镇', '乡']))}|区(?<![病院]区)(?=\d{{1,3}}(?:号楼|栋|幢)))"
    rf"(?:(?<=[镇乡]){HAN}{{1,6}}?[村屯](?!{HAN}?卫生){_DOOR}{{0,6}}|{_DOOR}{{1,6}}|\d{{1,3}}-\d{{1,3}}-\d{{3,4}})"
    rf"(?:{_CHARACTER}{{1,12}}?{any_of(ESTATES)}{_DOOR}{{0,6}})?{_FLAT}?"
)
_AT_WORK = re.compile(
    rf"[在为系是](?P<employer>(?:(?![在为系是]){HAN}){{3,20}}?{any_of(EMPLOYERS)})"
    rf"的?{any_of(EMPLOYMENT)}"
)
_IN_THE_BODY = re.compile(after_any_of(ROUTES_IN_THE_BODY))
_LEADING_PLACES = re.compile(rf"(?:{HAN}(?!{after_any_of(BEFORE_A_PLACE)})){{1,30}}\Z")
_LONGEST_LEAD = 30


def find_addresses(text: str) -> Iterator[Span]:
    position = 0
    while cue := _CUE.search(text, position):
        position = cue.start() + 1  # cues overlap: 常住地址
        if address := _address_after(cue):
            yield address.span()
            position = address.end()
    for work in _AT_WORK.finditer(text):
        if not _KIND_OF_PLACE.match(text, work.end("employer")):
            yield work.span("employer")
    for landmark in _LANDMARK.finditer(text):
        start = landmark.start()
        if not _IN_THE_BODY.match(text, start + 1) and (
            lead := _LEADING_PLACES.search(text, max(start - _LONGEST_LEAD, 0), start)
        ):
            yield lead.start(), landmark.end()


def _address_after(cue: re.Match[str]) -> re.Match[str] | None:
    text, word = cue.string, cue[0].replace(" ", "")
    gap = _TO_VALUE.match(text, cue.end())
    if not gap or _NOTHING.match(text, gap.end()):
        return None
    if word in LABELS_ONLY_WITH_A_COLON and not gap["colon"]:
        return None
    if word in ADDRESS_LABELS and word != "单位" and (gap["colon"] or gap[0].startswith(" ")):
        return _FIELD.match(text, gap.end())
    place = _EMPLOYER.match(text, gap.end()) if word in WORKS_AT else _HOME.match(text, gap.end())
    return place if place and not _KIND_OF_PLACE.match(text, place.end()) else None
