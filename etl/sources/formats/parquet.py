"""Parquet, a batch at a time."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import UTC
from typing import TYPE_CHECKING

from etl.sources.errors import SourceError
from etl.sources.formats.payload import Payload
from etl.sources.limits import MIB
from etl.sources.options import ReadOptions
from etl.sources.parts import Part
from etl.sources.table import Row, read_table

if TYPE_CHECKING:
    import pyarrow as pa
    import pyarrow.parquet as pq

_BATCH_ROWS, _BATCH_BYTES = 1024, 8 * MIB
_DAMAGED = "the Parquet file is truncated or damaged: copy or export it again"


def read(payload: Payload, options: ReadOptions) -> Iterator[Part]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(payload.stream, buffer_size=MIB, pre_buffer=False)
    except (pa.ArrowException, OSError, ValueError):
        raise SourceError(_DAMAGED) from None
    yield read_table(file.schema_arrow.names, _rows(file), options)


def _rows(file: pq.ParquetFile) -> Iterator[Row]:
    import pyarrow as pa

    try:
        batches = file.iter_batches(_rows_per_batch(file.metadata), use_threads=False)
        rows = (row for batch in batches for row in zip(*map(_cells, batch.columns), strict=True))
        for number, row in enumerate(rows, 1):
            yield f"row {number}", row
    except (pa.ArrowException, OSError, ValueError, OverflowError):
        raise SourceError(_DAMAGED) from None


def _rows_per_batch(metadata: pq.FileMetaData) -> int:
    """Fewer where notes are long or the table is wide."""
    size = sum(metadata.row_group(number).total_byte_size for number in range(metadata.num_row_groups))
    return min(_BATCH_ROWS, 1 + _BATCH_BYTES * max(metadata.num_rows, 0) // max(size, 1))


def _cells(column: pa.Array) -> list[object]:
    import pyarrow as pa

    if not pa.types.is_timestamp(column.type):
        return column.to_pylist()
    # Nanoseconds and time zones would each make Arrow import pandas.
    times = column.cast(pa.timestamp("us"), safe=False).to_pylist()
    return [time and time.replace(tzinfo=UTC) for time in times] if column.type.tz else times
