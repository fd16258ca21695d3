"""What a date or a length of time does to the story, given the words around it."""

import re

from etl.timing import wordlists as words
from etl.timing.clock import Clock
from etl.timing.expressions import Date, Length
from etl.timing.periods import When
from etl.timing.story import Story
from extraction.text.patterns import any_of

_OTHER_DATE = re.compile(rf"{any_of(words.OTHER_DATES)}(?:[我本外]院)?[ :(]{{0,2}}\Z")
_UNTIL = re.compile(r"(?:[^,;。\n ][至到]|截止)\Z")
_TIME_OF = re.compile(r"(?:时间|日期)[为是: ]{0,2}\Z")
_BECAUSE = re.compile(r"因(?<![诱原基]因)[^后因]*+\Z")
_BEFORE_OR_AFTER = re.compile("[以之]?(?:前(?![往来后])|后)")
_AT = re.compile(r"(?<![低高大小等少多介于位])于\Z")
_HAPPENS = re.compile(r"(?<=日)(?![后内前一0-9])|[行予在来因查起]|给予|出现|复查|开始|入院|就诊|[我本外]院")
_JOINER = re.compile(r"\.?(?: ?[0-9]{1,2}[:时点][0-9]{0,2}分?)? ?(?:[、至到~及和与/]|-{1,2}|(?P<comma>,)) ?")
_ENTRY_TITLE = re.compile(r"[ ,]{0,2}[0-9]{1,2}[:时][0-9:分]{2,5} ?(?:\n|[^\n,。]{0,20}(?:记录|查房))")
_LASTING = re.compile(any_of(words.LASTING))
_ENDS_A_LENGTH = re.compile(r'[,;。\n、 ."()]|入院|就诊|加重|伴|$')
_HISTORY_FOLLOWS = re.compile(r"[^,;。\n0-9]{1,20}史")
_OF_HISTORY = re.compile(r"史[约有已达近]{0,2}(?:[0-9]{1,2}[-~])?\Z")
_ADMISSION = re.compile(r"(?:[入住来]院|就诊)约?(?:[0-9]{1,2}[-~])?\Z")
_BEFORE_AN_EVENT = re.compile(r"[术院诊疗]前约?(?:[0-9]{1,2}[-~])?\Z")


