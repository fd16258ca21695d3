"""What the notes of a visit say together."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from warehouse.graph.schema import DENIES, FAMILY_HISTORY_OF, PLANS, GraphSchema
from warehouse.sessions import Session
from warehouse.tables import concept_names, entities, notes, relations

Properties = dict[str, Any]
Fact = tuple[int, str, str, str]  # visit id, edge type, the concept's label and name
_OPTIONAL_ENDING = re.compile("(?<=...)[病症]$")  # 高血压病 is 高血压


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


def find_visit_edges(
    session: Session, visit_ids: Collection[int], schema: GraphSchema
) -> Iterator[tuple[Fact, Properties]]:
    dated = sa.select(notes.c.id, notes.c.visit_id, notes.c.noted_at).where(session.among(notes.c.visit_id, visit_ids))
    note_of = {note: (visit, noted_at and noted_at.date()) for note, visit, noted_at in session.execute(dated)}
    mentions = _read_mentions(session, note_of)
    attributes = _read_attributes(session, note_of, {row[0]: row[4] for row in mentions}, schema)

    facts: dict[Fact, Properties] = {}
    for entity_id, note_id, edge, label, name, section in mentions:
        if edge:
            visit_id, noted = note_of[note_id]
            fact = facts.setdefault((visit_id, edge, label, name), {"entities": []})
            fact["entities"].append(entity_id)
            if noted and noted < fact.setdefault("noted", noted):
                fact["noted"] = noted
            if section:
                _collect(fact, "sections", section)
            for attribute, value in attributes.get(entity_id, ()):
                _collect(fact, attribute, value)
    return _without_contradicted_denials(facts)


def _collect(fact: Properties, name: str, value: str) -> None:
    if value not in (values := fact.setdefault(name, [])):
        values.append(value)
        values.sort()


def _read_mentions(session: Session, note_ids: Collection[int]) -> list[sa.Row]:
    name = sa.select(concept_names.c.name).where(concept_names.c.id == entities.c.concept_id).scalar_subquery()
    query = sa.select(entities.c.id, entities.c.note_id, entities.c.edge, entities.c.type, name, entities.c.section)
    return list(session.execute(query.where(session.among(entities.c.note_id, note_ids)).order_by(entities.c.id)).all())


def _read_attributes(
    session: Session, note_ids: Collection[int], name_of: dict[int, str], schema: GraphSchema
) -> dict[int, list[tuple[str, str]]]:
    query = sa.select(relations.c.head_id, relations.c.type, relations.c.tail_id).where(
        session.among(relations.c.note_id, note_ids), relations.c.confident, relations.c.type.in_(schema.attributes)
    )
    attributes = defaultdict(list)
    for head, relation, tail in session.execute(query).all():
        attributes[head].append((schema.attributes[relation], name_of[tail]))
    return attributes


def _without_contradicted_denials(facts: dict[Fact, Properties]) -> Iterator[tuple[Fact, Properties]]:
    """A visit that affirms or suspects 2型糖尿病 does not deny 糖尿病. One that tests 结核抗体 may still deny 结核."""
    affirmed = defaultdict(list)
    for visit_id, edge, label, name in facts:
        if edge not in (DENIES, PLANS, FAMILY_HISTORY_OF):
            affirmed[visit_id, label].append(name)
    names = {key: "\n".join(own) for key, own in affirmed.items()}
    for fact, properties in facts.items():
        visit_id, edge, label, name = fact
        if edge != DENIES or _OPTIONAL_ENDING.sub("", name) not in names.get((visit_id, label), ""):
            yield fact, properties
