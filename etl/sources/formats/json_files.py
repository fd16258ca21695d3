"""JSON arrays and JSON Lines, told apart by content: exports use either suffix for both."""

from collections.abc import Iterable, Iterator
from itertools import count, groupby
from operator import attrgetter
from typing import IO, Any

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
        yield from _read_arrays(payload, [()], options)
    elif payload.suffix != ".json" or _is_lines(first, rest):
        with open_text(payload.stream, options.encoding) as text:
            yield from read_records(_lines(text), options)
    elif arrays := _arrays_of_records(payload, options):
        yield from _read_arrays(payload, arrays, options)
    else:
        with open_text(payload.stream, options.encoding) as text:
            yield from read_records(_numbered(outermost(text), count(1)), options)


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


def _read_arrays(payload: Payload, arrays: list[_Keys], options: ReadOptions) -> Iterator[Part]:
    """The elements of the arrays under these keys, in one pass: there may be an array for each patient."""
    numbering = {keys: (number, count(1)) for number, keys in enumerate(arrays, 1)}
    with open_text(payload.stream, options.encoding) as text:
        wanted = (leaf for leaf in walk(text) if leaf.keys in numbering)
        for keys, leaves in groupby(wanted, key=attrgetter("keys")):
            number, record_numbers = numbering[keys]
            parts = read_records(_numbered((leaf.value for leaf in leaves), record_numbers), options)
            yield from within(f"array {number}", parts) if len(arrays) > 1 else parts


def _numbered(values: Iterable[Any], numbers: Iterator[int]) -> Iterator[Record]:
    return ((f"record {next(numbers)}", value) for value in values)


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
