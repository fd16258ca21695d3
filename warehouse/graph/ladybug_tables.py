"""Writes the projection into an empty Ladybug database."""

from collections import defaultdict
from typing import Any

import ladybug
import pyarrow as pa

from warehouse.graph.columns import HEAD, TAIL
from warehouse.graph.ladybug_names import TableNames
from warehouse.graph.schema import PROJECTION, EdgeKind, GraphSchema, quoted
from warehouse.graph.spool import Spool

_TYPES = {pa.int64(): "INT64", pa.float64(): "DOUBLE", pa.string(): "STRING", pa.date32(): "DATE", pa.bool_(): "BOOL"}


def read_table_names(connection: ladybug.Connection) -> TableNames:
    result: Any = connection.execute(f"MATCH (p:{PROJECTION}) RETURN p.labels, p.types")
    with result:
        labels, types = result.get_next()
    return TableNames([PROJECTION, *GraphSchema(labels).all_labels], types)


def write_tables(connection: ladybug.Connection, spool: Spool) -> None:
    """Even the empty ones, so that asking for an unused label finds nothing rather than fails."""
    # An index of keys takes 3 MB and longer to write than most tables do, and a scan soon finds a key.
    connection.execute("CALL enable_default_hash_index = false")
    _write_nodes(connection, PROJECTION, spool.read(PROJECTION))
    names, by_type = read_table_names(connection), defaultdict(list)
    for kind in spool.columns:
        if not isinstance(kind, str):
            by_type[kind[1]].append(kind)
        elif kind != PROJECTION:
            _write_nodes(connection, quoted(names.table("(", kind)), spool.read(kind))
    for edge, kinds in by_type.items():
        ends = {kind: (names.table("(", kind[0]), names.table("(", kind[2])) for kind in kinds}
        _write_edges(connection, quoted(names.table("[", edge)), ends, spool)
    connection.execute("CHECKPOINT")


def _write_nodes(connection: ladybug.Connection, table: str, rows: pa.Table) -> None:
    columns = ", ".join(_declare(rows.schema))
    connection.execute(f"CREATE NODE TABLE {table} ({columns}, PRIMARY KEY ({rows.column_names[0]}))")
    if rows:
        connection.execute(f"COPY {table} FROM $rows", {"rows": rows})


def _write_edges(
    connection: ladybug.Connection, table: str, ends: dict[EdgeKind, tuple[str, str]], spool: Spool
) -> None:
    """Each kind at once: adding to one that already has edges is several times slower."""
    # One type may serve both visits and triples, whose properties differ.
    properties = pa.unify_schemas([pa.schema(list(spool.columns[kind])[2:]) for kind in ends])
    pairs = [f"FROM {quoted(head)} TO {quoted(tail)}" for head, tail in ends.values()]
    connection.execute(f"CREATE REL TABLE {table} ({', '.join(pairs + _declare(properties))})")
    for kind, (head, tail) in ends.items():
        if rows := spool.read(kind):
            widened = pa.concat_tables([rows, pa.Table.from_batches([], properties)], promote_options="default")
            rows = widened.select([HEAD, TAIL, *properties.names])
            connection.execute(f"COPY {table} FROM $rows (from={head!r}, to={tail!r})", {"rows": rows})


def _declare(columns: pa.Schema) -> list[str]:
    return [f"{quoted(column.name)} {_type_name(column.type)}" for column in columns]


def _type_name(kind: pa.DataType) -> str:
    return f"{_TYPES[kind.value_type]}[]" if pa.types.is_list(kind) else _TYPES[kind]
