"""Finds which section each character of a cleaned note belongs to."""

import re

import numpy as np

from extraction.ragged import Ints
from extraction.text.patterns import any_of
from extraction.text.relatives import KIN, THE_PATIENT
from extraction.text.wordlists import CARE_RESUMES, PLAN_LABELS, SECTION_SPELLINGS, TAKING

SECTIONS: tuple[str | None, ...] = (None, *SECTION_SPELLINGS)
HEADINGS = {spelling: name for name, others in SECTION_SPELLINGS.items() for spelling in (name, *others.split())}
FAMILY, DIFFERENTIAL, ALLERGIES = "家族史", "鉴别诊断", "过敏史"

_ONE_HEADING = re.compile(any_of(HEADINGS, gap=" ?"))  # forms align their headings with spaces: 主 诉
_HEADING = re.compile(rf"{_ONE_HEADING.pattern}(?:[及与和、/]{_ONE_HEADING.pattern}){{0,4}}")
_OPENING = re.compile(r" ?(?:\(?[\d一二三四五六七八九十]{1,2}[.、)] ?)?\(?")
_LONGEST_OPENING = 8

_CARE = any_of(CARE_RESUMES)
_OTHER_LABEL = rf"(?!{KIN})[\u4e00-\u9fff]{{2,8}}:(?! ?(?:{KIN}|[有无否]))"  # not 父亲:…, nor 高血压:父亲
_ONE_MORE_ALLERGEN = rf"\s*(?:\d[.、)]|(?!{any_of(TAKING)})[^\d\n。,;:]{{1,12}}(?:[。\n]|$))"
# These sections change what a fact means, so they must not run on into the patient's own story.
_EARLY_END = {
    FAMILY: re.compile(rf"[。\n] ?(?:{THE_PATIENT}|{_CARE}|{_OTHER_LABEL})"),
    DIFFERENTIAL: re.compile(rf"[。\n] ?(?:{_CARE}|{any_of(PLAN_LABELS)}:|综上|最终)"),
    ALLERGIES: re.compile(rf"(?<=[^:)\s]) ?(?:[。\n](?!{_ONE_MORE_ALLERGEN})|[,;] ?{any_of(TAKING)})"),
}
_ITEM = re.compile(r"[\n。;: ]\(?(\d{1,2})[.、)](?!\d)")
_ALLERGIC_TO = re.compile(r"对(?<![针相]对)(?!症)[^,;。\n]{1,40}?(?<![抗防])过敏")


def find_sections(text: str) -> Ints:
    """For each character, an index into SECTIONS."""
    sections = np.zeros(len(text), dtype=np.int8)
    headings = [match for match in _HEADING.finditer(text) if _is_heading(match)]
    enclosing = None
    for heading, end in zip(headings, [*(match.start() for match in headings), len(text)][1:], strict=True):
        # Under 既往史及家族史, only a sentence's own words can make it the family's.
        names = (HEADINGS[word.replace(" ", "")] for word in _ONE_HEADING.findall(heading[0]))
        name = min(names, key=lambda name: name in _EARLY_END)
        sections[heading.start() : end] = SECTIONS.index(name)
        body = _last_item(text, heading.end(), end) if name == DIFFERENTIAL else heading.end()
        if name in _EARLY_END and (early := _EARLY_END[name].search(text, body, end)):
            # Allergies are an aside within the past history, which then goes on.
            sections[early.start() : end] = SECTIONS.index(enclosing if name == ALLERGIES else None)
        enclosing = None if name in _EARLY_END else name
    for allergy in _ALLERGIC_TO.finditer(text):
        if SECTIONS[sections[allergy.start()]] != FAMILY:
            sections[allergy.start() : allergy.end()] = SECTIONS.index(ALLERGIES)
    return sections


def _is_heading(word: re.Match[str]) -> bool:
    text, start = word.string, word.start()
    before = text[max(start - _LONGEST_OPENING, 0) : start].rpartition("\n")[2]
    after = text[word.end() : word.end() + 2]
    if after.lstrip(" )").startswith(":"):
        # 对症处理： only ends in a heading; a longer word is one even where punctuation is missing.
        return len(word[0]) > 2 or not before[-1:].isalpha()
    if before.endswith("(") and after.startswith(")"):
        return len(before) == 1 or before[-2] in " 。"
    return after[:1] in ("", " ", "\n") and _OPENING.fullmatch(before.rpartition("。")[2]) is not None


def _last_item(text: str, start: int, end: int) -> int:
    """Where the last item of the list 1. 2. 3. starts: a section cannot end in the middle of its list."""
    last, number = start, 1
    for item in _ITEM.finditer(text, start, end):
        if int(item[1]) == number:
            last, number = item.end(), number + 1
        elif int(item[1]) == 1 and number > 2:
            break
    return last
