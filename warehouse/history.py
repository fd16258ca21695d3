"""What was loaded, when, and what was refused: a page at a time, without scanning or counting a large table."""

from typing import Any

import sqlalchemy as sa

from warehouse.browsing import Rows
from warehouse.sessions import Session
from warehouse.tables import concept_names, entities, ledger, notes, rejects, runs

_OPENING = 80
_ABOUT_A_NOTE = notes.c["id", "patient_id", "visit_id", "note_type", "noted_at", "department", "sex", "age", "model"]


def list_notes(session: Session, count: int, skip: int = 0, patient_id: int | None = None) -> Rows:
    """With the `opening` of each: the last loaded first, or else one patient's in order of time."""
    query = sa.select(*_ABOUT_A_NOTE, sa.func.substr(notes.c.text, 1, _OPENING).label("opening"))
    if patient_id:
        query = query.where(notes.c.patient_id == patient_id).order_by(notes.c.noted_at.nulls_last())
    return _page(session, query.order_by(notes.c.id.desc()), count, skip)


def describe_note(session: Session, note_id: int) -> dict[str, Any] | None:
    return next(iter(_page(session, sa.select(*_ABOUT_A_NOTE).where(notes.c.id == note_id), 1)), None)


def describe_concept(session: Session, name_id: int) -> dict[str, Any] | None:
    """The concept that this name leads to now: new synonyms may have merged it into another."""
    own = concept_names.alias()
    concept_id = sa.select(own.c.concept_id).where(own.c.id == name_id).scalar_subquery()
    query = sa.select(*concept_names.c["id", "type", "name", "code", "term"]).where(concept_names.c.id == concept_id)
    return next(iter(_page(session, query, 1)), None)


def list_mentions(session: Session, concept_id: int, count: int) -> Rows:
    """Some of a concept's entities, whatever their assertions."""
    # Asked for equality, PostgreSQL would scan the table for a common concept, expecting to meet it soon.
    query = sa.select(*entities.c["id", "type", "assertion", "concept_id"]).where(entities.c.concept_id >= concept_id)
    found = _page(session, query.order_by(entities.c.concept_id), count)
    return [entity for entity in found if entity["concept_id"] == concept_id]


def list_runs(session: Session, count: int, skip: int = 0) -> Rows:
    return _page(session, sa.select(runs).order_by(runs.c.finished_at.desc(), runs.c.name.desc()), count, skip)


def list_failed_sources(session: Session, count: int, skip: int = 0) -> Rows:
    failed = sa.select(*ledger.c["id", "location", "error"]).where(ledger.c.state == "failed")
    return _page(session, failed.order_by(ledger.c.id.desc()), count, skip)


def list_rejects(session: Session, count: int, skip: int = 0) -> Rows:
    """Those of the latest source first."""
    found = _page(session, sa.select(rejects).order_by(*(key.desc() for key in rejects.primary_key)), count, skip)
    return sorted(found, key=lambda reject: (-reject["source_id"], len(reject["position"]), reject["position"]))


def _page(session: Session, query: sa.Select, count: int, skip: int = 0) -> Rows:
    return [row._asdict() for row in session.execute(query.limit(count).offset(skip))]
