"""Reads one note: finds its headings, times and cue words, and applies their rules in order."""

import re
from collections.abc import Iterable
from datetime import date
from operator import itemgetter
from typing import Any

from etl.timing import wordlists as words
from etl.timing.clock import Clock
from etl.timing.expressions import Date, find_times
from etl.timing.outline import find_admission, find_headings
from etl.timing.passage import Passage
from etl.timing.story import Story
from etl.timing.time_rules import TimeRules
from etl.timing.timeline import Timeline
from etl.timing.word_rules import RULE_OF_WORD, admit
from extraction.text.patterns import any_of

_WORD = re.compile(any_of(RULE_OF_WORD))
_ADMISSION_DATE = re.compile("入院(?:日期|时间)[ :]{0,3}")
_PART_OF_NAMES = ("术后", "陈旧", *words.CUES["courses"])


def read_note(passage: Passage, turns: Iterable[tuple[int, int, str | None]], noted: date | None) -> Timeline:
    text, covered = passage.text, passage.covered
    headings = list(find_headings(text, turns))
    is_summary = any(heading.section in words.DISCHARGE_SECTIONS for heading in headings)
    story = Story(passage, noted, _day_of_admission(text, noted) if is_summary else None, is_summary)
    apply_time = TimeRules(story).apply

    # Of cues that start together, the first listed wins.
    cues: list[tuple[int, int, Any, tuple[Any, ...]]] = [(h.start, h.end, story.open_section, (h,)) for h in headings]
    if (admission := find_admission(text)) is not None:
        cues.append((admission, admission, admit, (story, admission, admission)))
    for start, end, time in find_times(text):
        if not (covered[start] and covered[end - 1] and _may_be_a_value(time)):
            cues.append((start, end, apply_time, (start, end, time)))
    for word in _WORD.finditer(text):
        if rule := RULE_OF_WORD[word[0]]:
            start, end = word.span()
            if not covered[end - 1] or word[0] in _PART_OF_NAMES:
                cues.append((start, end, rule, (story, start, end)))

    position = 0
    for start, end, apply, arguments in sorted(cues, key=itemgetter(0)):
        if start >= position:
            apply(*arguments)
            position = end
    return story.finish()


def _may_be_a_value(time: object) -> bool:
    """A whole date counts even where the model took it for part of an entity."""
    return not isinstance(time, Date) or time.day is None or time.doubtful


def _day_of_admission(text: str, noted: date | None) -> date | None:
    label = _ADMISSION_DATE.search(text)
    for start, _, time in find_times(text[label.end() : label.end() + 16] if label else ""):
        when = Clock(noted, noted).read(time)
        if start == 0 and when and when.precision == "day":
            return when.first_day
    return None
