"""Keeps reviewers' verdicts, and finds the notes that they are about."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any, Literal

import sqlalchemy as sa

from warehouse.sessions import Session
from warehouse.tables import note_origins, reviews, text_hash

Kind = Literal["entity", "relation"]
Verdict = Literal["accept", "reject", "change", "add"]
Queue = Literal["random", "least_certain"]

_ON_THE_NOTE = (reviews.c.document_id == note_origins.c.document_id) & (reviews.c.text_hash == text_hash)


@dataclass(frozen=True)
class Review:
    """An entity is given by its start, end, type and assertion; a relation by its type and two entities."""

    id: int
    kind: Kind
    verdict: Verdict
    seen: dict[str, Any]
    wanted: dict[str, Any] | None  # after a change
    finding: str  # its ids at the time, which tell repeated verdicts on it from others
    model: str
    queue: Queue | None
    reviewer: str
    reviewed_at: datetime


def add_review(session: Session, note_id: int, review: Review) -> None:
    origin = sa.select(note_origins.c.document_id, text_hash).where(note_origins.c.note_id == note_id)
    document, text = session.execute(origin).one()
    session.execute(sa.insert(reviews).values(**asdict(review), document_id=document, text_hash=text))


def remove_review(session: Session, review_id: int) -> bool:
    return bool(session.execute(sa.delete(reviews).where(reviews.c.id == review_id)).rowcount)


def notes_under(session: Session, review_id: int | None = None) -> list[int]:
    """The notes that this review bears on now, or that any does."""
    query = sa.select(note_origins.c.note_id).where(_ON_THE_NOTE).distinct().order_by(note_origins.c.note_id)
    return list(session.connection.scalars(query if review_id is None else query.where(reviews.c.id == review_id)))


def reviews_of(session: Session, note_ids: Collection[int]) -> dict[int, list[Review]]:
    """For those of the notes that have any, oldest first."""
    query = sa.select(note_origins.c.note_id, *reviews.c[*Review.__annotations__]).where(_ON_THE_NOTE)
    found = defaultdict(list)
    for note_id, *fields in session.execute(query.where(session.among(note_origins.c.note_id, note_ids))):
        found[note_id].append(Review(*fields))
    return {note_id: sorted(own, key=lambda review: review.id) for note_id, own in found.items()}


def hand_on(session: Session, note_ids: Collection[int], source_id: int) -> list[int]:
    """From notes that were read under wrong ids, to the same rows as `source_id` read them. Returns those."""
    origins = sa.select(note_origins, text_hash.label("text"))
    reviewed = session.execute(
        origins.where(session.among(note_origins.c.note_id, reviews_of(session, note_ids)))
    ).all()
    again = origins.where(note_origins.c.source_id == source_id, text_hash.in_({old.text for old in reviewed}))
    alike = defaultdict(list)
    for new in session.execute(again):
        alike[new.text].append(new)
    heirs = []
    for old in reviewed:
        candidates = [new for new in alike[old.text] if new.position == old.position] or alike[old.text]
        if len(candidates) == 1:
            own = (reviews.c.document_id == old.document_id) & (reviews.c.text_hash == old.text)
            session.execute(sa.update(reviews).where(own).values(document_id=candidates[0].document_id))
            heirs.append(candidates[0].note_id)
    return heirs
