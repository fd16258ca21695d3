"""The few things that the projection does to Arrow tables, where Python would take a step for every mention."""

from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import sqlalchemy as sa

from warehouse.sessions import Session

_TYPES = {
    sa.Integer: pa.int64(),
    sa.BigInteger: pa.int64(),
    sa.Double: pa.float64(),
    sa.Text: pa.string(),
    sa.Boolean: pa.bool_(),
    sa.Date: pa.date32(),
    sa.DateTime: pa.timestamp("us"),
}


def read_table(session: Session, query: sa.Select) -> pa.Table:
    """Straight from the driver: Arrow parses SQLite's dates and truths far more quickly than SQLAlchemy does."""
    with session.execute(query) as result:
        return as_table(result.cursor.fetchall(), query)


def as_table(rows: Sequence[Sequence[Any]], query: sa.Select) -> pa.Table:
    columns = enumerate(query.selected_columns.items())
    return pa.table({name: pa.array([row[n] for row in rows]).cast(_TYPES[type(c.type)]) for n, (name, c) in columns})


def rows_of(table: pa.Table, *columns: str) -> Iterator[Any]:
    return zip(*(table[name].to_pylist() for name in columns), strict=True)


def look_up(rows: pa.Table, key: str, others: pa.Table) -> pa.Table:
    """Adds the columns of the other row whose first column is a row's `key`, or nulls. The order is kept."""
    found = others.select(range(1, others.num_columns)).take(pc.index_in(rows[key], others.column(0)))
    return pa.table([*rows.columns, *found.columns], [*rows.column_names, *found.column_names])


def grouped(rows: pa.Table, keys: Sequence[str], **sums: tuple[str, str]) -> pa.Table:
    """A row for each value of the keys. A sum is a column and one of Arrow's aggregates; a list is in row order."""
    groups = rows.group_by(keys, use_threads=False).aggregate(list(sums.values()))
    return groups.rename_columns([*keys, *sums])


def split(rows: pa.Table, keys: pa.Table) -> Iterator[tuple[Any, pa.Table]]:
    """Each distinct row of `keys`, with the rows in the same places."""
    groups = grouped(keys.append_column("place", pa.arange(0, len(keys))), keys.column_names, places=("place", "list"))
    return zip(rows_of(groups, *keys.column_names), (rows.take(own.values) for own in groups["places"]), strict=True)
