"""Answers people's SQL without letting it write, or run for ever."""

import json
import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from datetime import date
from typing import Any, NamedTuple

from warehouse.database import Warehouse
from warehouse.errors import StoreError
from warehouse.time_limit import TimeLimit

Parameters = Mapping[str, Any]

_FETCH_ROWS, _STEPS_BETWEEN_CHECKS = 2000, 10_000
_SQLITE_READS = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE}
# A cursor takes exactly one statement, so "SELECT 1; COMMIT; DELETE …" cannot leave the read-only transaction.
_OPEN_CURSOR = """
    SET TRANSACTION READ ONLY;
    SET LOCAL cursor_tuple_fraction = 1;
    SELECT set_config('emrkb.query', %s, true);
    DO $$ DECLARE answer refcursor := 'answer'; BEGIN OPEN answer FOR EXECUTE current_setting('emrkb.query'); END $$
"""
# The first line is what only looks as if it held a parameter: literals, comments and casts.
_PARAMETER = re.compile(
    r"""\bE'(?:\\.|[^'\\])*'|'[^']*'|"[^"]*"|(?P<tag>\$\w*\$).*?(?P=tag)|--[^\n]*|/\*.*?\*/|::"""
    r"|(?P<test>(?P<negated>\bNOT\s+)?\bIN\s*)?:(?P<name>[^\W\d]\w*)",
    re.I | re.S,
)


class Answer(NamedTuple):
    columns: Sequence[str]
    rows: Iterable[Sequence[Any]]


@contextmanager
def ask_sql(
    warehouse: Warehouse, query: str, parameters: Parameters | None = None, seconds: float = 0
) -> Iterator[Answer]:
    """The rows stream while the block lasts. Write a parameter as `:name`, and a list as `IN :names`."""
    ask = _ask_sqlite if warehouse.embedded else _ask_postgres
    with TimeLimit(seconds) as limit, warehouse.reading() as session:
        connection: Any = session.connection.connection.driver_connection
        with ask(connection, query, parameters or {}, limit) as answer:
            yield answer


def _fill(query: str, parameters: Parameters, write: Callable[[re.Match[str], Any], str]) -> str:
    def fill(found: re.Match[str]) -> str:
        if not found["name"]:
            return found[0]
        if found["name"] not in parameters:
            raise StoreError(f"Give the query a value for :{found['name']}.")
        value = parameters[found["name"]]
        if bool(found["test"]) != isinstance(value, list | tuple | set | frozenset):
            raise StoreError(f"Write `IN :{found['name']}` for a list, and `= :{found['name']}` for one value.")
        return write(found, list(value) if found["test"] else value)

    return _PARAMETER.sub(fill, query) if parameters else query


@contextmanager
def _ask_sqlite(
    connection: sqlite3.Connection, query: str, parameters: Parameters, limit: TimeLimit
) -> Iterator[Answer]:
    values = []

    def bind(found: re.Match[str], value: Any) -> str:
        if found["test"]:
            values.append(json.dumps(value, default=str))
            return f"{found['test']} (SELECT value FROM json_each(?))"
        values.append(str(value) if isinstance(value, date) else value)
        return "?"

    query = _fill(query, parameters, bind)
    connection.set_authorizer(_allow_reading)
    connection.set_progress_handler(limit.is_over, _STEPS_BETWEEN_CHECKS)
    try:
        with closing(connection.execute(query, values)) as cursor:
            yield Answer([column[0] for column in cursor.description or ()], cursor)
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_AUTH:
            raise _read_only() from None
        raise
    finally:
        connection.set_authorizer(None)
        connection.set_progress_handler(None, 0)


def _allow_reading(action: int, name: str | None, *_: str | None) -> int:
    describes = action == sqlite3.SQLITE_PRAGMA and name in ("table_info", "table_list", "index_list")
    # SQLite asks to update its own catalogue the first time it meets a function such as json_each.
    registers = action == sqlite3.SQLITE_UPDATE and name == "sqlite_master"
    return sqlite3.SQLITE_OK if action in _SQLITE_READS or describes or registers else sqlite3.SQLITE_DENY


@contextmanager
def _ask_postgres(connection: Any, query: str, parameters: Parameters, limit: TimeLimit) -> Iterator[Answer]:
    from psycopg2 import errors

    control = connection.cursor()

    def quote(found: re.Match[str], value: Any) -> str:
        test = "<> ALL" if found["negated"] else "= ANY" if found["test"] else ""
        return f"{test}({control.mogrify('%s', [value]).decode()})"

    def within_limit(statement: Callable[..., Any], *arguments: Any) -> Any:
        control.execute("SET LOCAL statement_timeout = %s", [limit.milliseconds_left()])  # each fetch has its own
        return statement(*arguments)

    def rows(fetched: list[Sequence[Any]]) -> Iterator[Sequence[Any]]:
        yield from fetched
        while len(fetched) == _FETCH_ROWS:
            yield from (fetched := within_limit(cursor.fetchmany, _FETCH_ROWS))

    try:
        within_limit(control.execute, _OPEN_CURSOR, [_fill(query, parameters, quote)])
        cursor = connection.cursor("answer")
        first = within_limit(cursor.fetchmany, _FETCH_ROWS)  # only now are the columns known
    except (errors.InvalidCursorDefinition, errors.ReadOnlySqlTransaction):
        raise _read_only() from None
    yield Answer([column.name for column in cursor.description], rows(first))


def _read_only() -> StoreError:
    return StoreError("The warehouse is read-only here: give one query that only reads.")
