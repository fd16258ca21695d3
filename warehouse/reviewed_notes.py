"""Reads and rewrites the findings of one note, keeping the model's own aside while a verdict changes them."""

from datetime import datetime
from typing import Any, NamedTuple

import pyarrow as pa
import sqlalchemy as sa

from warehouse.changes import account_for, remove_findings
from warehouse.loading import copy_findings
from warehouse.names import Preferred
from warehouse.sessions import Session
from warehouse.tables import entities, model_findings, models, notes, relations

# "entities": id, start, end, type, assertion and score of each; "relations": head id, tail id, type and score.
Findings = dict[str, list[list[Any]]]


class StoredNote(NamedTuple):
    id: int
    text: str
    note_type: str | None
    noted_at: datetime | None
    model: str
    schema: dict[str, Any]
    found: Findings  # by the model
    shown: Findings  # in the tables


def read_note(session: Session, note_id: int) -> StoredNote:
    own = sa.select(
        *notes.c["id", "text", "note_type", "noted_at", "model"], models.c.schema, model_findings.c.findings
    )
    own = own.join(models, models.c.version == notes.c.model)
    own = own.outerjoin(model_findings, model_findings.c.note_id == notes.c.id).where(notes.c.id == note_id)
    note = session.execute(own).one()

    def read(table: sa.Table, *columns: str, order: list[sa.ColumnElement[Any]]) -> list[list[Any]]:
        query = sa.select(*table.c[columns]).where(table.c.note_id == note_id).order_by(*order)
        return [list(row) for row in session.execute(query)]

    in_reading_order = [entities.c.start_char, entities.c.end_char.desc()]
    shown = {
        "entities": read(
            entities, "id", "start_char", "end_char", "type", "assertion", "score", order=in_reading_order
        ),
        "relations": read(relations, "head_id", "tail_id", "type", "score", order=[*relations.primary_key]),
    }
    return StoredNote._make((*note[:-1], note.findings or shown, shown))


def note_of_entity(session: Session, entity_id: int) -> int | None:
    return session.connection.scalar(sa.select(entities.c.note_id).where(entities.c.id == entity_id))


def has_note(session: Session, note_id: int) -> bool:
    return bool(session.connection.scalar(sa.select(notes.c.id).where(notes.c.id == note_id)))


def find_revised(session: Session) -> list[int]:
    return list(session.connection.scalars(sa.select(notes.c.id).where(notes.c.id == model_findings.c.note_id)))


def rewrite(
    session: Session,
    note: StoredNote,
    new_entities: pa.Table,
    new_relations: pa.Table,
    preferred: Preferred,
    still_reviewed: bool,
) -> None:
    remove_findings(session, [note.id])
    copy_findings(session, new_entities, new_relations, preferred)
    account_for(session, [note.id], 1)
    if still_reviewed:
        session.execute(sa.insert(model_findings).values(note_id=note.id, findings=note.found))
