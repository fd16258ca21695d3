"""A small table file as grids of cells: one a sheet."""

import csv
import json
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from etl.sources.decoding import UNDECODABLE, open_text
from etl.sources.errors import SourceError

Grid = Sequence[Sequence[object]]

_WORKBOOKS = (".xlsx", ".xlsm", ".xls")
_DELIMITERS = "\t,;|"
_HEAD_LINES = 50


def read_grids(path: Path) -> list[Grid]:
    if path.suffix.lower() in _WORKBOOKS:
        return _sheets(path)
    if path.suffix.lower() == ".json":
        return [_records(path)]
    return [_delimited(path)]


def read_whole_text(path: Path) -> str:
    try:
        with path.open("rb") as stream, open_text(stream, None) as opened:
            text = opened.read()
    except SourceError:
        text = UNDECODABLE
    if UNDECODABLE in text or "\0" in text:
        raise SourceError("the file is damaged, or is not UTF-8, GB18030 or UTF-16 text: save it as UTF-8", path)
    return text


def _sheets(path: Path) -> list[Grid]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

    try:
        with path.open("rb") as stream, CalamineWorkbook.from_filelike(stream) as workbook:
            return [
                workbook.get_sheet_by_index(index, load_merged_cells=False).to_python(skip_empty_area=False)
                for index, sheet in enumerate(workbook.sheets_metadata)
                if sheet.typ == SheetTypeEnum.WorkSheet
            ]
    except CalamineError:
        raise SourceError("the workbook is damaged, locked or not really Excel: save it again as .xlsx", path) from None


def _delimited(path: Path) -> Grid:
    lines = read_whole_text(path).split("\n")
    head = [line for line in lines if line.strip()][:_HEAD_LINES]
    lines_with = {delimiter: sum(delimiter in line for line in head) for delimiter in _DELIMITERS}
    delimiter = max(lines_with, key=lines_with.__getitem__)
    if 2 * lines_with[delimiter] <= len(head):
        return [line.split(maxsplit=1) for line in lines]
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        rows = list(reader)
    except csv.Error:
        raise SourceError(f"a quote is stray or never closed, at or before line {reader.line_num}", path) from None
    width = Counter(len(row) for row in rows if len(row) > 1).most_common(1)
    for number, row in enumerate(rows, 1):
        # Half of a term, cut at its comma, would pass for another term.
        if width and any(map(str.strip, row[width[0][0] :])):
            raise SourceError(f"row {number} has too many cells: quote the cells that hold {delimiter!r}", path)
    return rows


def _records(path: Path) -> Grid:
    try:
        content = json.loads(read_whole_text(path))
    except json.JSONDecodeError as error:
        raise SourceError(f"line {error.lineno} is not valid JSON: export the file again", path) from None
    if isinstance(content, dict):
        if drugs := list(_listed_drugs(content)):
            return [("code", "name", "dosage"), *drugs]
        return list(content.items())
    if isinstance(content, list) and all(isinstance(record, dict) for record in content):
        header = list(dict.fromkeys(key for record in content for key in record))
        return [header, *([record.get(key) for key in header] for record in content)]
    raise SourceError("the JSON is not a list of objects, one a row", path)


def _listed_drugs(parts: dict[str, Any]) -> Iterator[Sequence[object]]:
    """The national insurance drug list, which gives a drug only the code of its class."""
    for part in parts.values():
        for drug in part.get("medicines", ()) if isinstance(part, dict) else ():
            # The list was taken from print: a line break either wraps a name, or parts names that start alike.
            lines = [line.replace(" ", "") for line in drug.get("name", "").split("\n")]
            for name in lines if len({line[:2] for line in lines}) == 1 else ["".join(lines)]:
                yield drug.get("subcategory_code") or drug.get("category_code"), name, drug.get("dosage")


def text_at(row: Sequence[object], at: int | None) -> str:
    cell = row[at] if at is not None and at < len(row) else None
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    text = "" if cell is None else " ".join(str(cell).split())
    return text[1:-1] if text.count('"') == 2 and text[0] == text[-1] == '"' else text


def as_code(text: str) -> str:
    """Without the marks that keep a cell text in Excel: '01.10 and ="01.10"."""
    return "".join(unicodedata.normalize("NFKC", text).split()).strip("='\"")
