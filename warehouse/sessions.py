"""A transaction, with the few things that PostgreSQL and SQLite do differently."""

import json
import math
import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import sqlalchemy as sa
from pyarrow import csv
from sqlalchemy.dialects import postgresql, sqlite

from warehouse.tables import counters

_ROWS_PER_STATEMENT, _BYTES_PER_SEND = 250, 1 << 18


class Session(ABC):
    def __init__(self, connection: sa.Connection) -> None:
        self.connection = connection
        self.execute = connection.execute

    @abstractmethod
    def lock(self) -> None:
        """Wait to be the only writer, until the transaction ends."""

    @abstractmethod
    def freeze(self) -> None:
        """See the warehouse as it is now, until the transaction ends."""

    @abstractmethod
    def copy(self, table: sa.Table, rows: pa.Table) -> None:
        """Append rows in the quickest way there is."""

    @abstractmethod
    def among(self, column: sa.ColumnElement[Any], values: Iterable[Any]) -> sa.ColumnElement[bool]:
        """IN with a single parameter, however many the values."""

    @abstractmethod
    def insert(self, table: sa.Table) -> postgresql.Insert | sqlite.Insert:
        """An INSERT that can say what to do on a conflict."""

    def upsert(self, table: sa.Table, rows: Sequence[Mapping[str, Any]]) -> None:
        if rows:
            insert = self.insert(table)
            values = {column.name: insert.excluded[column.name] for column in table.c if not column.primary_key}
            self.execute(insert.on_conflict_do_update(index_elements=table.primary_key, set_=values), rows)

    def append(self, table: sa.Table, rows: pa.Table, added: Mapping[str, object]) -> None:
        """Copies the table's own columns, from `added` or else from `rows`."""
        self.copy(table, pa.table({c.name: added[c.name] if c.name in added else rows[c.name] for c in table.c}))

    def counter(self, name: str) -> int:
        return self.connection.scalar(sa.select(counters.c.value).where(counters.c.name == name)) or 0

    def take_ids(self, name: str, count: int) -> range:
        """Numbers that were never given out before, so that an exported id cannot come to mean another row."""
        last = self.counter(name)
        if count:
            self.upsert(counters, [{"name": name, "value": last + count}])
        return range(last + 1, last + count + 1)


class PostgresSession(Session):
    def lock(self) -> None:
        self.execute(sa.select(sa.func.pg_advisory_xact_lock(sa.func.hashtext("emrkb load"))))
        # A writer finds rows by their keys. While a table fills, its statistics lag, and it would be scanned whole.
        self.connection.exec_driver_sql("SET LOCAL enable_seqscan = off; SET LOCAL jit = off")

    def freeze(self) -> None:
        self.connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")

    def copy(self, table: sa.Table, rows: pa.Table) -> None:
        buffer = pa.BufferOutputStream()
        csv.write_csv(rows, buffer, csv.WriteOptions(include_header=False))
        columns = ", ".join(f'"{name}"' for name in rows.column_names)
        statement = f"COPY {table.name} ({columns}) FROM STDIN (FORMAT csv)"
        self.connection.connection.cursor().copy_expert(statement, pa.BufferReader(buffer.getvalue()), _BYTES_PER_SEND)

    def among(self, column: sa.ColumnElement[Any], values: Iterable[Any]) -> sa.ColumnElement[bool]:
        # Not sa.any_, whose reference cycle would keep the values until the next collection.
        return column == sa.func.any(sa.cast(list(values), postgresql.ARRAY(column.type)))

    def insert(self, table: sa.Table) -> postgresql.Insert:
        return postgresql.insert(table)


class SqliteSession(Session):
    """Inserts say OR FAIL: any error rolls the transaction back, so no journal need be kept to undo one statement."""

    def lock(self) -> None:
        self.connection.exec_driver_sql("BEGIN IMMEDIATE")

    def freeze(self) -> None:
        self.connection.exec_driver_sql("BEGIN")

    def copy(self, table: sa.Table, rows: pa.Table) -> None:
        # Many rows to a statement, since the driver gives up the GIL, and must win it back, for each.
        cells = np.column_stack([_as_sqlite_has_it(column) for column in rows.columns])
        names, places = ", ".join(rows.column_names), f"({', '.join('?' * rows.num_columns)})"
        driver = self.connection.connection
        step = min(_ROWS_PER_STATEMENT, driver.getlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER) // rows.num_columns)
        for first in range(0, len(cells), step):
            some = cells[first : first + step]
            values = ", ".join([places] * len(some))
            driver.execute(f"INSERT OR FAIL INTO {table.name} ({names}) VALUES {values}", some.ravel().tolist())

    def among(self, column: sa.ColumnElement[Any], values: Iterable[Any]) -> sa.ColumnElement[bool]:
        return column.in_(sa.select(sa.func.json_each(json.dumps(list(values))).table_valued("value")))

    def insert(self, table: sa.Table) -> sqlite.Insert:
        return sqlite.insert(table).prefix_with("OR FAIL")


def _as_sqlite_has_it(column: pa.ChunkedArray) -> np.ndarray:
    """Times are text (2026-03-04 07:30:00). Truths are numbers and nulls NaN, which the driver binds more quickly."""
    encoded = column.combine_chunks().dictionary_encode()  # so that equal cells share one Python object
    values = encoded.dictionary
    if pa.types.is_boolean(values.type):
        values = values.cast(pa.int8())
    if pa.types.is_timestamp(values.type):
        values = values.cast(pa.timestamp("s"))
    if pa.types.is_temporal(values.type):
        values = values.cast(pa.string())
    cells = np.array([*values.to_pylist(), math.nan], dtype=object)  # SQLite stores NaN as NULL
    return cells[encoded.indices.fill_null(len(values)).to_numpy()]
