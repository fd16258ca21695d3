"""Keeps the pieces of many tables in one file, so that only the table in use is in memory."""

from collections import defaultdict
from collections.abc import Iterable
from typing import IO

import pyarrow as pa

from warehouse.graph.schema import EdgeKind


class Spool:
    def __init__(self, pieces: Iterable[tuple[str | EdgeKind, pa.Table]], file: IO[bytes]) -> None:
        self.columns: dict[str | EdgeKind, pa.Schema] = {}
        self._file = file
        self._places: dict[str | EdgeKind, list[tuple[int, int]]] = defaultdict(list)
        for kind, piece in pieces:
            self.columns[kind] = piece.schema
            # Ladybug takes an empty batch for the end of the table, and says nothing.
            for batch in filter(len, piece.to_batches()):
                self._places[kind].append((file.tell(), file.write(batch.serialize())))

    def read(self, kind: str | EdgeKind) -> pa.Table:
        batches = []
        for start, size in self._places[kind]:
            self._file.seek(start)
            batches.append(pa.ipc.read_record_batch(pa.py_buffer(self._file.read(size)), self.columns[kind]))
        return pa.Table.from_batches(batches, self.columns[kind])
