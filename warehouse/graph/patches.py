"""A part of the graph, or a change to it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from warehouse.graph.columns import HEAD, TAIL
from warehouse.graph.frames import rows_of
from warehouse.graph.schema import EdgeKind, key_of
from warehouse.graph.visits import Properties

Edge = tuple[Any, Any, Properties]  # the keys of its head and tail, and those of its own properties that have a value


@dataclass
class Patch:
    """Absolute values, so applying one twice does no harm. A node left without edges goes, as does an unused code."""

    cleared_visits: Sequence[int] = ()  # these go first, with their edges
    cleared_triples: Sequence[tuple[EdgeKind, str, str]] = ()
    node_tables: dict[str, pa.Table] = field(default_factory=dict)
    edge_tables: dict[EdgeKind, pa.Table] = field(default_factory=dict)

    def plain_nodes(self) -> dict[str, dict[Any, Properties]]:
        """As Python's own values, by label and key."""
        return {
            label: {node[key_of(label)]: node for node in table.to_pylist()}
            for label, table in self.node_tables.items()
        }

    def plain_edges(self) -> dict[EdgeKind, list[Edge]]:
        """As Python's own values."""
        return {kind: _edges(table) for kind, table in self.edge_tables.items()}


def _edges(table: pa.Table) -> list[Edge]:
    edges: list[Edge] = [(head, tail, {}) for head, tail in rows_of(table, HEAD, TAIL)]
    for name in table.column_names[2:]:
        if table[name].null_count < len(table):
            for (_, _, properties), value in zip(edges, table[name].to_pylist(), strict=True):
                if value is not None:
                    properties[name] = value
    return edges
