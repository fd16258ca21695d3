"""Finds the parts of a note that speak of different days: its sections, and the admission that it records."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from etl.timing import wordlists as words
from etl.timing.passage import REACH
from extraction.text.patterns import any_of
from extraction.text.sections import HEADINGS

_HEADING = re.compile(any_of(HEADINGS, gap=" ?"))
_LINE_START = re.compile(r"(?:^|\n) ?\(?(?:[0-9一二三四五六七八九十]{1,2}[.、)] ?)?\(?\Z")
_ADMITTED = re.compile(r'收[入住治我]|"入[院住]')
_ADMITTED_AS = re.compile("以(?<![予可所难]以)(?![来后前上下及往])|拟(?![行于])")
_STAY_GOES_ON = re.compile("入院后|出院(?!以?来|后?至今)")


class Heading(NamedTuple):
    start: int
    end: int
    section: str | None


def find_headings(text: str, turns: Iterable[tuple[int, int, str | None]]) -> Iterator[Heading]:
    """`turns` gives each stretch between two entities in which the section changes, and the new section."""
    current = None
    for start, end, section in turns:
        if section in (current, words.ALLERGIES):
            continue
        own = [word for word in _HEADING.finditer(text, start, end) if HEADINGS[word[0].replace(" ", "")] == section]
        sentence = max(text.rfind("。", start, end), text.rfind("\n", start, end), start - 1) + 1
        heading = Heading(*own[0].span(), section) if own else Heading(sentence, sentence, section)
        if not _is_quoted(text, heading, current):
            current = section
            yield heading


def _is_quoted(text: str, heading: Heading, enclosing: str | None) -> bool:
    """In the middle of a story, 查体： and 出院诊断： belong to the occasion that is being retold."""
    if heading.section in (None, *words.PAST_SECTIONS, *words.STORY_SECTIONS):
        return False
    if _LINE_START.search(text, max(heading.start - 8, 0), heading.start):
        return False
    if enclosing == words.COURSE:
        return heading.section not in words.DISCHARGE_SECTIONS
    return enclosing in (None, "现病史")


def find_admission(text: str) -> int | None:
    """Where 以…收入院 starts, for the admission at which the story ends."""
    admitted = max((word.start() for word in _ADMITTED.finditer(text)), default=None)
    if admitted is None or _STAY_GOES_ON.search(text, admitted):
        return None
    sentence = max(text.rfind("。", 0, admitted), text.rfind("\n", 0, admitted), admitted - REACH, 0)
    return max((word.start() for word in _ADMITTED_AS.finditer(text, sentence, admitted)), default=None)
