"""Finds values known to be identifiers wherever they recur, except where the same characters are medicine."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate

from etl.masking.patterns import DOSE, HAN, NAME_DOTS, TIMESTAMP, UNIT, Span
from etl.masking.wordlists.fields import BEFORE_AN_ID, NO_VALUE
from etl.masking.wordlists.medicine import AFTER_A_TERM, BEFORE_A_READING, NAMELIKE_WORDS
from etl.masking.wordlists.people import RELATIVES, TITLES
from extraction.text.patterns import any_of

# 138-0013-8000 recurs as 138 0013 8000, and 阿依·买买提 with any dot or none.
_SEPARATORS = f" -(){NAME_DOTS}"
_SEPARATOR = re.compile(f"[{re.escape(_SEPARATORS)}]")
_SEVERAL_VALUES = re.compile(r"[,;/、\n]")
_NAME_DOT = re.compile(f"[{NAME_DOTS}]")
_NAME = re.compile(f"{HAN}+")
_ALL_WORDS = " ".join(NAMELIKE_WORDS)

_TERM_GOES_ON = re.compile(f"{any_of(AFTER_A_TERM)}|[病征片散](?!{HAN})|{DOSE}")
_SPOKEN_OF_AS_A_PERSON = re.compile(
    rf"[ ,(]{{0,2}}(?:[男女]性?(?!{HAN})|\d{{1,3}}岁)|{any_of(TITLES)}|本人|家属|[的之]{any_of(RELATIVES)}"
)
_INTRODUCED_AS_A_PERSON = re.compile(rf"(?:(?:{any_of(TITLES)}|签名|签字|联系人|患者) ?: ?|{any_of(TITLES)} )\Z")

_AMBIGUOUS_ID = re.compile(
    rf".{{1,3}}|[1-9]\d{{3}}|[a-z]{{1,4}}[1-9]\d{{0,2}}[a-z]?|{TIMESTAMP}|(?:19|20)\d\d(?:0[1-9]|1[0-2])"
)
_INTRODUCED_AS_AN_ID = re.compile(rf"(?:{any_of(BEFORE_AN_ID)}|(?<![a-z])(?:id|no\.))[为是]?[ :=(#]{{0,3}}\Z")
_INTRODUCED_AS_A_PATIENT = re.compile(r"(?:患者|患儿|病人|病例)[ :(]{0,2}\Z")
_RUNS_ON = re.compile(r"[a-z\d]|[./:~-]\d")
_RUNS_IN = re.compile(r"(?<=[a-z\d])|(?<=\d[./:~^*×-])")
_MEASURED = re.compile(rf"(?:{any_of(BEFORE_A_READING)}|[<>≤≥]|(?<![a-z])(?!id|no|mrn)[a-z]{{2,}}[\d-]*)[ :=]{{0,2}}\Z")
_UNIT = re.compile(UNIT)
_LONG_ID = 7
_UNMISTAKABLE_ID = 11
_REACH = 12


def find_recurrences(text: str, values: Iterable[str]) -> Iterator[Span]:
    """`values` are cleaned, like `text`."""
    needles = {needle for value in values for needle in _needles(value)}
    if not needles:
        return
    pieces = _SEPARATOR.split(text)
    squeezed = "".join(pieces)
    separators = list(accumulate(map(len, pieces)))  # where in `squeezed` each one was taken out
    for needle in needles:
        is_identifier = _is_name if _NAME.fullmatch(needle) else _is_id
        found = squeezed.find(needle)
        while found >= 0:
            last = found + len(needle) - 1
            start, end = found + bisect(separators, found), last + bisect(separators, last) + 1
            matches = is_identifier(needle, text, start, end)
            if matches:
                yield start, end
            found = squeezed.find(needle, found + (len(needle) if matches else 1))


@lru_cache  # A row's values come again for each of its fields, and a patient's for each of their notes.
def _needles(value: str) -> tuple[str, ...]:
    needles = (_SEPARATOR.sub("", part) for part in _parts(value))
    return tuple(needle for needle in needles if needle.strip("*") and needle not in NO_VALUE)


def _parts(value: str) -> list[str]:
    """The value, each of several in one cell (张三、李四), and the given name of 阿依古丽·买买提."""
    parts = [*_SEVERAL_VALUES.split(value), _NAME_DOT.split(value)[0]]
    return [value, *(part for part in parts if _NAME.fullmatch(part) or len(part) >= _LONG_ID)]


def _is_name(name: str, text: str, start: int, end: int) -> bool:
    if len(name) == 1:
        return False
    if _SPOKEN_OF_AS_A_PERSON.match(text, end):
        return True
    if _TERM_GOES_ON.match(text, end):
        return False
    words = _words_holding(name)
    if any(word != name and text.startswith(word, max(start - word.index(name), 0)) for word in words):
        return False
    return name not in words or _follows(_INTRODUCED_AS_A_PERSON, text, start)


def _words_holding(name: str) -> list[str]:
    return [word for word in NAMELIKE_WORDS if name in word] if name in _ALL_WORDS else []


def _is_id(value: str, text: str, start: int, end: int) -> bool:
    is_ambiguous = _AMBIGUOUS_ID.fullmatch(value)
    if len(value) >= _UNMISTAKABLE_ID and not is_ambiguous:
        return True
    if len(value) >= _LONG_ID and not is_ambiguous:
        is_quantity = value.isdigit() and value[0] != "0" and _UNIT.match(text, end)
        return not (is_quantity or text[start - 1 : start].isdigit() or text[end : end + 1].isdigit())
    if _RUNS_ON.match(text, end) or (value.isdigit() and end - start > len(value)):
        return False
    if _follows(_INTRODUCED_AS_AN_ID, text, start):
        return not _UNIT.match(text, end)
    if _RUNS_IN.match(text, start):
        return False
    if is_ambiguous:
        return value[0].isalpha() and _follows(_INTRODUCED_AS_A_PATIENT, text, start) and not _UNIT.match(text, end)
    could_be_reading = value.isdigit() and value[0] != "0"
    return not (could_be_reading and (_UNIT.match(text, end) or _follows(_MEASURED, text, start)))


def _follows(cue: re.Pattern[str], text: str, start: int) -> bool:
    return cue.search(text, max(start - _REACH, 0), start) is not None
