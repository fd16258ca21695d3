"""The whole projection as Arrow tables, for the stores that load it in bulk."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from warehouse.graph.projection import Edge, Projection
from warehouse.graph.schema import PATIENT, PROJECTION, VISIT, EdgeKind, GraphSchema, key_of

_NODE_COLUMNS = {
    PATIENT: {"id": pa.int64(), "sex": pa.string()},
    VISIT: {"id": pa.int64(), "date": pa.date32(), "age": pa.float64(), "department": pa.string()},
    PROJECTION: {"warehouse": pa.int64(), "revision": pa.int64(), "labels": pa.list_(pa.string())},
}


def bulk_tables(projection: Projection) -> Iterator[tuple[str | EdgeKind, pa.Table]]:
    """Pieces of each label's nodes, key first, and of each kind's edges, ends first. Every one gets a piece."""
    schema = projection.schema
    yield PROJECTION, _nodes(PROJECTION, [{**projection.mark._asdict(), "labels": schema.labels}])
    yield from ((label, _nodes(label, [])) for label in schema.all_labels)
    yield from ((kind, _edges(kind, [], schema)) for kind in schema.all_edges)
    seen: dict[str, set[Any]] = {label: set() for label in schema.all_labels}
    for patch in projection.patches(since=0):
        for label, nodes in patch.nodes.items():
            yield label, _nodes(label, [node for key, node in nodes.items() if key not in seen[label]])
            seen[label].update(nodes if label != VISIT else ())
        yield from ((kind, _edges(kind, rows, schema)) for kind, rows in patch.edges.items())


def _node_columns(label: str) -> dict[str, pa.DataType]:
    return _NODE_COLUMNS.get(label, {"name": pa.string()})


def _nodes(label: str, rows: list[dict[str, Any]]) -> pa.Table:
    return pa.Table.from_pylist(rows, pa.schema(_node_columns(label)))


def _edges(kind: EdgeKind, rows: list[Edge], schema: GraphSchema) -> pa.Table:
    head, _, tail = kind
    columns = {"patients": pa.int64(), "mentions": pa.int64()}
    if head == PATIENT:
        columns = {}
    elif head == VISIT:
        lists = dict.fromkeys(("sections", *schema.attributes.values()), pa.list_(pa.string()))
        columns = {"noted": pa.date32(), "entities": pa.list_(pa.int64()), **lists}
    ends = {
        "_head": pa.array([row[0] for row in rows], _node_columns(head)[key_of(head)]),
        "_tail": pa.array([row[1] for row in rows], _node_columns(tail)[key_of(tail)]),
    }
    properties = pa.array([row[2] for row in rows], pa.struct(columns))
    return pa.table(ends | dict(zip(columns, properties.flatten(), strict=True)))
