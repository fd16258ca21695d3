"""CSV and TSV."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from etl.sources import limits
from etl.sources.decoding import open_text, read_lines
from etl.sources.errors import SourceError
from etl.sources.formats.grid import Rows, header_score, read_grid
from etl.sources.formats.payload import Payload
from etl.sources.notes import BadRow
from etl.sources.options import ReadOptions
from etl.sources.parts import Part
from etl.sources.values import is_blank

DELIMITERS = ",\t;|"
_HEADER_CHARACTERS = 10_000


def read(payload: Payload, options: ReadOptions) -> Iterator[Part]:
    csv.field_size_limit(limits.RECORD_CHARACTERS)
    with open_text(payload.stream, options.encoding) as text:
        lines = read_lines(text)
        head = list(islice(lines, 2 * limits.HEAD_ROWS))
        if not any(map(str.strip, head)):
            yield Part.unread("it is empty")
            return
        delimiters = DELIMITERS if payload.suffix == ".csv" else "\t" + DELIMITERS
        # The delimiter is the one that makes a header. Counting would be misled by commas in the notes.
        delimiter, header = max(
            ((delimiter, line) for delimiter in delimiters for line in head),
            key=lambda pair: header_score(split_line(pair[1], pair[0]), options),
        )
        is_padded = header.count(f"{delimiter} ") == header.count(delimiter) > 0
        yield from read_grid(_rows(chain(head, lines), delimiter, is_padded), _of_header_width, options)


def split_line(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line[:_HEADER_CHARACTERS]], delimiter=delimiter), [])


def _rows(lines: Iterable[str], delimiter: str, is_padded: bool) -> Rows:
    last_line = ""
    reader = csv.reader(
        (last_line := line for line in lines), delimiter=delimiter, skipinitialspace=is_padded, strict=True
    )
    width = number = 0
    while True:
        number += 1
        first_line = reader.line_num + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if "expected after" not in str(error):
                raise SourceError(
                    f"the quote opened in row {number} never closes, so the file is truncated "
                    "or badly quoted: export it again"
                ) from None
            yield BadRow(f"row {number}", f"has a stray quote (lines {first_line} to {reader.line_num})")
            continue
        if 1 < len(cells) < width and not last_line.endswith("\n"):
            raise SourceError(f"the file ends inside row {number}, so it is truncated: export it again")
        width = len(cells)
        yield f"row {number}", cells


def _of_header_width(header: Sequence[object], rows: Rows) -> Rows:
    """An unquoted delimiter or line break shifts every later cell, so a row of another width is bad."""
    named = max(place for place, name in enumerate(header, 1) if not is_blank(name))
    head = list(islice(rows, limits.HEAD_ROWS))
    widths = [len(row[1]) for row in head if not isinstance(row, BadRow) and len(row[1]) >= named]
    widest = max(len(header), min(widths, default=0))  # Some programs end every row with a delimiter.
    for row in chain(head, rows):
        if isinstance(row, BadRow) or (named <= len(row[1]) <= widest and all(map(is_blank, row[1][named:]))):
            yield row
        else:
            counts = f"has {len(row[1])} cells where the header has {named}"
            yield BadRow(row[0], f"{counts}: quote the cells that hold a delimiter or a line break")
