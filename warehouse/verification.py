"""Checks the warehouse against itself, and the graph against the warehouse."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import sqlalchemy as sa

from warehouse.database import Warehouse
from warehouse.graph.projection import Projection
from warehouse.graph.schema import key_of, quoted
from warehouse.graph.store import GraphStore
from warehouse.sessions import Session
from warehouse.tables import codes, concept_names, entities, notes, relations, triple_counts
from warehouse.vocabularies import CODES, versions

Check = Callable[[Session], Iterable[str]]


def verify(
    warehouse: Warehouse, graph: GraphStore, checks: Iterable[Check], report: Callable[[float], None]
) -> list[str]:
    """What is wrong, in words that quote no note. `checks` are those that need rules which the warehouse lacks."""
    with warehouse.graph_lock(), warehouse.reading() as session:
        session.freeze()
        faults = [fault for check in (_check_warehouse, *checks) for fault in check(session)]
        return [*faults, *_check_graph(Projection(session, report), graph)]


def _check_warehouse(session: Session) -> Iterator[str]:
    at_span = sa.func.substr(notes.c.text, entities.c.start_char + 1, entities.c.end_char - entities.c.start_char)
    heads, tails, names = entities.alias(), entities.alias(), concept_names
    with_ends = relations.outerjoin(heads, heads.c.id == relations.c.head_id).outerjoin(
        tails, tails.c.id == relations.c.tail_id
    )
    triple = heads.c.concept_id, tails.c.concept_id, relations.c.type
    recounted = (
        sa.select(*triple, sa.func.count(notes.c.patient_id.distinct()), sa.func.count())
        .select_from(with_ends.join(notes, notes.c.id == relations.c.note_id))
        .where(relations.c.counted)
        .group_by(*triple)
    )
    kept = sa.select(*triple_counts.c[:5]).where(triple_counts.c.mentions != 0)
    faults = {
        "entities are not their note's text at their span": sa.select(entities.c.id)
        .outerjoin(notes, notes.c.id == entities.c.note_id)
        .where(entities.c.text.is_distinct_from(at_span)),
        "entities have no concept, or not that of their name": sa.select(entities.c.id).where(
            ~sa.exists().where(names.c.id == entities.c.name_id, names.c.concept_id == entities.c.concept_id)
            | ~sa.exists().where(names.c.id == entities.c.concept_id)
        ),
        "entities have half a date": sa.select(entities.c.id).where(
            (entities.c.date.is_(None) != entities.c.date_end.is_(None))
            | (entities.c.date.is_(None) != entities.c.date_precision.is_(None))
            | (entities.c.date > entities.c.date_end)
        ),
        "names have a code that is not in their table": sa.select(names.c.id).where(
            names.c.code.is_not(None), ~sa.exists().where(codes.c.type == names.c.type, codes.c.code == names.c.code)
        ),
        "names wait for a code, which the next run gives them": sa.select(names.c.id).where(
            ~names.c.coded, names.c.type.in_(versions(session, CODES))
        ),
        "relations are filed under other concepts than their ends'": sa.select(relations.c.type)
        .select_from(with_ends)
        .where(
            (heads.c.concept_id != relations.c.head_concept_id) | (tails.c.concept_id != relations.c.tail_concept_id)
        ),
        "relations lack an end": sa.select(relations.c.type)
        .select_from(with_ends)
        .where(heads.c.id.is_(None) | tails.c.id.is_(None)),
        "triples are counted wrongly or not at all": sa.except_(recounted, kept),
        "triple counts rest on no such mentions": sa.except_(kept, recounted),
    }
    for fault, query in faults.items():
        if count := session.connection.scalar(sa.select(sa.func.count()).select_from(query.subquery())):
            yield f"{count:,} {fault}."


class _Tallies:
    """How many rows of each kind, and a sum of their hashes: neither side need be sorted, or held in memory."""

    def __init__(self) -> None:
        self.rows: Counter[str] = Counter()
        self.digests: Counter[str] = Counter()

    def add(self, kind: str, rows: Iterable[Any]) -> None:
        for *keys, properties in rows:
            given = ((name, tuple(v) if isinstance(v, list) else v) for name, v in properties.items() if v is not None)
            self.rows[kind] += 1
            self.digests[kind] += hash((*keys, frozenset(given)))


def _check_graph(projection: Projection, graph: GraphStore) -> Iterator[str]:
    mark = graph.mark()
    if mark != projection.mark:
        if mark or projection.mark.revision:
            yield f"{graph} is behind the warehouse, or shows another. The next run brings it up to date, if it can."
        return
    expected, actual = _Tallies(), _Tallies()
    for patch in projection.whole():
        for label, nodes in patch.nodes.items():
            expected.add(label, ([node] for node in nodes.values()))
        for kind, edges in patch.edges.items():
            expected.add(" ".join(kind), edges)

    queries = {label: f"MATCH (n:{quoted(label)}) RETURN n" for label in projection.schema.all_labels}
    for head, edge, tail in projection.schema.all_edges:
        pattern = f"(a:{quoted(head)})-[e:{quoted(edge)}]->(b:{quoted(tail)})"
        queries[f"{head} {edge} {tail}"] = f"MATCH {pattern} RETURN a.{key_of(head)}, b.{key_of(tail)}, e"
    for name, query in queries.items():
        with graph.ask(query) as answer:
            actual.add(name, answer.rows)
        if actual.digests[name] != expected.digests[name]:
            counts = f"{actual.rows[name]:,} in the graph, {expected.rows[name]:,} in the warehouse"
            yield f"{name} differs ({counts}). `emrkb rebuild-graph` mends it."
