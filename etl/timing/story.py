"""Follows a note from start to end, keeping the date that its story has reached."""

import re
from datetime import date

from etl.timing import wordlists as words
from etl.timing.clock import Clock
from etl.timing.outline import Heading
from etl.timing.passage import Passage
from etl.timing.periods import When
from etl.timing.timeline import Timeline
from extraction.text.patterns import any_of

_SAME_OCCASION = re.compile(rf"[ \")]*(?:{any_of(words.SAME_OCCASION)}|术后{any_of(words.FOUND_AT_OPERATION)})")


class Story:
    def __init__(self, passage: Passage, noted: date | None, admitted: date | None, is_summary: bool) -> None:
        self.passage, self.text = passage, passage.text
        self.admitted, self.is_summary = admitted, is_summary
        self.clock = Clock(noted, admitted if is_summary else noted)
        # The day of writing, for findings that nothing else dates. It is withdrawn if the note retells anything.
        self.presumed = None if is_summary else self.clock.present()
        self.retells = False
        self.timeline = Timeline(self.presumed)
        self.dates, self.history = self.timeline.dates, self.timeline.history
        self.section: str | None = None
        self.default = self.presumed  # what a new sentence starts with
        self.dated_at = -1  # where the last expression of time ended
        self.operation: tuple[int, When | None] = (0, None)  # where 术后 last left a date, and that date
        self.today_at = -1  # where the last 今日 ended
        self.left_today = False  # this sentence has stated another day
        self.of_relative = False  # this sentence has turned to one of the family

    def finish(self) -> Timeline:
        if self.retells:
            self.dates.values = [None if when is self.presumed else when for when in self.dates.values]
        return self.timeline

    def is_dated(self) -> bool:
        """Whether a date that the text states is in force."""
        return self.dates.current is not None and self.dates.current.stated

    def clause_has_date(self, position: int) -> bool:
        return self.dated_at >= self.passage.clause_start(position)

    def undated_start(self, position: int) -> int:
        """How far back in its clause a word at `position` can reach."""
        return max(self.passage.clause_start(position), self.dated_at)

    def move(self, start: int, when: When | None) -> None:
        """From `start` the story is at another time, known or not."""
        self.dates.set(start, when)
        self.retells |= when is None or when.first_day != self.clock.noted

    def move_on(self, start: int) -> None:
        """To an unknown time, unless the clause has just said which."""
        if not self.clause_has_date(start) or self.passage.has_entity(self.dated_at, start):
            self.move(start, None)

    def follow(self, when: When | None) -> None:
        """Later dates are completed from this one, unless it is a relative's."""
        self.clock.follow(None if self.of_relative else when)

    def open_section(self, heading: Heading) -> None:
        self.section = heading.section
        self.left_today = self.of_relative = False
        self.clock.forget()
        present = self.section in words.PRESENT_SECTIONS
        if self.is_summary:
            if self.section in words.ADMISSION_SECTIONS:
                self.clock.today = self.admitted
            elif self.section in (words.COURSE, *words.DISCHARGE_SECTIONS):
                self.clock.today = self.clock.noted
            present &= self.section not in ("诊断", "诊疗计划")
        if self.section in words.STORY_SECTIONS or self.section in words.PAST_SECTIONS:
            self.default, self.retells = None, True
        else:
            self.default = self.clock.present() if present else self.presumed
        self.dates.set(heading.start, self.default)
        self.history.set(heading.start, False)

    def open_entry(self, start: int, when: When | None) -> None:
        """A text may hold several days' progress notes, each under its own time."""
        self.clock.today = when.first_day if when and when.precision == "day" else None
        self.clock.forget()
        self.default = self.presumed if self.clock.today == self.clock.noted else None
        self.dates.set(start, self.default)

    def end_sentence(self, start: int, end: int) -> None:
        self.clock.last_is_near = False
        if self.dates.current is self.default and not self.history.current and not self.left_today:
            goes_on = False
        elif self.text[start] == "\n":
            goes_on = self.text.endswith((":", ",", "、"), 0, start)
        else:
            goes_on = not self.of_relative and _SAME_OCCASION.match(self.text, end) is not None
        if goes_on:
            return
        self.left_today = self.of_relative = False
        if self.clock.last and (self.history.current or self.clock.last.precision == "year"):
            self.clock.forget()  # too loose a thread to give a later date its year
        if self.dates.current is not self.default:
            self.dates.set(start, self.default)
        if self.history.current:
            self.history.set(start, False)
