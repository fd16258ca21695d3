"""The rules for words that retell without giving a date: what is already done, an age, a relative's illness."""

import re

from etl.timing import wordlists as words
from etl.timing.story import Story
from extraction.text.patterns import any_of

_NUMERALS = "0-9一二两三四五六七八九十"
_COUNT = re.compile(rf"[{_NUMERALS}数多几][-~、{_NUMERALS}]*[余多]? ?个?\Z")
_NOT_A_TOTAL = re.compile(r"(?:[第每下本这为]|[0-9]天|[0-9]周) ?\Z")  # 第2周期, 每2周期, 21天为1周期
_IN_COURSES = re.compile("[化放]疗")
_PLANNING = re.compile(any_of(words.PLANNING))
_AT_AN_AGE = re.compile(rf"(?:左右|[余多半])?(?!患[者儿]){any_of(words.AT_AN_AGE)}")
_BRACKETED_AGE = re.compile(rf"\(约?[{_NUMERALS}]+\Z")
_ESCORTING = re.compile(any_of(words.ESCORTING))


def done(story: Story, start: int, end: int) -> None:
    """已行 tells of some earlier time, unless its clause says which."""
    if story.today_at >= story.passage.clause_start(start) or (story.is_dated() and story.clause_has_date(start)):
        return
    _retell(story, start, end)
    story.move(start, None)


def courses(story: Story, start: int, end: int) -> None:
    """化疗4周期 took more than a day, whereas 第4周期 may be today's."""
    passage, text = story.passage, story.text
    count = _COUNT.search(text, max(start - 12, 0), start)
    if not count or passage.preceded_by(_NOT_A_TOTAL, count.start(), 3):
        return
    first, clause = count.start(), passage.clause_start(start)
    if text[start] == "次" and not (_IN_COURSES.match(text, end) or _IN_COURSES.match(text, max(first - 2, 0))):
        return
    is_todays = story.today_at >= passage.subject_start(start, start) and count[0].rstrip("个 ") in ("1", "一")
    if not (is_todays or _PLANNING.search(text, clause, first)):
        _retell(story, first, end)


def _retell(story: Story, start: int, end: int) -> None:
    """Takes the day of writing from what is told here. A date that the text states may stay."""
    story.retells = True
    if story.is_dated():
        return
    first = story.passage.subject_start(start, story.passage.clause_end(end))
    story.dates.set(max(first, story.dates.starts[-1]), None)


def age(story: Story, start: int, end: int) -> None:
    passage = story.passage
    if not _AT_AN_AGE.match(story.text, end):
        return
    if passage.preceded_by(_BRACKETED_AGE, start):  # 阑尾切除术(20岁时)
        story.move(story.undated_start(start), None)
    else:
        story.move_on(start)


def relative(story: Story, start: int, end: int) -> None:
    if not _ESCORTING.match(story.text, end):
        story.of_relative = True
        if story.is_dated() and story.clause_has_date(start):
            story.follow(None)


def patient(story: Story, start: int, end: int) -> None:
    """Neither a relative's date nor a relative's history goes on to the patient."""
    if not story.of_relative or story.passage.clause_end(end) == end:  # 母亲是乳腺癌患者
        return
    story.of_relative = False
    story.history.set(start, False)
    if story.is_dated():
        story.move_on(start)
