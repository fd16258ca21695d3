"""Opens the warehouse, bringing its tables up to date."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from filelock import FileLock

from warehouse import migrations
from warehouse.errors import StoreError, StoreUnavailableError
from warehouse.sessions import PostgresSession, Session, SqliteSession

_CONNECT_SECONDS, _WAIT_FOR_WRITER_SECONDS = 10, 3600


class Warehouse:
    def __init__(self, location: str | Path) -> None:
        """By URL, or by the path of a SQLite file."""
        self.url = sa.URL.create("sqlite", database=str(location)) if isinstance(location, Path) else _parse(location)
        self.embedded = self.url.get_backend_name() == "sqlite"
        self._session = SqliteSession if self.embedded else PostgresSession
        self._engine = _open_sqlite(self.url) if self.embedded else _open_postgres(self.url)
        with self.reading() as session:
            outdated = not migrations.is_current(session.connection)
        if outdated:
            with self.writing() as session:
                migrations.upgrade(session.connection)

    def __str__(self) -> str:
        if self.embedded:
            return f"SQLite at {self.url.database}"
        return f"PostgreSQL at {self.url.host or 'localhost'}:{self.url.port or 5432}/{self.url.database}"

    def is_unused(self) -> bool:
        with self.reading() as session:
            return not session.counter("source")

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Session]:
        """Never committed."""
        try:
            with self._engine.connect() as connection:
                yield self._session(connection)
        except (sa.exc.DBAPIError, self._engine.dialect.loaded_dbapi.Error) as error:
            raise self._explain(getattr(error, "orig", error)) from None

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """One transaction, and the only one that writes while it lasts."""
        with self.reading() as session:
            session.lock()
            yield session
            session.connection.commit()

    @contextmanager
    def graph_lock(self) -> Iterator[None]:
        """Parallel writers deadlock in Neo4j, and a slow one could undo a quick one's newer counts."""
        if self.embedded:
            with FileLock(f"{self.url.database}.graph-lock"):
                yield
        else:
            with self.reading() as session:
                session.execute(sa.select(sa.func.pg_advisory_xact_lock(sa.func.hashtext("emrkb graph"))))
                yield

    def _explain(self, error: Exception) -> StoreError:
        cause = str(error).strip().partition("\n")[0]  # the later lines quote the row
        if self.embedded:
            transient = getattr(error, "sqlite_errorname", "").startswith(("SQLITE_BUSY", "SQLITE_FULL"))
        else:
            transient = isinstance(error, self._engine.dialect.loaded_dbapi.OperationalError) and "FATAL" not in cause
            transient |= "the database system is" in cause  # starting up, or shutting down
        return (StoreUnavailableError if transient else StoreError)(f"{self}: {cause}")


def _parse(url: str) -> sa.URL:
    try:
        parsed = sa.make_url(url)
        if parsed.get_backend_name() in ("postgresql", "postgres") and "@" not in (parsed.host or ""):
            return parsed.set(drivername="postgresql+psycopg2")
        if parsed.get_backend_name() == "sqlite" and parsed.database:
            return parsed
    except (sa.exc.ArgumentError, ValueError):
        pass
    raise StoreError(
        "Write the warehouse URL as postgresql://user:password@host:port/database or sqlite:///path, "
        "with any @ in the password as %40."
    )


def _open_postgres(url: sa.URL) -> sa.Engine:
    # Compiling a query to machine code takes longer than any of ours runs.
    arguments = {"connect_timeout": _CONNECT_SECONDS, "client_encoding": "utf8", "options": "-c jit=off"}
    unset = {name: value for name, value in arguments.items() if name not in url.query}
    return sa.create_engine(
        url, hide_parameters=True, pool_pre_ping=True, connect_args=unset, executemany_mode="values_plus_batch"
    )


def _open_sqlite(url: sa.URL) -> sa.Engine:
    path = Path(str(url.database))
    if not path.exists():
        path.touch(mode=0o600)
    # The driver starts no transactions of its own: `lock` does.
    arguments = {"timeout": _WAIT_FOR_WRITER_SECONDS, "isolation_level": None}
    engine = sa.create_engine(url, hide_parameters=True, connect_args=arguments)

    @sa.event.listens_for(engine, "connect")
    def tune(connection: sqlite3.Connection, _: Any) -> None:
        connection.execute("PRAGMA page_size = 16384")  # for a new file: fewer pages make a commit quicker
        with FileLock(f"{path}.open-lock"):  # switching to WAL fails rather than waits
            connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA synchronous = NORMAL")
        connection.execute("PRAGMA secure_delete = ON")  # a deleted note leaves the file, not just the table
        connection.execute("PRAGMA cache_size = -65536")

    return engine
