"""The whole projection as Arrow tables, for the stores that load it in bulk."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from warehouse.graph.projection import Edge, Projection
from warehouse.graph.schema import CODE, PATIENT, PROJECTION, QUANTITIES, VISIT, EdgeKind, GraphSchema, key_of

_TEXTS = pa.list_(pa.string())
_NODE_COLUMNS = {
    PATIENT: {"id": pa.int64(), "sex": pa.string()},
    VISIT: {"id": pa.int64(), "date": pa.date32(), "age": pa.float64(), "department": pa.string()},
    CODE: dict.fromkeys(("key", "type", "code", "term"), pa.string()),
    PROJECTION: {"warehouse": pa.int64(), "revision": pa.int64(), "labels": _TEXTS, "types": _TEXTS},
}
_VISIT_EDGE_COLUMNS = {
    **dict.fromkeys(("noted", "date", "date_end", "last_date"), pa.date32()),
    "date_precision": pa.string(),
    "historical": pa.bool_(),
    "entities": pa.list_(pa.int64()),
    "sections": _TEXTS,
    "codes": _TEXTS,
}


def bulk_tables(projection: Projection) -> Iterator[tuple[str | EdgeKind, pa.Table]]:
    """Pieces of each label's nodes, key first, and of each kind's edges, ends first. Every one gets a piece."""
    schema = projection.schema
    types = list(dict.fromkeys(edge for _, edge, _ in schema.all_edges))
    yield PROJECTION, _nodes(PROJECTION, [{**projection.mark._asdict(), "labels": schema.labels, "types": types}])
    yield from ((label, _nodes(label, [])) for label in schema.all_labels)
    yield from ((kind, _edges(kind, [], schema)) for kind in schema.all_edges)
    for patch in projection.whole():
        yield from ((label, _nodes(label, list(nodes.values()))) for label, nodes in patch.nodes.items())
        yield from ((kind, _edges(kind, rows, schema)) for kind, rows in patch.edges.items())


def _node_columns(label: str) -> dict[str, pa.DataType]:
    return _NODE_COLUMNS.get(label, {"name": pa.string(), "code": pa.string()})


def _nodes(label: str, rows: list[dict[str, Any]]) -> pa.Table:
    return pa.Table.from_pylist(rows, pa.schema(_node_columns(label)))


def _edge_columns(head: str, schema: GraphSchema) -> dict[str, pa.DataType]:
    if head != VISIT:
        return {} if head in (PATIENT, CODE) else {"patients": pa.int64(), "mentions": pa.int64()}
    columns = _VISIT_EDGE_COLUMNS | dict.fromkeys(schema.attributes, _TEXTS)
    for least, most, unit in (QUANTITIES[name] for name in schema.attributes if name in QUANTITIES):
        columns |= {least: pa.float64(), most: pa.float64(), unit: pa.string()}
    return columns


def _edges(kind: EdgeKind, rows: list[Edge], schema: GraphSchema) -> pa.Table:
    head, _, tail = kind
    columns = _edge_columns(head, schema)
    ends = {
        "_head": pa.array([row[0] for row in rows], _node_columns(head)[key_of(head)]),
        "_tail": pa.array([row[1] for row in rows], _node_columns(tail)[key_of(tail)]),
    }
    properties = pa.array([row[2] for row in rows], pa.struct(columns))
    return pa.table(ends | dict(zip(columns, properties.flatten(), strict=True)))
