"""The graph on a Neo4j server, changed a patch at a time."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any
from urllib.parse import unquote, urlsplit

import neo4j
from neo4j.exceptions import DriverError, Neo4jError
from neo4j.graph import Entity, Path

from warehouse.errors import StoreError, StoreUnavailableError
from warehouse.graph.neo4j_patches import add_patch, apply_patch
from warehouse.graph.patches import Patch
from warehouse.graph.projection import Mark, Projection
from warehouse.graph.schema import CODE, PATIENT, PROJECTION, VISIT, key_of, quoted
from warehouse.queries import Answer, Parameters
from warehouse.time_limit import TimeLimit

# Filling an empty graph is quicker than updating one, but keeps the id of every patient and concept in memory.
MOST_VISITS_TO_FILL = 200_000
_RECORD = f"MATCH (p:{PROJECTION}) SET p += $facts"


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
        reached, schema = self.mark(), projection.schema
        if reached and (reached.warehouse != projection.mark.warehouse or reached.revision > projection.mark.revision):
            raise StoreError(
                f"{self} shows another warehouse, or a later state of this one. "
                "Check the two URLs, or replace that graph with `emrkb rebuild-graph`."
            )
        with self._session() as session:
            if not reached:
                self._claim(session, projection)
            if not reached and projection.count_visits(since=0) <= MOST_VISITS_TO_FILL:
                # Were this cut short, the next update would find revision 0 and write everything again.
                _write(session, add_patch, projection.whole(), {})
                _constrain(session, schema.all_labels)
            else:
                _constrain(session, schema.all_labels)
                if reached == projection.mark:
                    return
                session.run(_RECORD, facts={"labels": schema.labels}).consume()
                _write(session, apply_patch, projection.patches(since=reached.revision if reached else 0))
            session.run(_RECORD, facts={"revision": projection.mark.revision}).consume()

    def _claim(self, session: neo4j.Session, projection: Projection) -> None:
        labels = "|".join(map(quoted, projection.schema.all_labels))
        if session.run(f"MATCH (n:{labels}) RETURN n LIMIT 1").single():
            raise StoreError(f"{self} holds nodes with our labels that emrkb did not write. Give it an empty database.")
        facts = {"warehouse": projection.mark.warehouse, "revision": 0, "labels": projection.schema.labels}
        session.run(f"CREATE (:{PROJECTION} $facts)", facts=facts).consume()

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


def _write(session: neo4j.Session, write: Callable[..., None], patches: Iterator[Patch], *arguments: Any) -> None:
    """Each patch is read from the warehouse while the server takes the one before."""
    with ThreadPoolExecutor(1) as reader:
        coming = reader.submit(next, patches, None)
        while patch := coming.result():
            coming = reader.submit(next, patches, None)
            session.execute_write(write, patch, *arguments)


def _constrain(session: neo4j.Session, labels: list[str]) -> None:
    constrained = session.run("SHOW UNIQUENESS CONSTRAINTS YIELD labelsOrTypes, properties").values()
    if missing := [label for label in labels if [[label], [key_of(label)]] not in constrained]:
        with session.begin_transaction() as transaction:
            for label in missing:
                unique = f"FOR (n:{quoted(label)}) REQUIRE n.{key_of(label)} IS UNIQUE"
                transaction.run(f"CREATE CONSTRAINT IF NOT EXISTS {unique}").consume()


def _plain(value: Any) -> Any:
    """Without the driver's own types: a node or an edge is its properties."""
    if isinstance(value, dict | Entity):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, Path):
        return {"nodes": _plain(list(value.nodes)), "edges": _plain(list(value.relationships))}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return value.to_native() if hasattr(value, "to_native") else value
