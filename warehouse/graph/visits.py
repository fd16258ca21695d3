"""What the notes of a patient, or of a visit, say of it together."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from warehouse.sessions import Session
from warehouse.tables import notes

Properties = dict[str, Any]


def describe_patients(session: Session, patient_ids: Collection[int]) -> Iterator[Properties]:
    sexes = sa.select(notes.c.patient_id, sa.func.min(notes.c.sex), sa.func.max(notes.c.sex))
    sexes = sexes.where(session.among(notes.c.patient_id, patient_ids)).group_by(notes.c.patient_id)
    for patient_id, one, other in session.execute(sexes):
        yield {"id": patient_id, "sex": one if one == other else None}


def describe_visits(session: Session, visit_ids: Collection[int]) -> Iterator[Properties]:
    """Each value is that of the earliest note that gives one."""
    found: dict[int, list[sa.Row]] = defaultdict(list)
    query = sa.select(notes.c.visit_id, notes.c.noted_at, notes.c.age, notes.c.department)
    for note in session.execute(query.where(session.among(notes.c.visit_id, visit_ids))):
        found[note.visit_id].append(note)
    for visit_id, own in found.items():
        noted_at, age, department = (_earliest(own, name) for name in ("noted_at", "age", "department"))
        yield {"id": visit_id, "date": noted_at and noted_at.date(), "age": age, "department": department}


def _earliest(own: list[sa.Row], name: str) -> Any:
    given = ((note.noted_at or datetime.max, value) for note in own if (value := getattr(note, name)) is not None)
    return min(given, default=(None, None))[1]
