"""Races the graph's load into Neo4j against one MERGE a triple, on a throw-away server."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from random import Random
from tempfile import mkdtemp
from typing import Any

import neo4j

from benchmarks.job import write_dump
from benchmarks.processes import run_emrkb
from benchmarks.rows import Race
from warehouse.database import Warehouse
from warehouse.graph.neo4j_store import Neo4jStore
from warehouse.graph.projection import Projection
from warehouse.graph.schema import key_of, quoted
from warehouse.graph.store import update_graph

SAMPLE = 4000  # edges. They meet smaller hubs than all of them would, which favours the peer
Statement = tuple[str, dict[str, Any]]


def measure(notes: list[str], folder: Path, graph_url: str) -> Iterator[Race]:
    """Each side runs twice and counts the second time, so both meet a warm server.

    Only emrkb's time includes reading the warehouse and making the constraints.
    """
    from tests.services.neo4j import connect

    with connect(graph_url) as driver, driver.session() as session:
        if session.run("MATCH (n) RETURN n LIMIT 1").single():
            raise ValueError("The graph's benchmark empties its server, so it needs one that is empty already.")
        with closing(_fill_warehouse(notes, folder)) as warehouse, closing(Neo4jStore(graph_url)) as graph:
            statements = _one_merge_a_triple(warehouse)
            sample = Random(0).sample(statements, min(SAMPLE, len(statements)))
            try:
                for _ in range(2):
                    _empty(session)
                    started = time.perf_counter()
                    update_graph(graph, warehouse)
                    seconds = time.perf_counter() - started
                    graph.clear()  # which leaves the constraints
                    peer_seconds = _time_each(session, sample) * len(statements) / len(sample)
            finally:
                _empty(session)
    yield Race(f"Graph load, {len(statements):,} edges", seconds, "One MERGE a triple", peer_seconds)


def _fill_warehouse(notes: list[str], folder: Path) -> Warehouse:
    home = Path(mkdtemp(dir=folder))
    url = f"sqlite:///{home / 'warehouse.sqlite'}"
    run_emrkb("run", write_dump(notes, home), home=home, warehouse_url=url, load_graph=False)
    return Warehouse(url)


def _one_merge_a_triple(warehouse: Warehouse) -> list[Statement]:
    def merge(end: str, label: str) -> str:
        return f"MERGE ({end}:{quoted(label)} {{{key_of(label)}: ${end}.{key_of(label)}}}) ON CREATE SET {end} = ${end}"

    nodes: dict[str, dict] = defaultdict(dict)
    statements = []
    with warehouse.reading() as session:
        for patch in Projection(session).whole():
            for label, own in patch.plain_nodes().items():
                nodes[label] |= own
            for (head, edge, tail), edges in patch.plain_edges().items():
                query = f"{merge('a', head)} {merge('b', tail)} MERGE (a)-[e:{quoted(edge)}]->(b) SET e = $e"
                statements += [(query, {"a": nodes[head][a], "b": nodes[tail][b], "e": e}) for a, b, e in edges]
    return statements


def _time_each(session: neo4j.Session, statements: list[Statement]) -> float:
    """Each in its own transaction. They are planned first, since a whole load would spread that cost thin."""
    with session.begin_transaction() as rehearsal:
        for query, parameters in dict(statements).items():
            rehearsal.run(query, parameters).consume()
        rehearsal.rollback()
    started = time.perf_counter()
    for query, parameters in statements:
        session.run(query, parameters).consume()
    return time.perf_counter() - started


def _empty(session: neo4j.Session) -> None:
    session.run("MATCH (n) CALL (n) { DETACH DELETE n } IN TRANSACTIONS").consume()
    for name in session.run("SHOW CONSTRAINTS YIELD name").value():
        session.run(f"DROP CONSTRAINT {quoted(name)}").consume()