class TimeRules:
    def __init__(self, story: Story) -> None:
        self.story, self.passage, self.text = story, story.passage, story.text
        self._list_end = -1  # the end of the last date that another can be joined to
        self._leads = False  # whether that date opens what it dates, so that a comma after it only joins a list
        self._placed = False  # whether it moved the story

    def apply(self, start: int, end: int, time: Date | Length) -> None:
        if isinstance(time, Length) and time.side is None:
            self._bare_length(start, end, time)
        elif isinstance(time, Length) and time.side != "ago":
            self._open_period(start, end, time)
        elif self._joins_list(start):
            self._extend_list(end, time)
        elif isinstance(time, Length):
            self._ago(start, end, time)
        elif not time.doubtful or (self._is_announced(start) and _HAPPENS.match(self.text, end)):
            self._date(start, end, time)

    def _is_announced(self, start: int) -> bool:
        return self.passage.preceded_by(_AT, start, 1) or self.passage.opens_clause(start)

    def _joins_list(self, start: int) -> bool:
        joiner = _JOINER.fullmatch(self.text, self._list_end, start) if self._list_end >= 0 else None
        return joiner is not None and (self._leads or not joiner["comma"])

    def _extend_list(self, end: int, time: Date | Length) -> None:
        """A list or a range has its first date. The rest only carry the year on."""
        story = self.story
        self._list_end = end
        if self._placed:
            story.follow(story.clock.read(time) or story.clock.last)
            story.dated_at = end

    def _ago(self, start: int, end: int, length: Length) -> None:
        """In 2024-03-05因1周前发热入院, the week does not count from the note."""
        story = self.story
        if story.is_dated() and story.clause_has_date(start) and "因" in self.text[story.dated_at : start]:
            return
        if self.text.startswith("入院前", start) or self.passage.preceded_by(_ADMISSION, start):
            self._before_admission(start, end, length)
        else:
            self._place(start, end, story.clock.read(length))

    def _before_admission(self, start: int, end: int, length: Length) -> None:
        """Once the sentence has stated another day, 入院前3天 may count from an earlier admission."""
        story, left_today = self.story, self.story.left_today
        clock = Clock(story.clock.noted, story.admitted) if story.is_summary else story.clock
        self._place(start, end, None if left_today else clock.read(length))
        story.left_today = left_today  # 入院前3天…，入院前1天… both count from the same admission

    def _date(self, start: int, end: int, written: Date) -> None:
        story, passage = self.story, self.passage
        if passage.preceded_by(_OTHER_DATE, start, 8):
            self._list_end, self._leads, self._placed = end, False, False
            return
        when = story.clock.read(written)
        if self.text[start - 1 : start] in ("", "\n") and _ENTRY_TITLE.match(self.text, end):
            story.open_entry(start, when)
        elif _BEFORE_OR_AFTER.match(self.text, end) or passage.preceded_by(_UNTIL, start, 2):
            story.move(start, None)
            story.follow(when)
            story.left_today = True
        else:
            self._place(start, end, when)

    def _place(self, start: int, end: int, when: When | None) -> None:
        story, passage, text = self.story, self.passage, self.text
        reach = story.undated_start(start)
        if story.history.current and story.history.starts[-1] < passage.clause_start(start):
            story.history.set(start, False)
        bracketed = text.endswith(("(", "(我院", "(外院"), 0, start)
        because = not story.clause_has_date(start) and passage.preceded_by(_BECAUSE, start, start - reach)
        story.move(reach if bracketed or because or passage.preceded_by(_TIME_OF, start) else start, when)
        if bracketed and (closing := text.find(")", end, end + 80)) >= 0 and text[closing + 1 : closing + 2] in "、+":
            story.dates.set(closing, None)
        if when is None or when.first_day != story.clock.today:
            story.default, story.left_today = None, True
        self._list_end, self._placed = end, True
        self._leads = bracketed or not passage.has_entity(reach, start) or text.endswith("于", 0, start)
        story.follow(when)
        # In 3天前，患者再次发热 the date belongs to the clause after it.
        story.dated_at = end + (text.startswith(",", end) and passage.opens_clause(start))

    def _open_period(self, start: int, end: int, length: Length) -> None:
        """近3天 dates its own clause by the period's start. 3天后 counts from a moment that is seldom the last date."""
        story = self.story
        if length.side == "hence":
            if length.unit != "hour":
                story.dates.set(start, None)
        elif self.passage.preceded_by(_OF_HISTORY, start):
            self._onset(start, end, length)
        elif not (story.is_dated() and story.clause_has_date(start)):
            story.move(start, story.clock.read(length))
            story.dates.set(self.passage.clause_end(end), None)
            story.dated_at = end

    def _bare_length(self, start: int, end: int, length: Length) -> None:
        """3月 may be March, how long something has lasted, or how long it was given."""
        story, passage = self.story, self.passage
        if self._joins_list(start):
            self._list_end = end
        elif passage.preceded_by(_OF_HISTORY, start, 8):
            self._onset(start, end, length)
        elif passage.preceded_by(_BEFORE_AN_EVENT, start):  # 术前3天
            story.move(start, None)
        elif length.unit == "year" and _HISTORY_FOLLOWS.match(self.text, end):
            story.move(start, story.clock.read(length))
            story.dated_at = end
        elif self._has_lasted(start, end, length):
            self._onset(start, end, length)
        elif self._is_announced(start) and not passage.covered[start]:
            month = length.amount if length.unit == "month" and self.text[end - 1] in "月份" else None
            if month and month % 1 == 0 and self.text[end - 2] not in "个余多+" and story.clock.last:
                self._date(start, end, Date(None, int(month)))
            elif length.unit in ("year", "month") or self.text[start - 1 : start] == "于":
                story.move(start, None)

    def _has_lasted(self, start: int, end: int, length: Length) -> bool:
        story, reach = self.story, self.story.undated_start(start)
        if not (_ENDS_A_LENGTH.match(self.text, end) and self.passage.has_entity(reach, start)):
            return False
        # It would count from that date, or from the admission that it caused, and not from the note.
        if story.is_dated() or (story.section != words.COMPLAINT and self.text.find("因", reach, start) >= 0):
            return False
        if self.text.endswith("术后", 0, start) or story.section == words.COMPLAINT:
            return True
        up_to_now = story.dates.current is not None or length.unit == "year" or story.section in words.PAST_SECTIONS
        return up_to_now and not _LASTING.search(self.text, reach, start)

    def _onset(self, start: int, end: int, length: Length) -> None:
        story, undated = self.story, self.story.timeline.undated_spans
        if undated and undated[-1][1] == start - len("术后"):  # 胃癌术后1月 has a date after all
            undated.pop()
        story.move(story.undated_start(start), story.clock.read(length))
        story.dates.set(end, None)
        story.dated_at = end
