"""The embedded graph: a Ladybug file, built anew in bulk and swapped in, so that readers never meet a writer."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from shutil import rmtree
from typing import Any

import ladybug
import pyarrow as pa

from warehouse.errors import StoreError
from warehouse.graph.projection import Mark, Projection
from warehouse.graph.schema import PROJECTION, EdgeKind, quoted
from warehouse.graph.tables import bulk_tables
from warehouse.queries import Answer

_TYPES = {pa.int64(): "INT64", pa.float64(): "DOUBLE", pa.string(): "STRING", pa.date32(): "DATE"}

_LITERALS_AND_COMMENTS = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|`[^`]*`|//[^\n]*|/\*.*?\*/""", re.S)
# A read-only database still lets COPY TO and EXPORT write files, and INSTALL download.
_ONE_QUERY = re.compile(r"\s*(?:match|optional|with|unwind|return|call|explain|profile)\b[^;]*[;\s]*", re.I)


class LadybugStore:
    def __init__(self, path: Path) -> None:
        self._path = path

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
        pieces = defaultdict(list)
        for kind, piece in bulk_tables(projection):
            pieces[kind].append(piece)
        with self._connect(workshop / "graph", read_only=False) as connection:
            _write(connection, {kind: pa.concat_tables(own) for kind, own in pieces.items()})
        (workshop / "graph").chmod(0o600)
        (workshop / "graph").replace(self._path)
        rmtree(workshop)

    def clear(self) -> None:
        self._path.unlink(missing_ok=True)

    @contextmanager
    def ask(self, query: str) -> Iterator[Answer]:
        if not _ONE_QUERY.fullmatch(_LITERALS_AND_COMMENTS.sub(" ", query)):
            raise StoreError("The graph is read-only here: give one query that starts with MATCH, WITH or the like.")
        with self._connect(self._path, read_only=True) as connection:
            result: Any = connection.execute(query)
            yield Answer(result.get_column_names(), ([_plain(value) for value in row] for row in result))
            result.close()

    @contextmanager
    def _connect(self, path: Path, read_only: bool) -> Iterator[ladybug.Connection]:
        try:
            with (
                ladybug.Database(path, read_only=read_only, auto_checkpoint=False) as database,
                ladybug.Connection(database) as connection,
            ):
                yield connection
        except RuntimeError as error:
            raise StoreError(f"{self}: {error}") from None


def _write(connection: ladybug.Connection, tables: dict[str | EdgeKind, pa.Table]) -> None:
    """Even the empty ones, so that asking for an unused label finds nothing rather than fails."""

    def declare(fields: list[pa.Field]) -> list[str]:
        return [f"{quoted(field.name)} {_type_name(field.type)}" for field in fields]

    def copy(name: str, rows: pa.Table, options: str = "") -> None:
        # Ladybug takes an empty batch for the end of the table, and says nothing.
        if batches := [batch for batch in rows.to_batches() if len(batch)]:
            connection.execute(f"COPY {quoted(name)} FROM $rows {options}", {"rows": pa.Table.from_batches(batches)})

    by_type = defaultdict(list)
    for kind, rows in tables.items():
        if isinstance(kind, str):
            columns = ", ".join(declare(list(rows.schema)))
            connection.execute(f"CREATE NODE TABLE {quoted(kind)} ({columns}, PRIMARY KEY ({rows.column_names[0]}))")
            copy(kind, rows)
        else:
            by_type[kind[1]].append((kind[0], kind[2], rows))
    for edge, kinds in by_type.items():
        parts = [f"FROM {quoted(head)} TO {quoted(tail)}" for head, tail, _ in kinds] + declare(
            list(kinds[0][2].schema)[2:]
        )
        connection.execute(f"CREATE REL TABLE {quoted(edge)} ({', '.join(parts)})")
        for head, tail, rows in kinds:
            copy(edge, rows, f"(from={head!r}, to={tail!r})")
    connection.execute("CHECKPOINT")


def _type_name(kind: pa.DataType) -> str:
    return f"{_TYPES[kind.value_type]}[]" if pa.types.is_list(kind) else _TYPES[kind]


def _plain(value: Any) -> Any:
    """A node or an edge as just its properties, as Neo4j's driver gives it."""
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, dict) and "_NODES" in value:
        return {"nodes": _plain(value["_NODES"]), "edges": _plain(value["_RELS"])}
    if isinstance(value, dict) and "_ID" in value:
        return {key: item for key, item in value.items() if item is not None and not key.startswith("_")}
    return {key: _plain(item) for key, item in value.items()} if isinstance(value, dict) else value
