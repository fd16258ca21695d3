"""What each word of `wordlists.CUES` does to the story. A rule takes the story and the word's start and end."""

import re
from collections.abc import Callable

from etl.timing import history_rules, retelling_rules
from etl.timing import wordlists as words
from etl.timing.passage import REACH
from etl.timing.story import Story
from extraction.text.patterns import any_of

Rule = Callable[[Story, int, int], None]

_FOUND_AT_OPERATION = re.compile(any_of(words.FOUND_AT_OPERATION))
_TRACES = re.compile(any_of(words.TRACES_OF_OPERATION))
_GIVING = re.compile(f"{any_of(words.GIVING)}(?<!为行)")
_STILL_TAKING = re.compile(any_of(words.STILL_TAKING))
_ENDS_A_DIAGNOSIS = re.compile(rf'["、)]|{_TRACES.pattern}')
_TREATMENT_ENDING = re.compile(r"(?:疗|治疗|疗程|周期|结束|术|术\"|术\))\Z")


def _today(story: Story, start: int, end: int) -> None:
    _return_to_present(story, start, end)
    story.today_at = end


def _return_to_present(story: Story, start: int, end: int) -> None:
    story.dates.set(start, story.clock.present())
    story.history.set(start, False)
    story.dated_at = end
    story.clock.forget()


def _now(story: Story, start: int, end: int) -> None:
    if not (story.passage.opens_clause(start) or story.text.startswith(("为", "来"), end)):
        return
    if story.history.current and _STILL_TAKING.match(story.text, end):  # 高血压病史十年，现服…
        story.dates.set(start, None)
    else:
        _return_to_present(story, start, end)


def admit(story: Story, start: int, end: int) -> None:
    """以…收入院 is today, unless its own clause gives another day."""
    if not (story.is_dated() and story.clause_has_date(start)):
        story.dates.set(start, story.clock.present())
    story.history.set(start, False)


def _next_day(story: Story, start: int, end: int) -> None:
    when = story.clock.next_day()
    story.follow(when)
    story.move(start, when)
    story.dated_at = end


def _later(story: Story, start: int, end: int) -> None:
    story.move_on(start)


def _drift(story: Story, start: int, end: int) -> None:
    if story.is_dated() and not story.clause_has_date(start):
        story.move(start, None)


def _after(story: Story, start: int, end: int) -> None:
    passage = story.passage
    if story.text.startswith(words.BEHIND, end):
        return
    first = passage.entities_start(start)
    if first < start and not _is_given(story, first):  # 化疗后 only refers back to it
        if _ENDS_A_DIAGNOSIS.match(story.text, end) or story.text.endswith("术后", 0, first):
            story.timeline.mark_undated_past(first, start)
            return
        if not (story.is_dated() and story.clause_has_date(start)):
            story.timeline.undated_spans.append((first, start))
    if passage.opens_clause(start):
        story.move(start, None)
    elif story.is_dated() and passage.preceded_by(_TREATMENT_ENDING, start):
        _later(story, start, end)


def _operated(story: Story, start: int, end: int) -> None:
    passage = story.passage
    named = passage.covered[start]  # 术 ends the name of the operation
    first = passage.entities_start(start)
    if _FOUND_AT_OPERATION.match(story.text, end):
        left_at, when = story.operation  # 术后恢复好，术后病理示… goes back to the operation
        if when and when is story.clock.last and start - left_at < REACH and not passage.has_entity(left_at, start):
            story.dates.set(start, when)
    elif first < start and not (named and _is_given(story, first)):
        story.timeline.mark_undated_past(first, start)
    elif not _TRACES.match(story.text, end):
        if story.is_dated():
            story.operation = (end, story.dates.current)
        _later(story, start, end)


def _is_given(story: Story, position: int) -> bool:
    return _GIVING.search(story.text, story.passage.clause_start(position), position) is not None


def _elsewhere(story: Story, start: int, end: int) -> None:
    story.retells = True
    if story.text[start:end] in ("外院", "当地") and not story.is_dated() and not story.clause_has_date(start):
        story.dates.set(start, None)


_RULES: dict[str, Rule | None] = {
    "sentence": Story.end_sentence,
    "today": _today,
    "now": _now,
    "next_day": _next_day,
    "later": _later,
    "drift": _drift,
    "after": _after,
    "operated": _operated,
    "done": retelling_rules.done,
    "courses": retelling_rules.courses,
    "age": retelling_rules.age,
    "relative": retelling_rules.relative,
    "patient": retelling_rules.patient,
    "elsewhere": _elsewhere,
    "formerly": history_rules.formerly,
    "history": history_rules.history,
    "old": history_rules.old,
    "stopped": history_rules.stopped,
    "nothing": None,
}
RULE_OF_WORD = {word: _RULES[kind] for kind, cues in words.CUES.items() for word in cues}
