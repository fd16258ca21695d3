"""JSON arrays and JSON Lines, told apart by content: exports use either suffix for both."""

import json
from collections.abc import Iterator
from itertools import islice
from typing import IO, Any

from etl.sources import limits
from etl.sources.columns import names_text
from etl.sources.decoding import open_text, read_lines
from etl.sources.errors import SourceError
from etl.sources.formats.json_records import Record, read_records
from etl.sources.formats.payload import Payload
from etl.sources.notes import BadRow
from etl.sources.options import ReadOptions
from etl.sources.parts import Part, within

# Not strict, because exports leave tabs and other control characters unescaped.
_DECODER = json.JSONDecoder(strict=False)
_OPENING_CHARACTERS = limits.MIB
_BLOCK_CHARACTERS = 64 * 1024


def read(payload: Payload, options: ReadOptions) -> Iterator[Part]:
    with open_text(payload.stream, options.encoding) as text:
        opening = text.read(_OPENING_CHARACTERS).strip()
    if not opening:
        yield Part.unread("it is empty")
    elif opening.startswith("["):
        yield from _read_array(payload, "item", options)
    elif payload.suffix != ".json" or _is_lines(opening):
        with open_text(payload.stream, options.encoding) as text:
            yield from read_records(_lines(text), options)
    else:
        paths = _record_paths(payload, options)
        for number, path in enumerate(paths, 1):
            parts = _read_array(payload, path, options)
            yield from within(f"array {number}", parts) if len(paths) > 1 else parts


def _is_lines(opening: str) -> bool:
    """Whether a second object starts at the margin, where nothing nested does."""
    lines = list(islice(filter(None, opening.split("\n", limits.HEAD_ROWS)), 2))
    return len(lines) == 2 and lines[1].startswith("{") and not lines[0].rstrip().endswith("[")


def _lines(text: IO[str]) -> Iterator[Record | BadRow]:
    for number, line in enumerate(read_lines(text), 1):
        if content := line.strip("\ufeff\x1a \t\n"):  # Concatenated files bring their BOMs along.
            try:
                yield f"line {number}", _DECODER.decode(content)
            except (ValueError, RecursionError):
                if not line.endswith("\n"):
                    raise SourceError(
                        f"the file ends inside line {number}, so it is truncated: export it again"
                    ) from None
                yield BadRow(f"line {number}", "is not valid JSON")


def _read_array(payload: Payload, path: str, options: ReadOptions) -> Iterator[Part]:
    with open_text(payload.stream, options.encoding) as text:
        values = enumerate(_stream("items", text, prefix=path), 1)
        yield from read_records(((f"record {number}", value) for number, value in values), options)


def _record_paths(payload: Payload, options: ReadOptions) -> list[str]:
    """Where an object keeps its records: in arrays, as {"RECORDS": […]} does, or else it is one itself."""
    keys: dict[str, str] = {}
    arrays: dict[str, None] = {}
    with open_text(payload.stream, options.encoding) as text:
        for path, event, value in _stream("parse", text):
            if event == "start_map" and path.endswith(".item") and ".item." not in path:
                arrays[path] = None
            elif event == "string" and "." not in path:
                keys[path] = value
    if keys.get("resourceType") == "Bundle":
        return ["entry.item.resource"]
    is_record = "resourceType" in keys or names_text(list(keys), options.columns)
    return [""] if is_record or not arrays else list(arrays)


def _stream(method: str, text: IO[str], **arguments: str) -> Iterator[Any]:
    import ijson

    # The C backend fails on a lone surrogate and on a number of 19 digits or more.
    parse = getattr(ijson.get_backend("python"), method)
    blocks = (block.encode(errors="replace") for block in iter(lambda: text.read(_BLOCK_CHARACTERS), ""))
    try:
        yield from parse(ijson.from_iter(blocks), use_float=True, **arguments)
    except (ijson.JSONError, ValueError):
        raise SourceError("the JSON is truncated or malformed: export it again") from None
