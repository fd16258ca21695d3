"""Leads from entities, such as an edge's, to the sentences that they stand in."""

from bisect import bisect_right
from collections.abc import Collection
from typing import NamedTuple

import sqlalchemy as sa

from etl.errors import QuestionError
from extraction.text.cleaning import clean
from extraction.text.sentences import find_windows
from warehouse.roles import may_read_text
from warehouse.sessions import Session
from warehouse.tables import entities, notes


class Sentence(NamedTuple):
    note_id: int
    start: int  # in the note
    text: str
    entity_start: int  # in the sentence
    entity_end: int

    @property
    def cited(self) -> str:
        return f"[note {self.note_id}] {self.text.strip()}"


def require_text(session: Session) -> None:
    if not may_read_text(session):
        raise QuestionError(
            "Evidence needs the notes' text, which this role may not read: see `emrkb create-role --text`."
        )


def find_sentences(session: Session, entity_ids: Collection[int]) -> dict[int, Sentence]:
    """By entity id. Of a very long sentence, the part that the model read, which holds its relations' earlier ends."""
    spans = sa.select(*entities.c["id", "note_id", "start_char", "end_char"])
    found = session.execute(spans.where(session.among(entities.c.id, entity_ids))).all()
    texts = sa.select(*notes.c["id", "text"]).where(session.among(notes.c.id, {row.note_id for row in found}))
    split = {note_id: (text, _windows(text)) for note_id, text in session.execute(texts)}
    sentences = {}
    for entity_id, note_id, start, end in found:
        if note_id in split:  # or else it was removed just now
            text, windows = split[note_id]
            _, first, last = windows[max(bisect_right(windows, start, key=lambda window: window[0]) - 1, 0)]
            first, last = min(first, start), max(last, end)
            sentences[entity_id] = Sentence(note_id, first, text[first:last], start - first, end - first)
    return sentences


def _windows(text: str) -> list[tuple[int, int, int]]:
    """In the source: where each window's own entities start, and its own start and end."""
    cleaned = clean(text)
    return [
        (int(cleaned.starts[w.own_start]), *cleaned.source_span(w.start, w.end)) for w in find_windows(cleaned.text)
    ]
