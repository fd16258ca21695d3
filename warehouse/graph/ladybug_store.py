"""The embedded graph: a Ladybug file, built anew in bulk and swapped in, so that readers never meet a writer."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from shutil import rmtree
from tempfile import TemporaryFile
from typing import Any, NamedTuple

import ladybug

from warehouse.errors import StoreError
from warehouse.graph.ladybug_names import LITERALS_AND_COMMENTS, TableNames
from warehouse.graph.ladybug_tables import read_table_names, write_tables
from warehouse.graph.projection import Mark, Projection
from warehouse.graph.schema import PROJECTION, quoted
from warehouse.graph.spool import Spool
from warehouse.graph.tables import bulk_tables
from warehouse.queries import Answer, Parameters
from warehouse.time_limit import TimeLimit

# A read-only database still lets COPY TO and EXPORT write files, also after PROFILE, and INSTALL download.
_ONE_QUERY = re.compile(r"\s*(?:(?:explain|profile)\s+)?(?:match|optional|with|unwind|return|call)\b[^;]*[;\s]*", re.I)


class _Snapshot(NamedTuple):
    status: os.stat_result
    database: ladybug.Database
    names: TableNames


class LadybugStore:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._snapshot: _Snapshot | None = None

    def __str__(self) -> str:
        return f"Ladybug at {self._path}"

    def mark(self) -> Mark | None:
        try:
            with self.ask(f"MATCH (p:{quoted(PROJECTION)}) RETURN p.warehouse, p.revision") as answer:
                return Mark(*next(iter(answer.rows)))
        except StoreError:
            return None  # missing, or in another version's format: either way it is built again

    def catch_up(self, projection: Projection) -> None:
        if self.mark() == projection.mark:
            return
        workshop = self._path.with_suffix(".building")
        rmtree(workshop, ignore_errors=True)
        workshop.mkdir(mode=0o700)
        with self._explained(OSError), TemporaryFile(dir=workshop) as file:
            spool = Spool(bulk_tables(projection), file)
            with (
                ladybug.Database(workshop / "graph", auto_checkpoint=False) as database,
                ladybug.Connection(database) as connection,
            ):
                write_tables(connection, spool)
        (workshop / "graph").chmod(0o600)
        self.close()
        (workshop / "graph").replace(self._path)
        rmtree(workshop)

    def clear(self) -> None:
        self.close()
        self._path.unlink(missing_ok=True)

    @contextmanager
    def ask(self, query: str, parameters: Parameters | None = None, seconds: float = 0) -> Iterator[Answer]:
        if not _ONE_QUERY.fullmatch(re.sub(LITERALS_AND_COMMENTS, " ", query, flags=re.S)):
            raise StoreError("The graph is read-only here: give one query that starts with MATCH, WITH or the like.")
        with TimeLimit(seconds) as limit, self._explained():
            snapshot = self._open()
            with ladybug.Connection(snapshot.database) as connection:
                connection.set_query_timeout(limit.milliseconds_left())
                result: Any = connection.execute(snapshot.names.translate(query), dict(parameters or {}))
                with result:
                    yield Answer(result.get_column_names(), ([_plain(value) for value in row] for row in result))

    def close(self) -> None:
        """The file itself closes when the last query on it has ended."""
        self._snapshot = None

    def _open(self) -> _Snapshot:
        """Opening takes longer than most queries, so the file stays open until another is swapped in."""
        status, snapshot = self._path.stat(), self._snapshot
        if not (snapshot and os.path.samestat(snapshot.status, status)):
            database = ladybug.Database(self._path, read_only=True)
            with ladybug.Connection(database) as connection:
                snapshot = self._snapshot = _Snapshot(status, database, read_table_names(connection))
        return snapshot

    @contextmanager
    def _explained(self, own: type[OSError] = FileNotFoundError) -> Iterator[None]:
        """While an answer streams, other system errors are those of whoever writes it out."""
        try:
            yield
        except (RuntimeError, own) as error:
            raise StoreError(f"{self}: {error}") from None


def _plain(value: Any) -> Any:
    """A node or an edge as just its properties, as Neo4j's driver gives it."""
    if not isinstance(value, dict):
        return [*map(_plain, value)] if isinstance(value, list) else value
    if "_NODES" in value:
        return {"nodes": _plain(value["_NODES"]), "edges": _plain(value["_RELS"])}
    if "_ID" in value:
        return {key: item for key, item in value.items() if item is not None and not key.startswith("_")}
    return {key: _plain(item) for key, item in value.items()}
