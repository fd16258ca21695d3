"""The graph, defined once as tables of nodes and edges. A graph store only writes them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import sqlalchemy as sa

from warehouse.graph.columns import HEAD, TAIL, edge_columns, node_columns
from warehouse.graph.facts import Facts, code_facts, concept_facts
from warehouse.graph.findings import read_findings
from warehouse.graph.frames import as_table, grouped, rows_of, split
from warehouse.graph.hierarchy import code_key, describe_codes
from warehouse.graph.patches import Patch
from warehouse.graph.schema import CODE, HAD_VISIT, HAS_CODE, PATIENT, UNDER, VISIT, EdgeKind, stored_schema
from warehouse.graph.visits import Properties, describe_patients, describe_visits
from warehouse.sessions import Session
from warehouse.tables import concept_names, triple_counts, visit_changes

VISITS_PER_PATCH, TRIPLES_PER_PATCH = 500, 10_000


class Mark(NamedTuple):
    """A state of one warehouse."""

    warehouse: int
    revision: int


def current_mark(session: Session) -> Mark:
    return Mark(session.counter("warehouse"), session.counter("revision"))


class Projection:
    """Reads the warehouse through a session that sees one moment of it."""

    def __init__(self, session: Session, report: Callable[[float], None] = lambda _: None) -> None:
        self._session, self._report = session, report
        self.mark = current_mark(session)
        self.schema = stored_schema(session)

    def count_visits(self, since: int) -> int:
        return self._session.connection.scalar(sa.select(sa.func.count()).where(visit_changes.c.revision > since)) or 0

    def patches(self, since: int) -> Iterator[Patch]:
        """What brings a graph here from revision `since`; from 0, the whole graph."""
        visits = sa.select(*visit_changes.c["visit_id", "patient_id"]).where(visit_changes.c.revision > since)
        total, done = self.count_visits(since), 0
        for changes in self._stream(visits.order_by(visit_changes.c.visit_id), VISITS_PER_PATCH):
            yield self._visit_patch(dict(rows_of(changes, "visit_id", "patient_id")))
            self._report((done := done + len(changes)) / total)

        heads, tails = concept_names.alias(), concept_names.alias()
        triples = (
            sa.select(*triple_counts.c["type", "patients", "mentions"])
            .add_columns(heads.c.type.label("head_label"), heads.c.name.label(HEAD), heads.c.code.label("head_code"))
            .add_columns(tails.c.type.label("tail_label"), tails.c.name.label(TAIL), tails.c.code.label("tail_code"))
            .where(heads.c.id == triple_counts.c.head_id, tails.c.id == triple_counts.c.tail_id)
            .where(triple_counts.c.revision > since)
        )
        yield from map(self._triple_patch, self._stream(triples, TRIPLES_PER_PATCH))

    def whole(self) -> Iterator[Patch]:
        """The whole graph, without the nodes and the edges between codes that recur from patch to patch."""
        seen: dict[str, set[Any]] = defaultdict(set)

        def unseen(rows: pa.Table, label: str) -> pa.Table:
            return rows.filter(pa.array([key not in seen[label] for key in rows[0].to_pylist()], pa.bool_()))

        for patch in self.patches(since=0):
            if under := patch.edge_tables.get((CODE, UNDER, CODE)):
                patch.edge_tables[CODE, UNDER, CODE] = unseen(under, CODE)
            for label in patch.node_tables.keys() - {VISIT}:
                patch.node_tables[label] = unseen(patch.node_tables[label], label)
                seen[label].update(patch.node_tables[label][0].to_pylist())
            yield patch

    def _stream(self, query: sa.Select, size: int) -> Iterator[pa.Table]:
        result = self._session.execute(query, execution_options={"yield_per": size})
        return (as_table(rows, query) for rows in result.partitions(size))

    def _visit_patch(self, patient_of: dict[int, int | None]) -> Patch:
        patch = Patch(cleared_visits=list(patient_of))
        visits = list(describe_visits(self._session, patient_of))
        _add_nodes(patch, VISIT, visits)
        _add_nodes(patch, PATIENT, describe_patients(self._session, {own for own in patient_of.values() if own}))
        had = [{HEAD: patient_of[visit["id"]], TAIL: visit["id"]} for visit in visits if patient_of[visit["id"]]]
        self._add_links(patch, (PATIENT, HAD_VISIT, VISIT), had)

        findings = read_findings(self._session, patient_of)
        ends, properties = concept_facts(findings, self.schema.attributes)
        _add_concepts(patch, ends.select(["type", "concept", "concept_code"]))
        edges = properties.append_column(HEAD, ends["visit_id"]).append_column(TAIL, ends["concept"])
        for (edge, label), own in split(edges, ends.select(["edge", "type"])):
            self._add_edges(patch, (VISIT, edge, label), own)
        self._add_codes(patch, code_facts(findings, self.schema.attributes))
        return patch

    def _add_codes(self, patch: Patch, facts: Facts) -> None:
        used = list(rows_of(facts.ends, "type", "code"))
        keys = pa.array([code_key(*code) for code in used], pa.string())
        edges = facts.properties.append_column(HEAD, facts.ends["visit_id"]).append_column(TAIL, keys)
        self._add_edges(patch, (VISIT, HAS_CODE, CODE), edges)
        codes = list(describe_codes(self._session, set(used)))
        _add_nodes(patch, CODE, (node for node, _ in codes))
        under = [{HEAD: node["key"], TAIL: parent} for node, parents in codes for parent in parents]
        self._add_links(patch, (CODE, UNDER, CODE), under)

    def _triple_patch(self, triples: pa.Table) -> Patch:
        kind = ["head_label", "type", "tail_label"]
        gone, kept = triples.filter(pc.field("mentions") == 0), triples.filter(pc.field("mentions") != 0)
        patch = Patch(cleared_triples=[(row[:3], row[3], row[4]) for row in rows_of(gone, *kind, HEAD, TAIL)])
        _add_concepts(
            patch, kept.select(["head_label", HEAD, "head_code"]), kept.select(["tail_label", TAIL, "tail_code"])
        )
        for own_kind, own in split(kept, kept.select(kind)):
            self._add_edges(patch, own_kind, own)
        return patch

    def _add_links(self, patch: Patch, kind: EdgeKind, ends: list[Properties]) -> None:
        self._add_edges(patch, kind, pa.Table.from_pylist(ends, edge_columns(kind, self.schema)))

    def _add_edges(self, patch: Patch, kind: EdgeKind, rows: pa.Table) -> None:
        if rows:
            columns = edge_columns(kind, self.schema)
            patch.edge_tables[kind] = rows.select(columns.names).cast(columns)


def _add_nodes(patch: Patch, label: str, nodes: Iterable[Properties]) -> None:
    if rows := list(nodes):
        patch.node_tables[label] = pa.Table.from_pylist(rows, node_columns(label))


def _add_concepts(patch: Patch, *tables: pa.Table) -> None:
    """Each table has a label, a name and a code, and may repeat them."""
    columns = ["label", "name", "code"]
    concepts = grouped(pa.concat_tables(table.rename_columns(columns) for table in tables), columns)
    for (label,), own in split(concepts.drop_columns("label"), concepts.select(["label"])):
        patch.node_tables[label] = own
