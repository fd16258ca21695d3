"""JSON objects as the rows of a table, or as FHIR resources."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from itertools import chain, islice
from typing import Any

from etl.sources import limits
from etl.sources.columns import find_layout, may_be_used
from etl.sources.errors import SourceError
from etl.sources.formats import fhir
from etl.sources.notes import BadRow, Item
from etl.sources.options import ReadOptions
from etl.sources.parts import Part
from etl.sources.table import RowReader, read_table

Record = tuple[str, Any]  # position, parsed JSON
_Object = tuple[str, dict[str, Any]]
_REMEMBERED_KEYS = 10_000


def read_records(records: Iterable[Record | BadRow], options: ReadOptions) -> Iterator[Part]:
    objects = map(_as_object, records)
    head = list(islice(objects, limits.HEAD_ROWS))
    if not head:
        return
    if all(isinstance(record, BadRow) for record in head):
        raise SourceError("it holds no JSON objects: write an array of objects, or one object a line")
    if any(not isinstance(record, BadRow) and "resourceType" in record[1] for record in head):
        yield Part(fhir.read_resources(chain(head, objects), options))
    else:
        yield _read_objects([*map(_flattened, head)], map(_flattened, objects), options)


def _read_objects(head: list[_Object | BadRow], rest: Iterable[_Object | BadRow], options: ReadOptions) -> Part:
    """The columns are the keys of the first records. Writers omit nulls, so a later record may add more."""
    keys = dict.fromkeys(key for record in head if not isinstance(record, BadRow) for key in record[1])
    matters = lru_cache(_REMEMBERED_KEYS)(partial(may_be_used, chosen=options.columns))
    useful = [*filter(matters, keys)]

    @lru_cache
    def reader_with(new_keys: tuple[str, ...]) -> RowReader:
        return RowReader(find_layout([*useful, *new_keys], options.columns), options)

    def read_later(record: _Object | BadRow) -> Item:
        if isinstance(record, BadRow):
            return record
        position, cells = record
        new_keys = tuple(key for key in cells if key not in keys and matters(key))
        return reader_with(new_keys).read(position, [*map(cells.get, chain(useful, new_keys))])

    rows = (record if isinstance(record, BadRow) else (record[0], [*map(record[1].get, keys)]) for record in head)
    part = read_table(list(keys), rows, options)
    return replace(part, items=chain(part.items, map(read_later, rest))) if part.kind == "notes" else part


def _as_object(record: Record | BadRow) -> _Object | BadRow:
    if isinstance(record, BadRow):
        return record
    position, value = record
    if not isinstance(value, dict):
        return BadRow(position, "is not a JSON object")
    resource = value.get("resource")  # A FHIR Bundle wraps each resource in an entry.
    return position, resource if isinstance(resource, dict) and "resourceType" in resource else value


def _flattened(record: _Object | BadRow) -> _Object | BadRow:
    """{"patient": {"id": 1}} has the column patient.id."""
    if isinstance(record, BadRow) or dict not in map(type, record[1].values()):
        return record
    cells: dict[str, Any] = {}
    for key, value in record[1].items():
        cells |= {f"{key}.{k}": v for k, v in value.items()} if isinstance(value, dict) else {key: value}
    return record[0], cells
