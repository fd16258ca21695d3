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
    for rows, faults in _faults(session):
        counts = sa.select(*(sa.func.count().filter(condition) for condition in faults.values())).select_from(rows)
        for fault, count in zip(faults, session.execute(counts).one(), strict=True):
            if count:
                yield f"{count:,} {fault}."


def _faults(session: Session) -> Iterator[tuple[sa.FromClause, dict[str, sa.ColumnElement[bool]]]]:
    """Rows, with all that may be wrong with them, so that they are read once."""
    at_span = sa.func.substr(notes.c.text, entities.c.start_char + 1, entities.c.end_char - entities.c.start_char)
    in_notes = entities.outerjoin(notes, notes.c.id == entities.c.note_id)
    yield in_notes, {"entities are not their note's text at their span": entities.c.text.is_distinct_from(at_span)}

    names, concepts, undated = concept_names, concept_names.alias(), entities.c.date.is_(None)
    named = entities.outerjoin(names, names.c.id == entities.c.name_id)
    yield (
        named.outerjoin(concepts, concepts.c.id == names.c.concept_id),
        {
            "entities have no concept, or not that of their name": entities.c.concept_id.is_distinct_from(
                concepts.c.id
            ),
            "entities have half a date": (undated != entities.c.date_end.is_(None))
            | (undated != entities.c.date_precision.is_(None))
            | (entities.c.date > entities.c.date_end),
        },
    )

    listed = sa.exists().where(codes.c.type == names.c.type, codes.c.code == names.c.code)
    to_be_coded = names.c.type.in_(versions(session, CODES))
    yield (
        names,
        {
            "names have a code that is not in their table": names.c.code.is_not(None) & ~listed,
            "names wait for a code, which the next run gives them": ~names.c.coded & to_be_coded,
        },
    )

    heads, tails = entities.alias(), entities.alias()
    with_ends = relations.outerjoin(heads, heads.c.id == relations.c.head_id)
    with_ends = with_ends.outerjoin(tails, tails.c.id == relations.c.tail_id)
    misfiled = (heads.c.concept_id != relations.c.head_concept_id) | (tails.c.concept_id != relations.c.tail_concept_id)
    yield (
        with_ends,
        {
            "relations are filed under other concepts than their ends'": misfiled,
            "relations lack an end": heads.c.id.is_(None) | tails.c.id.is_(None),
        },
    )

    triple = relations.c.head_concept_id, relations.c.tail_concept_id, relations.c.type
    recounted = sa.select(
        *triple, sa.func.count(notes.c.patient_id.distinct()), sa.func.count(), sa.literal(1).label("side")
    )
    recounted = recounted.where(relations.c.counted, notes.c.id == relations.c.note_id).group_by(*triple)
    kept = sa.select(*triple_counts.c[:5], sa.literal(-1)).where(triple_counts.c.mentions != 0)
    both = sa.union_all(recounted, kept).subquery()
    sides = sa.select(sa.func.sum(both.c.side).label("balance")).group_by(*both.c[:5]).subquery()
    yield (
        sides,
        {
            "triples are counted wrongly or not at all": sides.c.balance > 0,
            "triple counts rest on no such mentions": sides.c.balance < 0,
        },
    )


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
        for label, nodes in patch.plain_nodes().items():
            expected.add(label, ([node] for node in nodes.values()))
        for kind, edges in patch.plain_edges().items():
            expected.add(" ".join(kind), edges)

    # Properties alone: Neo4j's driver keeps every whole node and edge of an answer until its end.
    queries = {label: f"MATCH (n:{quoted(label)}) RETURN properties(n)" for label in projection.schema.all_labels}
    for head, edge, tail in projection.schema.all_edges:
        pattern = f"(a:{quoted(head)})-[e:{quoted(edge)}]->(b:{quoted(tail)})"
        queries[f"{head} {edge} {tail}"] = f"MATCH {pattern} RETURN a.{key_of(head)}, b.{key_of(tail)}, properties(e)"
    for name, query in queries.items():
        with graph.ask(query) as answer:
            actual.add(name, answer.rows)
        if actual.digests[name] != expected.digests[name]:
            counts = f"{actual.rows[name]:,} in the graph, {expected.rows[name]:,} in the warehouse"
            yield f"{name} differs ({counts}). `emrkb rebuild-graph` mends it."
