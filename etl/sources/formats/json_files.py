"""JSON arrays and JSON Lines, told apart by content: exports use either suffix for both."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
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
        yield from _read_arrays(payload, {(): ""}, options)
    elif payload.suffix != ".json" or _is_lines(first, rest):
        with open_text(payload.stream, options.encoding) as text:
            yield from read_records(_lines(text), options)
    elif arrays := _arrays_of_records(payload, options):
        names = {keys: f"array {number}" if len(arrays) > 1 else "" for number, keys in enumerate(arrays, 1)}
        # An array that goes on after others, as in pages joined end to end, is one table and needs a pass of its own.
        passes = [[keys] for keys, stretches in arrays.items() if stretches > 1]
        for wanted in (*passes, [keys for keys, stretches in arrays.items() if stretches == 1]):
            yield from _read_arrays(payload, {keys: names[keys] for keys in wanted}, options)
    else:
        with open_text(payload.stream, options.encoding) as text:
            yield from read_records(_numbered(outermost(text)), options)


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


def _read_arrays(payload: Payload, names: dict[_Keys, str], options: ReadOptions) -> Iterator[Part]:
    """The elements of the arrays under these keys, in one pass: there may be an array for each patient."""
    with open_text(payload.stream, options.encoding) as text:
        wanted = (leaf for leaf in walk(text) if leaf.keys in names)
        for keys, leaves in groupby(wanted, key=attrgetter("keys")):
            parts = read_records(_numbered(leaf.value for leaf in leaves), options)
            yield from within(names[keys], parts) if names[keys] else parts


def _numbered(values: Iterable[Any]) -> Iterator[Record]:
    return ((f"record {number}", value) for number, value in enumerate(values, 1))


def _arrays_of_records(payload: Payload, options: ReadOptions) -> Counter[_Keys]:
    """Where an object wraps its records, as {"RECORDS": […]} does, and in how many stretches.

    Nowhere, if it is a record itself.
    """
    arrays: Counter[_Keys] = Counter()
    latest = None
    own_keys = set()
    with open_text(payload.stream, options.encoding) as text:
        for keys, in_array, value in walk(text):
            if in_array and isinstance(value, dict):
                arrays[keys] += keys != latest
                latest = keys
            elif keys == ("resourceType",):
                return Counter([("entry",)] if value == "Bundle" else [])
            elif len(keys) == 1 and isinstance(value, str):
                own_keys.add(keys[0])
    return Counter() if names_text([*own_keys], options.columns) else arrays
