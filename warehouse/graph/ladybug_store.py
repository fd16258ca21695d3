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
from warehouse.graph.schema import HAD_VISIT, PATIENT, PROJECTION, VISIT, EdgeKind, GraphSchema, key_of, quoted
from warehouse.queries import Answer

_NAMES = pa.list_(pa.string())
_TYPES = {
    pa.int64(): "INT64",
    pa.float64(): "DOUBLE",
    pa.string(): "STRING",
    pa.date32(): "DATE",
    _NAMES: "STRING[]",
    pa.list_(pa.int64()): "INT64[]",
}
_NODE_COLUMNS = {
    PATIENT: {"id": pa.int64(), "sex": pa.string()},
    VISIT: {"id": pa.int64(), "date": pa.date32(), "age": pa.float64(), "department": pa.string()},
}
_CONCEPT_COLUMNS = {"name": pa.string()}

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
        workshop = self._path.with_suffix(".building")
        rmtree(workshop, ignore_errors=True)
        workshop.mkdir(mode=0o700)
        nodes, edges = _collect(projection)
        with self._connect(workshop / "graph", read_only=False) as connection:
            _write(connection, nodes, edges, projection.mark)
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


def _collect(projection: Projection) -> tuple[dict[str, pa.Table], dict[EdgeKind, pa.Table]]:
    """A table for every label and edge kind, so that asking for an unused one finds nothing rather than fails."""
    schema = projection.schema
    nodes: dict[str, dict[Any, Any]] = {label: {} for label in (PATIENT, VISIT, *schema.labels)}
    edges = {kind: [_edge_table(kind, [], schema)] for kind in ((PATIENT, HAD_VISIT, VISIT), *schema.edges)}
    for patch in projection.patches(since=0):
        for label, found in patch.nodes.items():
            nodes[label].update(found)
        for kind, rows in patch.edges.items():
            edges[kind].append(_edge_table(kind, rows, schema))
    return (
        {label: pa.Table.from_pylist([*nodes[label].values()], pa.schema(_node_columns(label))) for label in nodes},
        {kind: pa.concat_tables(parts) for kind, parts in edges.items()},
    )


def _node_columns(label: str) -> dict[str, pa.DataType]:
    return _NODE_COLUMNS.get(label, _CONCEPT_COLUMNS)


def _edge_table(kind: EdgeKind, rows: list[Any], schema: GraphSchema) -> pa.Table:
    head, _, tail = kind
    columns = {"patients": pa.int64(), "mentions": pa.int64()}
    if head == PATIENT:
        columns = {}
    elif head == VISIT:
        lists = dict.fromkeys(("sections", *schema.attributes.values()), _NAMES)
        columns = {"noted": pa.date32(), "entities": pa.list_(pa.int64()), **lists}
    ends = {
        "_head": pa.array([row[0] for row in rows], _node_columns(head)[key_of(head)]),
        "_tail": pa.array([row[1] for row in rows], _node_columns(tail)[key_of(tail)]),
    }
    properties = pa.array([row[2] for row in rows], pa.struct(columns))
    return pa.table(ends | dict(zip(columns, properties.flatten(), strict=True)))


def _write(
    connection: ladybug.Connection, nodes: dict[str, pa.Table], edges: dict[EdgeKind, pa.Table], mark: Mark
) -> None:
    def declare(fields: list[pa.Field]) -> list[str]:
        return [f"{quoted(field.name)} {_TYPES[field.type]}" for field in fields]

    def copy(name: str, rows: pa.Table, options: str = "") -> None:
        # Ladybug takes an empty batch for the end of the table, and says nothing.
        if batches := [batch for batch in rows.to_batches() if len(batch)]:
            connection.execute(f"COPY {quoted(name)} FROM $rows {options}", {"rows": pa.Table.from_batches(batches)})

    for label, rows in {**nodes, PROJECTION: pa.Table.from_pylist([mark._asdict()])}.items():
        columns = ", ".join(declare(list(rows.schema)))
        connection.execute(f"CREATE NODE TABLE {quoted(label)} ({columns}, PRIMARY KEY ({rows.column_names[0]}))")
        copy(label, rows)
    by_type = defaultdict(list)
    for (head, edge, tail), rows in edges.items():
        by_type[edge].append((head, tail, rows))
    for edge, kinds in by_type.items():
        ends = [f"FROM {quoted(head)} TO {quoted(tail)}" for head, tail, _ in kinds]
        connection.execute(
            f"CREATE REL TABLE {quoted(edge)} ({', '.join(ends + declare(list(kinds[0][2].schema)[2:]))})"
        )
        for head, tail, rows in kinds:
            copy(edge, rows, f"(from={head!r}, to={tail!r})")
    connection.execute("CHECKPOINT")


def _plain(value: Any) -> Any:
    """A node or an edge as just its properties, as Neo4j's driver gives it."""
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, dict) and "_NODES" in value:
        return {"nodes": _plain(value["_NODES"]), "edges": _plain(value["_RELS"])}
    if isinstance(value, dict) and "_ID" in value:
        return {key: item for key, item in value.items() if item is not None and not key.startswith("_")}
    return {key: _plain(item) for key, item in value.items()} if isinstance(value, dict) else value
