"""The graph, defined once as rows of nodes and edges. A graph store only writes them."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import sqlalchemy as sa

from warehouse.graph.facts import VisitFacts
from warehouse.graph.hierarchy import code_key, describe_codes
from warehouse.graph.schema import CODE, HAD_VISIT, HAS_CODE, PATIENT, UNDER, VISIT, EdgeKind, key_of, stored_schema
from warehouse.graph.visits import Properties, describe_patients, describe_visits
from warehouse.sessions import Session
from warehouse.tables import concept_names, triple_counts, visit_changes

VISITS_PER_PATCH, TRIPLES_PER_PATCH = 500, 10_000
Edge = tuple[Any, Any, Properties]  # the keys of its head and tail, and its own properties


class Mark(NamedTuple):
    """A state of one warehouse."""

    warehouse: int
    revision: int


@dataclass
class Patch:
    """Absolute values, so applying one twice does no harm. A node left without edges goes, as does an unused code."""

    cleared_visits: Sequence[int] = ()  # these go first, with their edges
    cleared_triples: list[tuple[EdgeKind, str, str]] = field(default_factory=list)
    nodes: dict[str, dict[Any, Properties]] = field(default_factory=lambda: defaultdict(dict))
    edges: dict[EdgeKind, list[Edge]] = field(default_factory=lambda: defaultdict(list))

    def add_node(self, label: str, properties: Properties) -> None:
        self.nodes[label][properties[key_of(label)]] = properties


def current_mark(session: Session) -> Mark:
    return Mark(session.counter("warehouse"), session.counter("revision"))


class Projection:
    """Reads the warehouse through a session that sees one moment of it."""

    def __init__(self, session: Session, report: Callable[[float], None] = lambda _: None) -> None:
        self._session, self._report = session, report
        self.mark = current_mark(session)
        self.schema = stored_schema(session)

    def patches(self, since: int) -> Iterator[Patch]:
        """What brings a graph here from revision `since`; from 0, the whole graph."""
        visits = sa.select(visit_changes).where(visit_changes.c.revision > since)
        total, done = self._session.connection.scalar(visits.with_only_columns(sa.func.count())) or 0, 0
        for rows in self._stream(visits.order_by(visit_changes.c.visit_id), VISITS_PER_PATCH):
            yield self._visit_patch(rows)
            self._report((done := done + len(rows)) / total)

        heads, tails = concept_names.alias(), concept_names.alias()
        triples = (
            sa.select(heads.c.type, triple_counts.c.type, tails.c.type, heads.c.name, tails.c.name)
            .add_columns(heads.c.code, tails.c.code)
            .add_columns(triple_counts.c.patients, triple_counts.c.mentions)
            .where(heads.c.id == triple_counts.c.head_id, tails.c.id == triple_counts.c.tail_id)
            .where(triple_counts.c.revision > since)
        )
        yield from map(_triple_patch, self._stream(triples, TRIPLES_PER_PATCH))

    def whole(self) -> Iterator[Patch]:
        """The whole graph, without the nodes and the edges between codes that recur from patch to patch."""
        seen: dict[str, set[Any]] = defaultdict(set)
        for patch in self.patches(since=0):
            patch.edges[CODE, UNDER, CODE] = [e for e in patch.edges[CODE, UNDER, CODE] if e[0] not in seen[CODE]]
            for label in patch.nodes.keys() - {VISIT}:
                patch.nodes[label] = {key: node for key, node in patch.nodes[label].items() if key not in seen[label]}
                seen[label].update(patch.nodes[label])
            yield patch

    def _stream(self, query: sa.Select, size: int) -> Iterator[Sequence[sa.Row]]:
        return self._session.execute(query, execution_options={"yield_per": size}).partitions(size)

    def _visit_patch(self, changes: Sequence[sa.Row]) -> Patch:
        patient_of = {change.visit_id: change.patient_id for change in changes}
        patch = Patch(cleared_visits=list(patient_of))
        for patient in describe_patients(self._session, set(patient_of.values()) - {None}):
            patch.add_node(PATIENT, patient)
        for visit in describe_visits(self._session, patient_of):
            patch.add_node(VISIT, visit)
            if patient_id := patient_of[visit["id"]]:
                patch.edges[PATIENT, HAD_VISIT, VISIT].append((patient_id, visit["id"], {}))
        facts = VisitFacts(self._session, patient_of)
        for visit_id, edge, name, properties in facts.to_concepts():
            patch.nodes[name.type][name.concept] = {"name": name.concept, "code": name.concept_code}
            patch.edges[VISIT, edge, name.type].append((visit_id, name.concept, properties))
        self._add_codes(patch, facts)
        return patch

    def _add_codes(self, patch: Patch, facts: VisitFacts) -> None:
        used = set()
        for visit_id, entity_type, code, properties in facts.to_codes():
            used.add((entity_type, code))
            patch.edges[VISIT, HAS_CODE, CODE].append((visit_id, code_key(entity_type, code), properties))
        for node, parents in describe_codes(self._session, used):
            patch.add_node(CODE, node)
            for parent in parents:
                patch.edges[CODE, UNDER, CODE].append((node["key"], parent, {}))


def _triple_patch(triples: Sequence[sa.Row]) -> Patch:
    patch = Patch()
    for head_label, relation, tail_label, head, tail, head_code, tail_code, patients, mentions in triples:
        if mentions:
            patch.add_node(head_label, {"name": head, "code": head_code})
            patch.add_node(tail_label, {"name": tail, "code": tail_code})
            patch.edges[head_label, relation, tail_label].append(
                (head, tail, {"patients": patients, "mentions": mentions})
            )
        else:
            patch.cleared_triples.append(((head_label, relation, tail_label), head, tail))
    return patch
