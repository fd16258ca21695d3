"""Look-ups that stay quick in a large warehouse, even beside a concept that every note mentions."""

from typing import Any

import sqlalchemy as sa

from warehouse.sessions import Session
from warehouse.tables import concept_names, entities, relations, triple_counts

Rows = list[dict[str, Any]]


def read_findings(session: Session, note_id: int) -> tuple[Rows, Rows]:
    """A note's entities in reading order, each with its concept's `name` and its own `code`, and its relations."""

    def of_name(column: str, key: sa.Column[int]) -> sa.Label[str]:
        return sa.select(concept_names.c[column]).where(concept_names.c.id == key).scalar_subquery().label(column)

    named = sa.select(entities, of_name("name", entities.c.concept_id), of_name("code", entities.c.name_id))
    named = named.where(entities.c.note_id == note_id).order_by(entities.c.start_char, entities.c.end_char.desc())
    links = sa.select(relations).where(relations.c.note_id == note_id).order_by(*relations.primary_key)
    return _rows(session, named), _rows(session, links)


def find_neighbours(session: Session, concept_id: int, count: int) -> Rows:
    """The concept's triples with the most patients, with the type and name of either end."""
    own = (triple_counts.c.head_id == concept_id) | (triple_counts.c.tail_id == concept_id)
    strongest = sa.select(*triple_counts.c[:5]).where(own, triple_counts.c.mentions > 0)
    strongest = strongest.order_by(triple_counts.c.patients.desc(), triple_counts.c.mentions.desc())
    triples = _rows(session, strongest.order_by(*triple_counts.primary_key).limit(count))
    ids = {triple[end] for triple in triples for end in ("head_id", "tail_id")}
    ends = sa.select(*concept_names.c["id", "type", "name"]).where(session.among(concept_names.c.id, ids))
    concepts = {concept["id"]: concept for concept in _rows(session, ends)}
    return [triple | {end: concepts[triple[f"{end}_id"]] for end in ("head", "tail")} for triple in triples]


def find_triple_mentions(session: Session, head_concept_id: int, tail_concept_id: int, type: str, count: int) -> Rows:
    """The relations that a triple counts, last loaded first."""
    ends = (relations.c.head_concept_id == head_concept_id) & (relations.c.tail_concept_id == tail_concept_id)
    query = sa.select(relations).where(ends, relations.c.type == type, relations.c.counted)
    return _rows(session, query.order_by(relations.c.head_id.desc()).limit(count))


def _rows(session: Session, query: sa.Select) -> Rows:
    return [row._asdict() for row in session.execute(query)]
