"""Writes one patch to Neo4j, in one transaction.

Planning a statement costs more than running it, so there are few texts. Ends are found by element id, so that one text
serves every pair of labels. A long list goes inside another, or the server would plan again for each order of its size.
"""

from collections import defaultdict
from typing import Any

import pyarrow as pa
from neo4j import ManagedTransaction

from warehouse.graph.columns import HEAD, TAIL
from warehouse.graph.patches import Patch
from warehouse.graph.schema import CODE, HAD_VISIT, VISIT, EdgeKind, key_of, quoted

Elements = dict[str, dict[Any, str]]  # the element ids of nodes, by label and key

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
_CREATE_NODES = "UNWIND $given.rows AS row CREATE (n:$(row[0])) SET n = row[1] RETURN collect(elementId(n))"
_FIND_ENDS = """
    UNWIND range(0, size($ends[0]) - 1) AS i
    MATCH (head) WHERE elementId(head) = $ends[0][i] MATCH (tail) WHERE elementId(tail) = $ends[1][i]
"""


def add_patch(transaction: ManagedTransaction, patch: Patch, elements: Elements) -> None:
    """Of which the graph holds nothing yet. `elements` has the nodes of earlier patches, and gets those of this one."""
    rows = [(label, node) for label, table in patch.node_tables.items() for node in table.to_pylist()]
    created = transaction.run(_CREATE_NODES, given={"rows": rows}).single(strict=True)[0]
    for (label, node), element in zip(rows, created, strict=True):
        elements.setdefault(label, {})[node[key_of(label)]] = element
    _create_edges(transaction, patch.edge_tables, elements)


def apply_patch(transaction: ManagedTransaction, patch: Patch) -> None:
    """Whatever the graph holds."""
    loosened = _clear(transaction, patch)
    elements: Elements = {}
    for label, nodes in patch.plain_nodes().items():
        merge = f"MERGE (n:{quoted(label)} {{{key_of(label)}: row.{key_of(label)}}}) SET n += row"
        query = f"UNWIND $given.rows AS row {merge} RETURN collect(elementId(n))"
        merged = transaction.run(query, given={"rows": [*nodes.values()]}).single(strict=True)[0]
        elements[label] = dict(zip(nodes, merged, strict=True))

    # A visit's edges have just been cleared, so they need no MERGE, which is slow on a hub.
    new = {kind: rows for kind, rows in patch.edge_tables.items() if kind[0] == VISIT or kind[1] == HAD_VISIT}
    _create_edges(transaction, new, elements)
    for kind, rows in patch.edge_tables.items():
        if kind not in new:
            properties, parameters = _as_columns({kind: rows}, elements)
            merge = f"MERGE (head)-[e:{quoted(kind[1])}]->(tail) SET e = {properties}"
            transaction.run(f"{_FIND_ENDS} {merge}", parameters).consume()
    while loosened:
        loosened = set().union(*transaction.run(_DROP_IF_BARE, ids=list(loosened)).value())


def _create_edges(transaction: ManagedTransaction, tables: dict[EdgeKind, pa.Table], elements: Elements) -> None:
    alike: dict[tuple[str, ...], dict[EdgeKind, pa.Table]] = defaultdict(dict)
    for kind, rows in tables.items():
        alike[tuple(rows.column_names)][kind] = rows
    for own in alike.values():
        properties, parameters = _as_columns(own, elements)
        transaction.run(f"{_FIND_ENDS} CREATE (head)-[:$($ends[2][i]) {properties}]->(tail)", parameters).consume()


def _as_columns(tables: dict[EdgeKind, pa.Table], elements: Elements) -> tuple[str, dict[str, Any]]:
    """Of edges with the same properties: a Cypher map of those of edge `i`, and the parameters that it reads."""
    heads, tails, types = [], [], []
    for (head, edge, tail), rows in tables.items():
        heads += [elements[head][key] for key in rows[HEAD].to_pylist()]
        tails += [elements[tail][key] for key in rows[TAIL].to_pylist()]
        types += [edge] * len(rows)
    rows = pa.concat_tables(own.drop_columns([HEAD, TAIL]) for own in tables.values())
    entries: list[str] = []
    columns: list[list] = []
    for name, column in zip(rows.column_names, rows.columns, strict=True):
        value = f"$columns[{len(columns)}][i]"
        if pa.types.is_date(column.type):  # the driver is slow to pack a date, so each is sent once
            dates = column.combine_chunks().dictionary_encode()
            columns += [dates.indices.to_pylist(), dates.dictionary.to_pylist()]
            value = f"$columns[{len(columns) - 1}][{value}]"
        else:
            columns.append(column.to_pylist())
        entries.append(f"{quoted(name)}: {value}")
    return f"{{{', '.join(entries)}}}", {"ends": [heads, tails, types], "columns": columns}


def _clear(transaction: ManagedTransaction, patch: Patch) -> set[str]:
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
