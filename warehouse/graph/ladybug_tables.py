"""Writes the projection into an empty Ladybug database."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import ladybug
import pyarrow as pa

from warehouse.graph.ladybug_names import TableNames
from warehouse.graph.schema import PROJECTION, EdgeKind, GraphSchema, quoted

_TYPES = {pa.int64(): "INT64", pa.float64(): "DOUBLE", pa.string(): "STRING", pa.date32(): "DATE", pa.bool_(): "BOOL"}


def read_table_names(connection: ladybug.Connection) -> TableNames:
    result: Any = connection.execute(f"MATCH (p:{PROJECTION}) RETURN p.labels, p.types")
    with result:
        labels, types = result.get_next()
    return TableNames([PROJECTION, *GraphSchema(labels).all_labels], types)


def write_tables(connection: ladybug.Connection, tables: dict[str | EdgeKind, pa.Table]) -> None:
    """Even the empty ones, so that asking for an unused label finds nothing rather than fails."""

    def declare(fields: Iterable[pa.Field]) -> list[str]:
        return [f"{quoted(field.name)} {_type_name(field.type)}" for field in fields]

    def copy(table: str, rows: pa.Table, options: str = "") -> None:
        # Ladybug takes an empty batch for the end of the table, and says nothing.
        if batches := [batch for batch in rows.to_batches() if len(batch)]:
            connection.execute(f"COPY {table} FROM $rows {options}", {"rows": pa.Table.from_batches(batches)})

    def write_nodes(table: str, rows: pa.Table) -> None:
        columns = ", ".join(declare(rows.schema))
        connection.execute(f"CREATE NODE TABLE {table} ({columns}, PRIMARY KEY ({rows.column_names[0]}))")
        copy(table, rows)

    write_nodes(PROJECTION, tables.pop(PROJECTION))
    names, by_type = read_table_names(connection), defaultdict(list)
    for kind, rows in tables.items():
        if isinstance(kind, str):
            write_nodes(quoted(names.table("(", kind)), rows)
        else:
            by_type[names.table("[", kind[1])].append((names.table("(", kind[0]), names.table("(", kind[2]), rows))
    for edge, kinds in by_type.items():
        # One type may serve both visits and triples, whose properties differ.
        properties = pa.unify_schemas([pa.schema(list(rows.schema)[2:]) for _, _, rows in kinds])
        ends = [f"FROM {quoted(head)} TO {quoted(tail)}" for head, tail, _ in kinds]
        connection.execute(f"CREATE REL TABLE {quoted(edge)} ({', '.join(ends + declare(properties))})")
        for head, tail, rows in kinds:
            widened = pa.concat_tables([rows, properties.empty_table()], promote_options="default")
            copy(
                quoted(edge),
                widened.select([*rows.column_names[:2], *properties.names]),
                f"(from={head!r}, to={tail!r})",
            )
    connection.execute("CHECKPOINT")


def _type_name(kind: pa.DataType) -> str:
    return f"{_TYPES[kind.value_type]}[]" if pa.types.is_list(kind) else _TYPES[kind]
