"""The graph on a Neo4j server, changed a patch at a time."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import unquote, urlsplit

import neo4j
from neo4j.exceptions import DriverError, Neo4jError
from neo4j.graph import Entity, Path

from warehouse.errors import StoreError, StoreUnavailableError
from warehouse.graph.projection import Edge, Mark, Patch, Projection
from warehouse.graph.schema import CODE, HAD_VISIT, PATIENT, PROJECTION, VISIT, key_of, quoted
from warehouse.queries import Answer, Parameters
from warehouse.time_limit import TimeLimit

_CLEAR_VISITS = f"""
    MATCH (visit:{VISIT}) WHERE visit.id IN $ids
    WITH visit, [(visit)--(neighbour) | elementId(neighbour)] AS neighbours
    DETACH DELETE visit
    RETURN neighbours
"""
# A code's own edges, which lead to the codes above it, do not keep it.
_DROP_IF_BARE = f"""
    UNWIND $ids AS id MATCH (n) WHERE elementId(n) = id
        AND NOT EXISTS {{ (n)<--() }} AND (n:{CODE} OR NOT EXISTS {{ (n)-->() }})
    WITH n, [(n)-->(above) | elementId(above)] AS loosened
    DETACH DELETE n
    RETURN loosened
"""
# Ends are found by element id, so one query serves every pair of labels: planning each costs more than running it.
_FIND_ENDS = (
    "UNWIND $rows AS row MATCH (head) WHERE elementId(head) = row[0] MATCH (tail) WHERE elementId(tail) = row[1]"
)


class Neo4jStore:
    def __init__(self, url: str) -> None:
        try:
            parts = urlsplit(url)
            self._address = parts.netloc.rpartition("@")[2]
            self._database = parts.path.strip("/") or None
            self._driver = neo4j.GraphDatabase.driver(
                f"{parts.scheme}://{self._address}",
                auth=(unquote(parts.username), unquote(parts.password or "")) if parts.username else None,
                connection_timeout=10,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
        except (ValueError, DriverError):
            raise StoreError(
                "Write the graph URL as neo4j://user:password@host:port, with any /, ? or # in the password "
                "percent-encoded."
            ) from None

    def __str__(self) -> str:
        return f"Neo4j at {self._address}"

    def mark(self) -> Mark | None:
        with self._session() as session:
            marked = session.run(f"MATCH (p:{PROJECTION}) RETURN p.warehouse, p.revision").single()
            return Mark(*marked) if marked else None

    def catch_up(self, projection: Projection) -> None:
        reached = self.mark() or self._claim(projection)
        if reached.warehouse != projection.mark.warehouse or reached.revision > projection.mark.revision:
            raise StoreError(
                f"{self} shows another warehouse, or a later state of this one. "
                "Check the two URLs, or replace that graph with `emrkb rebuild-graph`."
            )
        with self._session() as session:
            constrained = session.run("SHOW UNIQUENESS CONSTRAINTS YIELD labelsOrTypes, properties").values()
            for label in projection.schema.all_labels:
                if [[label], [key_of(label)]] not in constrained:
                    unique = f"FOR (n:{quoted(label)}) REQUIRE n.{key_of(label)} IS UNIQUE"
                    session.run(f"CREATE CONSTRAINT IF NOT EXISTS {unique}").consume()
            if reached == projection.mark:
                return
            session.run(f"MATCH (p:{PROJECTION}) SET p.labels = $labels", labels=projection.schema.labels).consume()
            for patch in projection.patches(since=reached.revision):
                session.execute_write(_apply, patch)
            session.run(
                f"MATCH (p:{PROJECTION}) SET p.revision = $revision", revision=projection.mark.revision
            ).consume()

    def _claim(self, projection: Projection) -> Mark:
        warehouse, labels = projection.mark.warehouse, map(quoted, projection.schema.all_labels)
        with self._session() as session:
            if session.run(f"MATCH (n:{'|'.join(labels)}) RETURN n LIMIT 1").single():
                raise StoreError(
                    f"{self} holds nodes with our labels that emrkb did not write. Give it an empty database."
                )
            session.run(f"CREATE (:{PROJECTION} {{warehouse: $warehouse, revision: 0}})", warehouse=warehouse).consume()
        return Mark(warehouse, 0)

    def clear(self) -> None:
        """Removes only the labels that emrkb wrote."""
        with self._session() as session:
            # Revision 0 first: were this cut short, the next update would write everything again.
            marked = session.run(f"MATCH (p:{PROJECTION}) SET p.revision = 0 RETURN p.labels").single()
            labels = [*map(quoted, (VISIT, PATIENT, CODE, *(marked[0] or ()), PROJECTION))] if marked else []
            # Edges first: a hub's would not fit in one transaction.
            for label in labels:
                session.run(f"MATCH (:{label})-[e]->() CALL (e) {{ DELETE e }} IN TRANSACTIONS").consume()
            for label in labels:
                session.run(f"MATCH (n:{label}) CALL (n) {{ DETACH DELETE n }} IN TRANSACTIONS").consume()

    @contextmanager
    def ask(self, query: str, parameters: Parameters | None = None, seconds: float = 0) -> Iterator[Answer]:
        with (
            TimeLimit(seconds) as limit,
            self._session(neo4j.READ_ACCESS) as session,
            session.begin_transaction(timeout=limit.milliseconds_left() / 1000 or None) as transaction,
        ):
            result = transaction.run(query, dict(parameters or {}))
            yield Answer(result.keys(), ([_plain(value) for value in record] for record in result))
            transaction.rollback()

    def close(self) -> None:
        self._driver.close()

    @contextmanager
    def _session(self, access: str = neo4j.WRITE_ACCESS) -> Iterator[neo4j.Session]:
        try:
            with self._driver.session(database=self._database, default_access_mode=access) as session:
                yield session
        except (DriverError, Neo4jError) as error:
            kind = StoreUnavailableError if error.is_retryable() else StoreError
            raise kind(f"{self}: {getattr(error, 'message', error)}") from None


def _apply(transaction: neo4j.ManagedTransaction, patch: Patch) -> None:
    loosened = _clear(transaction, patch)
    element: dict[str, dict[Any, str]] = {}
    for label, nodes in patch.nodes.items():
        merge = f"MERGE (n:{quoted(label)} {{{key_of(label)}: row.{key_of(label)}}}) SET n += row"
        merged = transaction.run(f"UNWIND $rows AS row {merge} RETURN collect(elementId(n))", rows=[*nodes.values()])
        element[label] = dict(zip(nodes, merged.single(strict=True)[0], strict=True))

    edges: dict[tuple[str, str], list[Edge]] = defaultdict(list)
    for (head, edge, tail), found in patch.edges.items():
        # A visit's edges have just been cleared, so they need no MERGE, which is slow on a hub.
        verb = "CREATE" if head == VISIT or edge == HAD_VISIT else "MERGE"
        edges[verb, edge] += [(element[head][one], element[tail][other], own) for one, other, own in found]
    for (verb, edge), own_edges in edges.items():
        transaction.run(
            f"{_FIND_ENDS} {verb} (head)-[e:{quoted(edge)}]->(tail) SET e = row[2]", rows=own_edges
        ).consume()
    while loosened:
        loosened = set().union(*transaction.run(_DROP_IF_BARE, ids=list(loosened)).value())


def _clear(transaction: neo4j.ManagedTransaction, patch: Patch) -> set[str]:
    """Returns the nodes that lost an edge."""
    results = [transaction.run(_CLEAR_VISITS, ids=patch.cleared_visits).value()]
    triples = defaultdict(list)
    for kind, *names in patch.cleared_triples:
        triples[kind].append(names)
    for (head, edge, tail), rows in triples.items():
        match = (
            f"MATCH (head:{quoted(head)} {{name: row[0]}})-[e:{quoted(edge)}]->(tail:{quoted(tail)} {{name: row[1]}})"
        )
        query = f"UNWIND $rows AS row {match} DELETE e RETURN [elementId(head), elementId(tail)]"
        results.append(transaction.run(query, rows=rows).value())
    return {node for result in results for nodes in result for node in nodes}


def _plain(value: Any) -> Any:
    """Without the driver's own types: a node or an edge is its properties."""
    if isinstance(value, dict | Entity):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, Path):
        return {"nodes": _plain(list(value.nodes)), "edges": _plain(list(value.relationships))}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return value.to_native() if hasattr(value, "to_native") else value
