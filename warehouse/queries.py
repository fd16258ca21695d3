"""Answers people's SQL without letting it write."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any, NamedTuple

from warehouse.database import Warehouse
from warehouse.errors import StoreError

_FETCH_ROWS = 2000
_SQLITE_READS = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE}
# A cursor takes exactly one statement, so "SELECT 1; COMMIT; DELETE …" cannot leave the read-only transaction.
_OPEN_CURSOR = """
    SET TRANSACTION READ ONLY;
    SELECT set_config('emrkb.query', %s, true);
    DO $$ DECLARE answer refcursor := 'answer'; BEGIN OPEN answer FOR EXECUTE current_setting('emrkb.query'); END $$
"""


class Answer(NamedTuple):
    columns: Sequence[str]
    rows: Iterable[Sequence[Any]]


@contextmanager
def ask_sql(warehouse: Warehouse, query: str) -> Iterator[Answer]:
    """The rows stream while the block lasts."""
    with warehouse.reading() as session:
        connection: Any = session.connection.connection.driver_connection
        with (_ask_sqlite if warehouse.embedded else _ask_postgres)(connection, query) as answer:
            yield answer


@contextmanager
def _ask_sqlite(connection: sqlite3.Connection, query: str) -> Iterator[Answer]:
    connection.set_authorizer(_allow_reading)
    try:
        with closing(connection.execute(query)) as cursor:
            yield Answer([column[0] for column in cursor.description or ()], cursor)
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_AUTH:
            raise _read_only() from None
        raise
    finally:
        connection.set_authorizer(None)


def _allow_reading(action: int, name: str | None, *_: str | None) -> int:
    describes = action == sqlite3.SQLITE_PRAGMA and name in ("table_info", "table_list", "index_list")
    # SQLite asks to update its own catalogue the first time it meets a function such as json_each.
    registers = action == sqlite3.SQLITE_UPDATE and name == "sqlite_master"
    return sqlite3.SQLITE_OK if action in _SQLITE_READS or describes or registers else sqlite3.SQLITE_DENY


@contextmanager
def _ask_postgres(connection: Any, query: str) -> Iterator[Answer]:
    from psycopg2 import errors

    try:
        connection.cursor().execute(_OPEN_CURSOR, [query])
        cursor = connection.cursor("answer")
        first = cursor.fetchmany(_FETCH_ROWS)  # only now are the columns known
    except (errors.InvalidCursorDefinition, errors.ReadOnlySqlTransaction):
        raise _read_only() from None
    yield Answer([column.name for column in cursor.description], (row for rows in (first, cursor) for row in rows))


def _read_only() -> StoreError:
    return StoreError("The warehouse is read-only here: give one query that only reads.")
