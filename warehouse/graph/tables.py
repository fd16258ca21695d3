"""The whole projection as Arrow tables, for the stores that load it in bulk."""

from collections.abc import Iterator

import pyarrow as pa

from warehouse.graph.columns import edge_columns, node_columns
from warehouse.graph.projection import Projection
from warehouse.graph.schema import PROJECTION, EdgeKind


def bulk_tables(projection: Projection) -> Iterator[tuple[str | EdgeKind, pa.Table]]:
    """Pieces of each label's nodes, key first, and of each kind's edges, ends first. Every one gets a piece."""
    schema = projection.schema
    types = list(dict.fromkeys(edge for _, edge, _ in schema.all_edges))
    mark = {**projection.mark._asdict(), "labels": schema.labels, "types": types}
    yield PROJECTION, pa.Table.from_pylist([mark], node_columns(PROJECTION))
    yield from ((label, node_columns(label).empty_table()) for label in schema.all_labels)
    yield from ((kind, edge_columns(kind, schema).empty_table()) for kind in schema.all_edges)
    for patch in projection.whole():
        yield from patch.node_tables.items()
        yield from patch.edge_tables.items()
