"""Writes a cohort's table, and beside it what a paper must cite."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from emrkb.terminal import write_csv
from etl.errors import QuestionError

if TYPE_CHECKING:
    import pyarrow as pa

    from etl.cohort.building import Cohort

_NARROWEST, _WIDEST = 11, 60  # Excel shows #### for a date in less


def check_destination(path: Path) -> None:
    """Before the work, so that none is lost."""
    if path.suffix.lower() not in _WRITERS:
        raise QuestionError(f"Name a file that ends in {', '.join(_WRITERS)}.")
    if path.is_dir() or not path.parent.is_dir():
        raise QuestionError(f"Cannot write {path}: name a file in a folder that exists.")


def save(cohort: Cohort, path: Path) -> Path:
    """Returns the file beside the table. Neither replaces an older one until both are whole."""
    about = path.with_name(f"{path.name}.json")
    with TemporaryDirectory(dir=path.parent) as folder:
        drafts = {own: Path(folder, own.name) for own in (path, about)}
        _WRITERS[path.suffix.lower()](cohort.table, drafts[path])
        drafts[about].write_text(to_json(cohort) + "\n", encoding="utf-8")
        for own, draft in drafts.items():
            draft.chmod(0o600)
            draft.replace(own)
    return about


def to_json(cohort: Cohort) -> str:
    return json.dumps(cohort.about, ensure_ascii=False, indent=2, default=str)


def rows_of(table: pa.Table) -> Iterator[tuple[Any, ...]]:
    return zip(*(column.to_pylist() for column in table.columns), strict=True)


def _write_csv(table: pa.Table, path: Path) -> None:
    # Without the byte order mark, a Chinese Excel reads the file as GBK.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        write_csv(file, table.column_names, rows_of(table))


def _write_xlsx(table: pa.Table, path: Path) -> None:
    import xlsxwriter

    options = {"constant_memory": True, "tmpdir": str(path.parent), "default_date_format": "yyyy-mm-dd"}
    with xlsxwriter.Workbook(path, options) as book:
        sheet = book.add_worksheet("cohort")
        sheet.add_write_handler(str, lambda own, *cell: own.write_string(*cell))  # never a formula, nor a link
        sheet.freeze_panes(1, 1)
        for place, name in enumerate(table.column_names):
            width = _WIDEST if name.endswith(": evidence") else len(name.encode("gb18030")) + 2
            sheet.set_column(place, place, min(max(width, _NARROWEST), _WIDEST))
        sheet.write_row(0, 0, table.column_names, book.add_format({"bold": True}))
        for number, row in enumerate(rows_of(table), 1):
            if sheet.write_row(number, 0, row):
                raise QuestionError("The table has more rows, or a longer cell, than Excel takes. Write .parquet.")


def _write_parquet(table: pa.Table, path: Path) -> None:
    from pyarrow import parquet

    parquet.write_table(table, path)


_WRITERS: dict[str, Callable[[pa.Table, Path], None]] = {
    ".csv": _write_csv,
    ".xlsx": _write_xlsx,
    ".parquet": _write_parquet,
}
