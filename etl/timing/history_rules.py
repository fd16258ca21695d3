"""The rules for words that mark history."""

import re

from etl.timing import wordlists as words
from etl.timing.story import Story
from extraction.text.patterns import any_of

_WELL = re.compile(f" ?{any_of(words.WELL)}")
_DENIAL = re.compile(f"(?!{any_of(words.NOT_DENIALS)}){any_of(words.DENIALS)}")
_DENIED = re.compile(rf"{_DENIAL.pattern}(?:曾|见|诉|发现)?有?(?:[^有但]|有[毒害机])*+\Z")  # 有 or 但 ends a denial
_UNREMARKABLE = re.compile(r"(?:均?无(?:特?殊|异常)?|阴性|不详|\(-\))(?![^,;。\n ])")


def formerly(story: Story, start: int, end: int) -> None:
    if _WELL.match(story.text, end):
        return
    if _DENIAL.match(story.text, end):
        _deny(story, end, end)
    else:
        story.history.set(start, True)
    if story.text[start] != "曾" or not story.clause_has_date(start):
        story.move(start, None)


def history(story: Story, start: int, end: int) -> None:
    if story.text.startswith((":", " :", "):"), end):
        return
    clause = story.passage.clause_start(start)
    if denial := _DENIED.search(story.text, clause, start):
        _deny(story, denial.start(), end)
    elif _UNREMARKABLE.match(story.text, end):
        _deny(story, clause, end)
    else:
        story.history.set(clause, True)
    keeps_date = story.is_dated() and story.clause_has_date(start)  # 2009年有肺结核病史
    story.move(end if keeps_date else story.undated_start(start), None)


def old(story: Story, start: int, end: int) -> None:
    story.timeline.mark_undated_past(story.passage.entities_start(start), min(end + 2, len(story.text)))


def stopped(story: Story, start: int, end: int) -> None:
    passage, timeline = story.passage, story.timeline
    if passage.has_entity(end, end + 3):  # the date beside 停用… is not when it was taken
        timeline.mark_undated_past(end, passage.clause_end(end))
    elif story.text[start] == "已":
        timeline.past_spans.append((passage.subject_start(start, start), start))


def _deny(story: Story, start: int, end: int) -> None:
    """A history that is denied has nothing more to tell, so it ends with its clause."""
    enclosing = bool(story.history.before(start))
    story.history.set(start, True)
    story.history.set(story.passage.clause_end(end), enclosing)
