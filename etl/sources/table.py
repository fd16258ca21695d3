"""Rows under a header become notes, whichever format they came from."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from etl.sources import limits
from etl.sources.columns import Layout, find_layout
from etl.sources.errors import BadValueError
from etl.sources.fields import NoteBuilder, section_line
from etl.sources.notes import BadRow, Item, Note, Unread
from etl.sources.options import ReadOptions
from etl.sources.parts import Part
from etl.sources.values import is_blank, to_text

Row = tuple[str, Sequence[object]]  # position, cells

_PROSE = re.compile(r"[\u4e00-\u9fff]{2}[，。；,;].*[\u4e00-\u9fff]{2}[，。；,;]|[\u4e00-\u9fff]{4}。", re.DOTALL)


def read_table(header: Sequence[object], rows: Iterable[Row | BadRow], options: ReadOptions) -> Part:
    layout = find_layout(header, options.columns)
    rows = iter(rows)
    head = list(islice(rows, limits.HEAD_ROWS))
    missed = [] if "text" in layout.fields or "text" in options.columns else _unused_prose(layout, head)
    # One known section, such as 诊断, beside prose under a name we do not know: the note is the latter.
    if not layout.has_notes or (missed and len(layout.sections) < 2):
        return textless_table(options)
    reason = "holds prose but is not a known section: list the sections with --column text=NAME+NAME"
    unread = [Unread(f"column {place + 1}", reason) for place in missed]
    reader = RowReader(layout, options)
    notes = (row if isinstance(row, BadRow) else reader.read(*row) for row in chain(head, rows))
    items: Iterator[Item] = chain(unread, notes)
    return Part(items, layout.mapping())


def textless_table(options: ReadOptions) -> Part:
    # The names found are not listed: without a header, they would be a patient's data.
    if chosen := options.columns.get("text"):
        reason = f"there is no column {chosen}: correct --column text={chosen}"
    else:
        reason = "no column has a usual name for note text, such as 病历内容: add a header or --column text=NAME"
    return Part([Unread("", reason)], kind="textless table")


class RowReader:
    def __init__(self, layout: Layout, options: ReadOptions) -> None:
        self._layout = layout
        self._encoding = options.encoding
        self._builder = NoteBuilder(layout.mapping(), options)

    def read(self, position: str, row: Sequence[object]) -> Note | BadRow:
        layout = self._layout
        cells = {field: row[place] for field, place in layout.fields.items()}
        # A whole text already holds its sections, so they count only where it is missing.
        if layout.sections and is_blank(cells.get("text")):
            lines = []
            for place, heading in layout.sections.items():
                try:
                    content = to_text(row[place], self._encoding)
                except BadValueError as error:
                    return BadRow(position, f"column {layout.names[place]} {error}")
                if content.strip():
                    lines.append(section_line(heading, content))
            cells["text"] = "\n".join(lines)
        return self._builder.build(position, cells, [row[place] for place in layout.identifying])


def _unused_prose(layout: Layout, head: Sequence[Row | BadRow]) -> list[int]:
    rows = [row[1] for row in head if not isinstance(row, BadRow)]
    unused = sorted(set(range(len(layout.names))) - layout.used)
    return [
        place
        for place in unused
        if any(isinstance(cell := row[place], str) and _PROSE.search(cell[:500]) for row in rows)
    ]
