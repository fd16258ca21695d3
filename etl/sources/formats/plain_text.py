"""A .txt file is one note, unless it is a table under that suffix, as Excel's "Unicode Text" is."""

from collections.abc import Iterator
from dataclasses import replace

from etl.sources.columns import names_text
from etl.sources.decoding import open_text, read_text
from etl.sources.fields import NoteBuilder
from etl.sources.formats import delimited, json_files
from etl.sources.formats.grid import is_header
from etl.sources.formats.payload import Payload
from etl.sources.options import ReadOptions
from etl.sources.parts import Part

_OPENING_CHARACTERS = 4096
_TITLE_LINES = 5


def read(payload: Payload, options: ReadOptions) -> Iterator[Part]:
    with open_text(payload.stream, options.encoding) as text:
        opening = text.read(_OPENING_CHARACTERS).strip()
        options = replace(options, encoding=text.encoding)
    if opening.startswith('{"'):
        yield from json_files.read(payload, options)
    elif any(_is_table_header(line, options) for line in opening.split("\n")[:_TITLE_LINES]):
        yield from delimited.read(payload, options)
    else:
        cells = {"text": read_text(payload.stream, options.encoding)}
        yield Part([NoteBuilder({}, options).build("", cells, ())])


def _is_table_header(line: str, options: ReadOptions) -> bool:
    splits = (delimited.split_line(line, delimiter) for delimiter in delimited.DELIMITERS if delimiter in line)
    return any(is_header(cells, options) and names_text(cells, options.columns) for cells in splits)
