"""Finds which section, and whose story, each character of a cleaned note belongs to."""

import re
from collections.abc import Iterable

import numpy as np

from extraction.ragged import Ints, Mask
from extraction.text.wordlists import CARE_RESUMES, PATIENT, RELATIVES, SECTION_SPELLINGS, TAKING, TELLING

SECTIONS: tuple[str | None, ...] = (None, *SECTION_SPELLINGS)
HEADINGS = {spelling: name for name, others in SECTION_SPELLINGS.items() for spelling in (name, *others.split())}


def _any_of(words: Iterable[str], gap: str = "") -> str:
    return f"(?:{'|'.join(gap.join(word) for word in sorted(words, key=len, reverse=True))})"


_HEADING = re.compile(_any_of(HEADINGS, gap=" ?"))  # forms align their headings with spaces: 主 诉
_LINE_OPENING = re.compile(r" ?(?:\(?[\d一二三四五六七八九十]{1,2}[.、)] ?)?\(?")
_LONGEST_OPENING = 8

_RELATIVE = _any_of(RELATIVES)
_THE_PATIENT = rf"{_any_of(PATIENT)}(?![的之其]?{_RELATIVE}|[的之]?[父母兄姐弟妹]|有?\d?[一二两]?[子女兄姐弟妹])"
_CARE = _any_of(CARE_RESUMES)

# These sections change what a fact means, so they must not run on into the patient's own story.
_EARLY_END = {
    "家族史": re.compile(rf"[。\n] ?(?:{_THE_PATIENT}|{_CARE})"),
    "鉴别诊断": re.compile(rf"[。\n] ?(?:{_CARE}|综上|目前诊断|最终)"),
    "过敏史": re.compile(rf"(?<=[^:)\s]) ?(?:[。\n](?!\s*\d[.、)])|[,;] ?{_any_of(TAKING)})"),
}
_RELATIVES_STORY = re.compile(rf"{_RELATIVE}.*?(?=$|。|{_THE_PATIENT}|{_any_of(TELLING)})", re.MULTILINE)
_FAMILY_HISTORY_CLAUSE = re.compile(r"(?<![^,;。\n])[^,;。\n]*家族")


def find_sections(text: str) -> Ints:
    """For each character, an index into SECTIONS."""
    sections = np.zeros(len(text), dtype=np.int8)
    headings = [match for match in _HEADING.finditer(text) if _is_heading(match)]
    enclosing = None
    for heading, end in zip(headings, [*(match.start() for match in headings), len(text)][1:], strict=True):
        name = HEADINGS[heading[0].replace(" ", "")]
        sections[heading.start() : end] = SECTIONS.index(name)
        if name in _EARLY_END and (early := _EARLY_END[name].search(text, heading.end(), end)):
            # Allergies are an aside within the past history, which then goes on.
            sections[early.start() : end] = SECTIONS.index(enclosing if name == "过敏史" else None)
        enclosing = None if name in _EARLY_END else name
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
    return after[:1] in ("", " ", "\n") and _LINE_OPENING.fullmatch(before) is not None


def find_relatives(text: str, sections: Ints) -> Mask:
    """For each character, whether it speaks of a relative: 父母均无高血压 denies nothing of the patient."""
    of_relative = sections == SECTIONS.index("家族史")
    stories = list(_RELATIVES_STORY.finditer(text))
    if "家族" in text:
        stories += _FAMILY_HISTORY_CLAUSE.finditer(text)
    for story in stories:
        of_relative[story.start() : story.end()] = True
    return of_relative
