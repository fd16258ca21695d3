"""Writes the graph as the CSV files of Neo4j's offline import, which is the quick way to a first large graph."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from warehouse.database import Warehouse
from warehouse.errors import StoreError
from warehouse.graph.projection import Projection
from warehouse.graph.schema import EdgeKind
from warehouse.graph.tables import bulk_tables

ARGUMENTS = "import.args"
_SEPARATOR = "\x1f"  # names are cleaned text, which holds no control character
_TYPES = {pa.int64(): "long", pa.float64(): "double", pa.string(): "string", pa.date32(): "date", pa.bool_(): "boolean"}


def write_import(warehouse: Warehouse, folder: Path, report: Callable[[float], None] = lambda _: None) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if any(folder.iterdir()):
        raise StoreError(f"{folder} is not empty. Name a new folder.")
    arguments = [f"--array-delimiter=U+{ord(_SEPARATOR):04X}", "--multiline-fields=true"]
    writers: dict[str | EdgeKind, csv.CSVWriter] = {}
    with ExitStack() as files, warehouse.reading() as session:
        session.freeze()
        for kind, piece in bulk_tables(Projection(session, report)):
            rows = _for_import(kind, piece)
            if kind not in writers:
                name = f"{len(writers):03}.csv"
                writers[kind] = files.enter_context(csv.CSVWriter(folder / name, rows.schema))
                arguments.append(f"--{'nodes' if isinstance(kind, str) else 'relationships'}={name}")
            writers[kind].write(rows)
    (folder / ARGUMENTS).write_text("\n".join(arguments) + "\n", encoding="utf-8")


def _for_import(kind: str | EdgeKind, piece: pa.Table) -> pa.Table:
    """The importer reads each column's role and type from its name. A label may hold anything, so it goes in a cell."""
    if isinstance(kind, str):
        columns = {f":ID({kind.encode().hex()})": piece.column(0), ":LABEL": pa.repeat(kind, len(piece))}
    else:
        head, tail = kind[0].encode().hex(), kind[2].encode().hex()
        columns = {f":START_ID({head})": piece.column(0), f":END_ID({tail})": piece.column(1)}
        columns[":TYPE"] = pa.repeat(kind[1], len(piece))
        piece = piece.select(range(2, piece.num_columns))
    for name, column in zip(piece.column_names, piece.columns, strict=True):
        if pa.types.is_list(column.type):
            joined = pc.binary_join(column.cast(pa.list_(pa.string())), _SEPARATOR)
            columns[f"{name}:{_TYPES[column.type.value_type]}[]"] = joined
        else:
            columns[f"{name}:{_TYPES[column.type]}"] = column
    return pa.table(columns)
