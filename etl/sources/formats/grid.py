"""Tables made for people, as CSV files and sheets are: titles, blank rows and repeated headers."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice

from etl.sources import limits
from etl.sources.columns import count_known, find_layout, name_key, names_text
from etl.sources.errors import SourceError
from etl.sources.notes import BadRow
from etl.sources.options import ReadOptions
from etl.sources.parts import Part
from etl.sources.table import Row, read_table, textless_table
from etl.sources.values import is_blank

Rows = Iterator[Row | BadRow]
# Given the header, a format's own check of the rows under it.
RowCheck = Callable[[Sequence[object], Rows], Rows]

_DATA = re.compile(r"\d{4}|。|^[^(（]*，|^[\d.]{2,}$")


def read_grid(rows: Iterable[Row | BadRow], check: RowCheck, options: ReadOptions) -> Iterator[Part]:
    """One part, or none if every row is blank."""
    filled = (row for row in rows if isinstance(row, BadRow) or not all(map(is_blank, row[1])))
    head = list(islice(filled, limits.HEAD_ROWS))
    if not head:
        return
    cells = [() if isinstance(row, BadRow) else row[1] for row in head]
    scores = [header_score(row, options) for row in cells]
    start = scores.index(max(scores))
    header = cells[start]
    # A title is narrower than its table. What is as wide is a row, or the true header under unknown names.
    stranded = [
        BadRow(row[0], "lies above the header")
        for row in head[:start]
        if not isinstance(row, BadRow)
        and _count_filled(row[1]) >= max(_count_filled(header), 3)
        and not is_header(row[1], options)
    ]
    if not any(scores) or (stranded and not names_text(header, options.columns)):
        yield textless_table(options)
        return
    body = _without_headers(header, chain(head[start + 1 :], filled), options)
    yield read_table(header, chain(stranded, check(header, body)), options)


def header_score(cells: Sequence[object], options: ReadOptions) -> int:
    known = count_known(cells, options.columns)
    # One known word proves little: 出院小结 is as often a note's type as a column's name.
    if known == 1 and any(map(_is_data, cells)):
        return 0
    return known + (known > 0 and _count_filled(cells) > 1 and names_text(cells, options.columns))


def is_header(cells: Sequence[object], options: ReadOptions) -> bool:
    return count_known(cells, options.columns) > 1 and not any(map(_is_data, cells))


def _is_data(cell: object) -> bool:
    return not is_blank(cell) and (not isinstance(cell, str) or bool(_DATA.search(cell)))


def _count_filled(cells: Sequence[object]) -> int:
    return sum(not is_blank(cell) for cell in cells)


def _without_headers(header: Sequence[object], rows: Rows, options: ReadOptions) -> Rows:
    """Paged and concatenated exports repeat the header, and some give it in two languages."""
    layout = find_layout(header, options.columns)
    names = {header[place] for place in layout.used}
    keys = [key for key in map(name_key, header) if key]
    for number, row in enumerate(rows):
        if isinstance(row, BadRow) or (number and names.isdisjoint(row[1])):
            yield row
        elif [key for key in map(name_key, row[1]) if key] == keys:
            continue
        elif not is_header(row[1], options) or ("text" in layout.fields and not names_text(row[1], options.columns)):
            yield row
        elif number:
            raise SourceError(f"{row[0]} is the header of a second table: give each table its own file or sheet")
