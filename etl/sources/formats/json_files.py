"""JSON arrays and JSON Lines, told apart by content: exports use either suffix for both."""

from collections.abc import Iterator
from typing import IO

from etl.sources.columns import names_text
from etl.sources.decoding import open_text, read_lines
from etl.sources.errors import SourceError
from etl.sources.formats.json_records import Record, read_records
from etl.sources.formats.json_stream import DECODER, outermost, walk
from etl.sources.formats.payload import Payload
from etl.sources.limits import MIB
from etl.sources.notes import BadRow
from etl.sources.options import ReadOptions
from etl.sources.parts import Part, within

_Keys = tuple[str, ...]


def read(payload: Payload, options: ReadOptions) -> Iterator[Part]:
    with open_text(payload.stream, options.encoding) as text:
        first, _, rest = text.read(MIB).strip().partition("\n")
    if not first:
        yield Part.unread("it is empty")
    elif first.startswith("[") and not _is_lines(first, rest):
        yield from _read_array(payload, (), options)
    elif payload.suffix != ".json" or _is_lines(first, rest):
        with open_text(payload.stream, options.encoding) as text:
            yield from read_records(_lines(text), options)
    elif arrays := _arrays_of_records(payload, options):
        for number, keys in enumerate(arrays, 1):
            parts = _read_array(payload, keys, options)
            yield from within(f"array {number}", parts) if len(arrays) > 1 else parts
    else:
        yield from _read_array(payload, None, options)


def _is_lines(first: str, rest: str) -> bool:
    """Whether the second line starts an object of its own, rather than the next one of an array."""
    return rest.lstrip("\n").startswith("{") and not first.rstrip().endswith(("[", ","))


def _lines(text: IO[str]) -> Iterator[Record | BadRow]:
    for number, line in enumerate(read_lines(text), 1):
        if content := line.strip("\ufeff\x1a \t\n"):  # Concatenated files bring their BOMs along.
            try:
                yield f"line {number}", DECODER.decode(content)
            except (ValueError, RecursionError):
                if not line.endswith("\n"):
                    message = f"the file ends inside line {number}, so it is truncated: export it again"
                    raise SourceError(message) from None
                yield BadRow(f"line {number}", "is not valid JSON")


def _read_array(payload: Payload, keys: _Keys | None, options: ReadOptions) -> Iterator[Part]:
    """The elements of the array under `keys`. With None, the outermost objects themselves."""
    with open_text(payload.stream, options.encoding) as text:
        values = outermost(text) if keys is None else (leaf.value for leaf in walk(text) if leaf.keys == keys)
        records = ((f"record {number}", value) for number, value in enumerate(values, 1))
        yield from read_records(records, options)


def _arrays_of_records(payload: Payload, options: ReadOptions) -> list[_Keys]:
    """Where an object wraps its records, as {"RECORDS": […]} does. Nowhere, if it is a record itself."""
    arrays: dict[_Keys, None] = {}
    own_keys = set()
    with open_text(payload.stream, options.encoding) as text:
        for keys, in_array, value in walk(text):
            if in_array and isinstance(value, dict):
                arrays[keys] = None
            elif keys == ("resourceType",):
                return [("entry",)] if value == "Bundle" else []
            elif len(keys) == 1 and isinstance(value, str):
                own_keys.add(keys[0])
    return [] if names_text([*own_keys], options.columns) else list(arrays)
