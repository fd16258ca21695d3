"""Finds the names of patients, relatives and staff by the words around them."""

import re
from collections.abc import Iterator

from etl.masking.name_shapes import (
    Context,
    name_ending_at,
    name_starting_at,
    names_standing_alone,
    surname_ending_at,
)
from etl.masking.patterns import HAN, TO_VALUE, Span
from etl.masking.wordlists.people import (
    BEFORE_A_NAME,
    DEEDS,
    HONORIFICS,
    NAME_LABELS,
    PATIENTS,
    RELATIVES,
    ROLES,
    TITLES,
)
from extraction.text.patterns import any_of

_TITLE = any_of(TITLES)
_RELATIVE = any_of(RELATIVES)

_CUE_BEFORE = re.compile(any_of([*NAME_LABELS, *ROLES, *TITLES, *RELATIVES, *PATIENTS, *BEFORE_A_NAME], gap=" ?"))
_FORM_LABELS = {*NAME_LABELS, *ROLES, *TITLES}
_SIGNATURE_LABELS = {*ROLES, *(title for title in TITLES if title.endswith("师"))}
_PEOPLE = {*TITLES, *ROLES, *RELATIVES, *PATIENTS, "者:", "员:", "师:", "通知"} - {"患者", "患儿", "病人", "病员"}
_COLON_LABELS = _PEOPLE - {*RELATIVES}  # not 父亲：高血压
_TO_VALUE = re.compile(rf"[为是叫系,/]?{TO_VALUE}")
_CELL = re.compile(rf" {HAN}{{2,4}}(?:\s|\Z)")

_AGE = r"(?:年龄:?)?[\d一二三四五六七八九十]{1,3} ?(?:周?岁|个?月|天|y)"
_SEXES = ("男", "女", "性别")
_CUE_AFTER = re.compile(any_of([*TITLES, *DEEDS, *(f"的{relative}" for relative in RELATIVES), *_SEXES, "岁", "("]))
_SEX_AND_AGE = re.compile(rf"(?:性别 ?:? ?)?[男女](?:性|婴|孩|童)?(?:(?!{HAN}|\*)|{_AGE})")
_SHORT_RELATIVE = r"[父母子女夫妻兄弟姐妹]{1,2}[),]"
_ASIDE = re.compile(
    rf"\((?:患者|系|其|之){{0,3}}(?:{_RELATIVE}|{_TITLE}|{_SHORT_RELATIVE}|本人|签|电话|住院号|1\d{{10}})"
)
_GAP = re.compile(r"[ ,(/|、;]{0,3}\Z")
_YEARS_OLD = re.compile(r"[ ,(]{1,2}\d{1,3} ?\Z")
_HEAD_COUNT = re.compile(r"(?:等?[两二三四\d][名位]| )\Z")
_LONGEST_GAP = 6

_NEXT_IN_LIST = re.compile(rf" ?(?:{_TITLE}|\([^()\n]{{1,10}}\))?(?: ?[、,;/及和与] ?| )")


def find_names(text: str) -> Iterator[Span]:
    yield from _names_after_cues(text)
    yield from _names_before_cues(text)
    yield from names_standing_alone(text)


def _names_before_cues(text: str) -> Iterator[Span]:
    found: set[Span] = set()  # or a list with a cue in every name would be walked back from each
    for cue in _CUE_AFTER.finditer(text):
        name = _name_before(cue)
        while name and name not in found:
            yield name
            found.add(name)
            name = name_ending_at(text, name[0] - 1, Context.PROSE) if text.endswith("、", 0, name[0]) else None


def _names_after_cues(text: str) -> Iterator[Span]:
    position = 0
    while cue := _CUE_BEFORE.search(text, position):
        position = cue.start() + 1  # cues overlap: 第一助手
        name = _name_after(cue)
        while name:
            yield name
            position = name[1]
            separator = _NEXT_IN_LIST.match(text, position)
            name = name_starting_at(text, separator.end(), Context.PROSE) if separator else None


def _name_after(cue: re.Match[str]) -> Span | None:
    text, word = cue.string, cue[0].replace(" ", "")
    gap = _TO_VALUE.match(text, cue.end())
    if gap is None:
        return None
    if word in NAME_LABELS and (gap["colon"] or (word == "姓名" and gap[0].isspace())):
        # In <input name="…"> the label is HTML's own.
        context = Context.PROSE if word == "name" and "=" in gap[0] else Context.NAME_FIELD
    elif word in _SIGNATURE_LABELS and gap["colon"] and "\n" not in gap[0]:
        context = Context.SIGNATURE
    elif (
        word in NAME_LABELS
        or (word in _FORM_LABELS and _CELL.match(text, cue.end()))
        or (word in _COLON_LABELS and gap["colon"])
    ):
        context = Context.FORM
    else:
        context = Context.TITLE if word in _PEOPLE else Context.PROSE
    return name_starting_at(text, gap.end(), context)


def _name_before(cue: re.Match[str]) -> Span | None:
    text, word, start = cue.string, cue[0], cue.start()
    if word in _SEXES:
        if not _SEX_AND_AGE.match(text, start):
            return None
        end = _start_of(_GAP, text, start)
        # With no gap, this may be the end of a word: 家庭妇女.
        return name_ending_at(text, end, Context.FORM if end < start else Context.PROSE)
    if word == "岁":
        end = _start_of(_YEARS_OLD, text, start)
        return name_ending_at(text, end, Context.PROSE) if end < start else None
    if word == "(" and not _ASIDE.match(text, start):
        return None
    end = _start_of(_HEAD_COUNT, text, start)
    if word in TITLES:
        return name_ending_at(text, end, Context.TITLE) or surname_ending_at(text, start, word in HONORIFICS)
    return name_ending_at(text, end, Context.PROSE)


def _start_of(gap: re.Pattern[str], text: str, end: int) -> int:
    match = gap.search(text, max(end - _LONGEST_GAP, 0), end)
    return match.start() if match else end
