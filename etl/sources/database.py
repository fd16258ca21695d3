"""A table or query in the hospital's own database."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from etl.sources.columns import find_layout
from etl.sources.errors import BadValueError, SourceError
from etl.sources.notes import Item
from etl.sources.options import ReadOptions
from etl.sources.parts import Part, items_of, mappings_of
from etl.sources.table import Row, read_table
from etl.sources.times import to_time

if TYPE_CHECKING:
    from sqlalchemy import URL, Connection, FromClause, Select

_TABLE_NAME = re.compile(r"(?:([\w$#]+)\.)?([\w$#]+)")
_SECRET_KEY = re.compile(r"pass|pwd|secret|token", re.IGNORECASE)
_ODBC_PASSWORD = re.compile(r"(?:pwd|password)=(?:\{.*?\}(?=;|$)|[^;]*)", re.IGNORECASE)
_FETCH_ROWS = 500


@dataclass(frozen=True)
class DatabaseSource:
    """Reads the rows updated at or after `since` (naive hospital time), and those with no update time."""

    url: str = field(repr=False)
    table_or_query: str
    since: datetime | None = None

    @property
    def location(self) -> str:
        url = self._parsed_url()
        query = {
            key: _ODBC_PASSWORD.sub("", str(value)) for key, value in url.query.items() if not _SECRET_KEY.search(key)
        }
        public = url.create(url.get_backend_name(), url.username, None, url.host, url.port, url.database, query)
        return f"{public} {self.table_or_query.strip()}"

    def fingerprint(self) -> str:
        return hashlib.sha256(self.location.encode()).hexdigest()

    def dumped_at(self, timezone: str) -> datetime:
        return datetime.now(ZoneInfo(timezone)).replace(tzinfo=None)

    def read(self, options: ReadOptions) -> Iterator[Item]:
        with self._connect() as connection:
            yield from items_of([self._table(connection, options)])

    def describe(self, options: ReadOptions) -> list[dict[str, str]]:
        with self._connect() as connection:
            return mappings_of([self._table(connection, options)])

    def _parsed_url(self) -> URL:
        import sqlalchemy as sa

        try:
            url = sa.make_url(self.url)
        except (sa.exc.ArgumentError, ValueError):
            raise SourceError("the source URL is not like postgresql://user:password@host/database") from None
        # The bare scheme would ask for psycopg 3, which is not installed.
        return url.set(drivername="postgresql+psycopg2") if url.drivername in ("postgresql", "postgres") else url

    @contextmanager
    def _connect(self) -> Iterator[Connection]:
        """It is never committed. Drivers quote data in their errors, so only the kind is kept."""
        import sqlalchemy as sa

        url = self._parsed_url()
        if url.get_backend_name() == "sqlite" and not Path(url.database or "").is_file():
            raise SourceError("the SQLite file does not exist: check the source URL")
        try:
            connection = sa.create_engine(url, poolclass=sa.NullPool).connect()
        except (ImportError, sa.exc.NoSuchModuleError):
            raise SourceError(f"no driver for {url.drivername} is installed: install one") from None
        except sa.exc.SQLAlchemyError:
            raise SourceError("cannot connect to the source database: check its host, name and password") from None
        try:
            with connection:
                yield connection.execution_options(postgresql_readonly=True)
        except sa.exc.SQLAlchemyError as error:
            kind = type(getattr(error, "orig", error)).__name__
            raise SourceError(
                f"the source database refused ({kind}): check the table or query, and the user's rights"
            ) from None

    def _table(self, connection: Connection, options: ReadOptions) -> Part:
        import sqlalchemy as sa

        query: Select = sa.select(sa.text("*")).select_from(self._relation())
        header = list(connection.execute(query.where(sa.false())).keys())
        updated = find_layout(header, options.columns).fields.get("updated_at")
        if self.since and updated is not None:
            query = _narrowed(query, header[updated], self.since, connection, options)
        result = connection.execute(query, execution_options={"yield_per": _FETCH_ROWS})
        rows: Iterable[Row] = ((f"row {number}", row) for number, row in enumerate(result, 1))
        if (since := self.since) and updated is not None:
            rows = (row for row in rows if not _is_before(row[1][updated], since, options))
        return read_table(header, rows, options)

    def _relation(self) -> FromClause:
        import sqlalchemy as sa

        source = self.table_or_query.strip().rstrip(";")
        if match := _TABLE_NAME.fullmatch(source):
            return sa.table(match[2], schema=match[1])
        # As a subquery it can only select. The line break ends a closing comment.
        return sa.text(source.replace(":", r"\:") + "\n").columns().subquery("notes")


def _narrowed(query: Select, name: str, since: datetime, connection: Connection, options: ReadOptions) -> Select:
    """The database skips old rows only if the column holds real times: as text, 2026/10/1 < 2026/9/1."""
    import sqlalchemy as sa

    column: sa.ColumnClause = sa.column(name)
    example = connection.scalar(query.with_only_columns(column).where(column.is_not(None)).limit(1))
    if not isinstance(example, date):
        return query
    bound = since.replace(tzinfo=ZoneInfo(options.timezone)) if getattr(example, "tzinfo", None) else since
    return query.where(sa.or_(column >= bound, column.is_(None)))


def _is_before(cell: object, since: datetime, options: ReadOptions) -> bool:
    try:
        updated_at = to_time(cell, options)
    except (BadValueError, SourceError):
        return False  # Reading the row will say what is wrong with it.
    return updated_at is not None and updated_at < since
