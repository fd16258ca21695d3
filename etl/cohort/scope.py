"""Which notes, and which parts of them, a cohort reads."""

import re
from collections.abc import Collection
from datetime import datetime, time
from functools import cached_property

import sqlalchemy as sa

from etl.cohort.definition import Definition
from etl.errors import QuestionError
from etl.naming.folding import fold
from etl.naming.synonyms import COMMA
from etl.search.matches import abridge
from extraction.text.sections import HEADINGS
from warehouse.mentions import Condition
from warehouse.sessions import Session
from warehouse.tables import entities, notes

_AT = re.compile("[@＠]")


class Scope:
    def __init__(self, session: Session, definition: Definition) -> None:
        self._session = session
        self.unit = notes.c.patient_id if definition.per == "patient" else notes.c.visit_id
        self.dates: list[Condition] = []
        # A day, not a time: SQLite compares text, and would put midnight before its own microseconds.
        if definition.since:
            self.dates.append(notes.c.noted_at >= sa.literal(definition.since, sa.Date))
        if definition.until:
            self.dates.append(notes.c.noted_at <= datetime.combine(definition.until, time.max))
        self.of_notes = [*self.dates]
        if definition.note_types:
            self.of_notes.append(self._in_note_types(_split(definition.note_types)))
        self._of_sections = [self._in_sections(_split(definition.sections))] if definition.sections else []

    def limits(self, term: str) -> tuple[str, list[Condition]]:
        """The term without its places, and where to look for it. Its own places overrule the definition's."""
        words, *places = _AT.split(term, maxsplit=1)
        if not places:
            return words, [*self.of_notes, *self._of_sections]
        if not (named := _split(places)):
            raise QuestionError(f"Name a section or a note type after the @ of {term}.")
        # 手术记录 is both.
        sections = [place for place in named if fold(place) in HEADINGS]
        kinds = [place for place in named if place not in sections or self._note_types_called(place)]
        return words, [*self.dates, self._in_sections(sections) | self._in_note_types(kinds)]

    def _in_sections(self, names: Collection[str]) -> Condition:
        if unknown := [name for name in names if fold(name) not in HEADINGS]:
            raise QuestionError(
                f"{unknown[0]} is no section. Choose among {', '.join(dict.fromkeys(HEADINGS.values()))}."
            )
        return entities.c.section.in_([HEADINGS[fold(name)] for name in names])

    def _in_note_types(self, names: Collection[str]) -> Condition:
        if unknown := [name for name in names if not self._note_types_called(name)]:
            choices = f"Choose among {abridge(self._note_types)}." if self._note_types else "The notes have no types."
            raise QuestionError(f"No note is of the type {unknown[0]}. {choices}")
        return notes.c.note_type.in_([own for name in names for own in self._note_types_called(name)])

    def _note_types_called(self, name: str) -> list[str]:
        return [own for own in self._note_types if fold(own) == fold(name)]

    @cached_property
    def _note_types(self) -> list[str]:
        """Commonest first."""
        types = sa.select(notes.c.note_type).where(notes.c.note_type.is_not(None)).group_by(notes.c.note_type)
        return list(self._session.connection.scalars(types.order_by(sa.func.count().desc(), notes.c.note_type)))


def _split(lists: Collection[str]) -> list[str]:
    return [name.strip() for names in lists for name in COMMA.split(names) if name.strip()]
