"""A visit's edges: what all its mentions of a concept, or of a code, say together."""

import datetime
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

import sqlalchemy as sa

from warehouse.graph.schema import DENIES, FAMILY_HISTORY_OF, NOT_HOLDING, PLANS, QUANTITIES
from warehouse.graph.visits import Properties
from warehouse.measures import sum_up
from warehouse.sessions import Session
from warehouse.tables import concept_names, entities, notes, relations

_OPTIONAL_ENDING = re.compile("(?<=...)[病症]$")  # 高血压病 is 高血压
NOT_AFFIRMING = (DENIES, PLANS, FAMILY_HISTORY_OF)


class Mention(NamedTuple):
    id: int
    note_id: int
    edge: str | None
    name_id: int
    section: str | None
    date: datetime.date | None
    date_precision: str | None
    date_end: datetime.date | None
    historical: bool
    number: float | None
    unit: str | None
    comparator: str | None


class Name(NamedTuple):
    type: str
    spelling: str
    code: str | None  # at the mention's own sites
    concept: str
    concept_code: str | None


class VisitFacts:
    """Of some visits, read once."""

    def __init__(self, session: Session, visit_ids: Collection[int]) -> None:
        dated = sa.select(*notes.c["id", "visit_id", "noted_at"]).where(session.among(notes.c.visit_id, visit_ids))
        rows = session.execute(dated).all()
        self._visit_of = {note_id: visit_id for note_id, visit_id, _ in rows}
        self._noted = {note_id: noted_at and noted_at.date() for note_id, _, noted_at in rows}
        mentions = _read_mentions(session, self._visit_of)
        self._names = _read_names(session, {mention.name_id for mention in mentions.values()})
        self._attributes = _read_attributes(session, self._visit_of, mentions)
        self._mentions = [mention for mention in mentions.values() if mention.edge]

    def to_concepts(self) -> Iterator[tuple[int, str, Name, Properties]]:
        """The visit, the edge's type, one of the concept's names, and the edge's properties."""
        facts: dict[tuple[int, Any, str, str], list[Mention]] = defaultdict(list)
        affirmed: dict[tuple[int, str], set[str]] = defaultdict(set)
        for mention in self._mentions:
            visit_id, name = self._visit_of[mention.note_id], self._names[mention.name_id]
            facts[visit_id, mention.edge, name.type, name.concept].append(mention)
            if mention.edge not in NOT_AFFIRMING:
                affirmed[visit_id, name.type].update((name.spelling, name.concept))
        for (visit_id, edge, label, _), own in facts.items():
            if edge != DENIES or not self._is_contradicted(own, affirmed.get((visit_id, label), ())):
                yield visit_id, edge, self._names[own[0].name_id], self._describe(own)

    def to_codes(self) -> Iterator[tuple[int, str, str, Properties]]:
        """The visit, the entity type, the code, and the edge's properties: only for what holds for the patient."""
        facts = defaultdict(list)
        for mention in self._mentions:
            if (name := self._names[mention.name_id]).code and mention.edge not in NOT_HOLDING:
                facts[self._visit_of[mention.note_id], name.type, name.code].append(mention)
        return ((*fact, self._describe(own)) for fact, own in facts.items())

    def _is_contradicted(self, denials: list[Mention], affirmed: Collection[str]) -> bool:
        names, everything = (self._names[denial.name_id] for denial in denials), "\n".join(affirmed)
        return any(denied_part(form) in everything for n in names for form in (n.spelling, n.concept))

    def _describe(self, mentions: list[Mention]) -> Properties:
        fact: Properties = {"entities": [], "historical": True}
        dated = []
        lists: dict[str, set[str]] = defaultdict(set)
        measured: dict[str, list[Mention]] = defaultdict(list)
        for mention in mentions:
            fact["entities"].append(mention.id)
            fact["historical"] &= mention.historical
            if (noted := self._noted[mention.note_id]) and noted < fact.setdefault("noted", noted):
                fact["noted"] = noted
            if mention.date:
                dated.append((mention.date, mention.date_precision, mention.date_end))
            if mention.section:
                lists["sections"].add(mention.section)
            if code := self._names[mention.name_id].code:
                lists["codes"].add(code)
            for attribute, tail in self._attributes.get(mention.id, ()):
                lists[attribute].add(self._names[tail.name_id].concept)
                if tail.number is not None and attribute in QUANTITIES:
                    measured[attribute].append(tail)
        if dated:
            fact |= _span_of_dates(dated)
        for name, values in lists.items():
            fact[name] = sorted(values)
        for attribute, tails in measured.items():
            fact.update(zip(QUANTITIES[attribute], sum_up(tails), strict=True))
        return fact


def denied_part(name: str) -> str:
    """A visit that affirms or suspects a name of the same type with this in it does not deny the name.

    So one with 2型糖尿病 does not deny 糖尿病, and one that tests 结核抗体 may deny 结核.
    """
    return _OPTIONAL_ENDING.sub("", name)


def _span_of_dates(dated: list[tuple]) -> Properties:
    """So that `b.last_date > a.date_end` only where some B must have come after some A, however coarse their dates."""
    first, precision, _ = min(dated)  # on one day, the finest: day sorts before month and year
    earliest_end = min(end for _, _, end in dated)
    return {"date": first, "date_precision": precision, "date_end": earliest_end, "last_date": max(dated)[0]}


def _read_mentions(session: Session, note_ids: Collection[int]) -> dict[int, Mention]:
    query = sa.select(*entities.c[Mention._fields]).where(session.among(entities.c.note_id, note_ids))
    return {row[0]: Mention._make(row) for row in session.execute(query.order_by(entities.c.id)).all()}


def _read_names(session: Session, name_ids: Collection[int]) -> dict[int, Name]:
    def read(ids: Collection[int]) -> dict[int, sa.Row]:
        query = sa.select(*concept_names.c["id", "concept_id", "type", "name", "code"])
        return {row[0]: row for row in session.execute(query.where(session.among(concept_names.c.id, ids))).all()}

    rows = read(name_ids)
    rows |= read({row[1] for row in rows.values()} - rows.keys())
    return {name_id: Name(*row[2:], *rows[row[1]][3:]) for name_id, row in rows.items()}


def _read_attributes(
    session: Session, note_ids: Collection[int], mentions: Mapping[int, Mention]
) -> dict[int, list[tuple[str, Mention]]]:
    query = sa.select(*relations.c["head_id", "attribute", "tail_id"]).where(
        session.among(relations.c.note_id, note_ids), relations.c.confident, relations.c.attribute.is_not(None)
    )
    attributes = defaultdict(list)
    for head, attribute, tail in session.execute(query).all():
        attributes[head].append((attribute, mentions[tail]))
    return attributes
