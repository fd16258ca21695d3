""".xlsx and .xls, every sheet. A sheet is held in memory whole."""

from __future__ import annotations

import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from etl.sources.errors import SourceError
from etl.sources.formats.grid import Rows, read_grid
from etl.sources.formats.payload import Payload
from etl.sources.notes import BadRow
from etl.sources.options import ReadOptions
from etl.sources.parts import Part, within

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_CELL_CHARACTERS = 32_767


def read(payload: Payload, options: ReadOptions) -> Iterator[Part]:
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum

    try:
        if zipfile.is_zipfile(payload.stream):
            payload.allowance.spend(sum(info.file_size for info in zipfile.ZipFile(payload.stream).infolist()))
        payload.stream.seek(0)
        with CalamineWorkbook.from_filelike(payload.stream) as workbook:
            for index, metadata in enumerate(workbook.sheets_metadata):
                if metadata.typ == SheetTypeEnum.WorkSheet:
                    rows = _rows(workbook.get_sheet_by_index(index, load_merged_cells=True))
                    yield from within(f"sheet {index + 1}", read_grid(rows, _not_cut_short, options))
    except PasswordError:
        raise SourceError("the workbook has a password: save it without one") from None
    except (CalamineError, zipfile.BadZipFile) as error:
        if "Cell limit" in str(error):
            raise SourceError(
                "a sheet spans too many cells: delete any stray ones far from its table, or export it as CSV"
            ) from None
        raise SourceError(
            "the workbook is truncated, damaged or not really Excel: export it again, or save it as .xlsx"
        ) from None


def _rows(sheet: CalamineSheet) -> Rows:
    """A cell merged downward, such as a patient's number beside their notes, belongs to each of its rows."""
    merged_downward = defaultdict(list)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges:
        merged_downward[top].append((left, bottom))
    rows = sheet.to_python(skip_empty_area=False)
    for index, cells in enumerate(rows):
        for left, bottom in merged_downward.get(index, ()):
            for below in rows[index + 1 : bottom + 1]:
                below[left : left + 1] = cells[left : left + 1]
        yield f"row {index + 1}", cells


def _not_cut_short(header: Sequence[object], rows: Rows) -> Rows:
    for row in rows:
        if isinstance(row, BadRow) or not any(isinstance(c, str) and len(c) == _CELL_CHARACTERS for c in row[1]):
            yield row
        else:
            yield BadRow(row[0], f"a cell was cut at Excel's {_CELL_CHARACTERS:,} characters: export as CSV")
