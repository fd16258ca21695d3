"""Reads the mentions that a cohort rests on, from only what a researcher's role may read."""

import datetime
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import sqlalchemy as sa

from warehouse.graph.facts import NOT_AFFIRMING, denied_part
from warehouse.sessions import Session
from warehouse.tables import entities, notes, relations
from warehouse.views import concepts, spellings

Condition = sa.ColumnElement[bool]  # on entities and their notes


class Mention(NamedTuple):
    id: int
    concept_id: int
    edge: str
    date: datetime.date | None
    date_precision: str | None
    date_end: datetime.date | None
    note_id: int
    patient_id: int | None
    visit_id: int
    noted_at: datetime.datetime | None

    @property
    def noted(self) -> datetime.date | None:
        return self.noted_at.date() if self.noted_at else None

    @property
    def happened_by(self) -> datetime.date | None:
        """What has no date of its own is no later than its note."""
        return self.date_end or self.noted


class Value(NamedTuple):
    """A dose or a result."""

    name: str
    number: float | None
    unit: str | None
    comparator: str | None


def read_mentions(session: Session, kinds: Sequence[Condition], *limits: Condition) -> list[Mention]:
    """Those of any of the kinds that make an edge. A query a kind: with OR, the planner would use no index."""
    columns = (*entities.c[Mention._fields[:7]], *notes.c[Mention._fields[7:]])
    query = sa.select(*columns).where(notes.c.id == entities.c.note_id, entities.c.edge.is_not(None), *limits)
    found = {row[0]: Mention._make(row) for kind in kinds for row in session.execute(query.where(kind)).all()}
    return list(found.values())


def read_values(session: Session, entity_ids: Collection[int], attribute: str) -> dict[int, list[Value]]:
    """By the id of the drug's or the test's mention."""
    query = sa.select(relations.c.head_id, relations.c.tail_concept_id, *entities.c[Value._fields[1:]]).where(
        session.among(relations.c.head_id, entity_ids),
        relations.c.confident,
        relations.c.attribute == attribute,
        entities.c.id == relations.c.tail_id,
    )
    rows = session.execute(query.order_by(relations.c.tail_id)).all()
    names = {row.id: row.name for row in _read_concepts(session, {row[1] for row in rows})}
    values = defaultdict(list)
    for entity_id, concept_id, *quantity in rows:
        values[entity_id].append(Value(names[concept_id], *quantity))
    return values


def standing_denials(session: Session, denials: Sequence[Mention]) -> Iterator[Mention]:
    """As in the graph, without those that their visit contradicts anywhere."""
    for concept in _read_concepts(session, {denial.concept_id for denial in denials}):
        own = [denial for denial in denials if denial.concept_id == concept.id]
        written = session.connection.scalars(sa.select(spellings.c.name).where(spellings.c.concept_id == concept.id))
        parts = {denied_part(name) for name in (concept.name, *written)}
        rivals = sa.union(
            *(
                sa.select(key).where(view.c.type == concept.type, containing(view.c.name, parts))
                for view, key in ((concepts, concepts.c.id), (spellings, spellings.c.concept_id))
            )
        )
        affirming = sa.select(notes.c.visit_id).where(
            notes.c.id == entities.c.note_id,
            session.among(entities.c.concept_id, session.connection.scalars(rivals)),
            entities.c.edge.not_in(NOT_AFFIRMING),
            session.among(notes.c.visit_id, {denial.visit_id for denial in own}),
        )
        contradicted = set(session.connection.scalars(affirming))
        yield from (denial for denial in own if denial.visit_id not in contradicted)


def containing(name: sa.ColumnElement[str], parts: Collection[str]) -> Condition:
    return sa.or_(sa.false(), *(name.contains(part, autoescape=True) for part in sorted(parts)))


def _read_concepts(session: Session, ids: Collection[int]) -> Sequence[sa.Row]:
    return session.execute(sa.select(concepts).where(session.among(concepts.c.id, ids))).all()
