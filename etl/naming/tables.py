"""Reads code tables and name-to-term pairs, as hospitals hold them."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from etl.naming.cells import Grid, as_code, read_grids, text_at
from etl.naming.drug_names import is_local, kind_of_form, split_form
from etl.naming.layout import CODE, Layout
from etl.naming.wordlists import headers
from etl.sources.errors import SourceError

SEVERAL_TERMS = "##"

_LOST_ZERO = re.compile(r"\d\.\d+(?:E\+\d+)?")


class Term(NamedTuple):
    code: str
    term: str


def read_code_table(path: Path) -> list[Term]:
    """Every distinct code and term, in the file's order. Titles, headers and rows that lack either are passed over."""
    terms = [term for grid in read_grids(path) for term in _terms(grid, path)]
    if not terms:
        raise SourceError("found no codes with terms: give the table two columns headed 编码 and 名称", path)
    return list(dict.fromkeys(terms))


def read_pairs(path: Path) -> list[tuple[str, str]]:
    """A name as it was written, and its term or code. A name with several terms gives a pair for each."""
    pairs = [pair for grid in read_grids(path) for pair in _pairs(grid, path)]
    if not pairs:
        raise SourceError("found no names with terms: give the file two columns headed 原始词 and 标准词", path)
    return pairs


def _terms(grid: Grid, path: Path) -> Iterator[Term]:
    layout = Layout(grid, headers.CODE, headers.TERM, headers.ANY)
    if (code_at := layout.code_column()) is None or (term_at := layout.term_column(code_at)) is None:
        return
    additional_at, form_at = layout.column_named(headers.ADDITIONAL_CODE), layout.column_named(headers.FORM)
    for number, row in layout.rows():
        code, additional, term = as_code(text_at(row, code_at)), text_at(row, additional_at), text_at(row, term_at)
        if not code or (code.endswith(("+", "†")) and additional.endswith("*")):
            code += as_code(additional)
        if term and CODE.fullmatch(code):
            _check_zeros(row, code_at, number, path)
            # The form alone tells an eye drop from the tablet of the same name.
            form = text_at(row, form_at)
            yield Term(code, term + form if is_local(kind_of_form(form)) and not split_form(term)[1] else term)


def _pairs(grid: Grid, path: Path) -> Iterator[tuple[str, str]]:
    layout = Layout(grid, headers.WRITTEN_NAME, headers.STANDARD_TERM)
    columns = layout.pair_columns()
    if len(columns) > 2:
        raise SourceError("cannot tell which columns hold the names and the terms: head them 原始词 and 标准词", path)
    for number, row in layout.rows() if len(columns) == 2 else ():
        _check_zeros(row, columns[1], number, path)
        name, terms = (text_at(row, at) for at in columns)
        yield from ((name, term.strip()) for term in terms.split(SEVERAL_TERMS) if name and term.strip())


def _check_zeros(row: Sequence[object], at: int, number: int, path: Path) -> None:
    cell = row[at] if at < len(row) else None
    if (isinstance(cell, float) and not cell.is_integer()) or _LOST_ZERO.fullmatch(as_code(text_at(row, at))):
        raise SourceError(
            f"row {number} has the number {cell} for a code, so a spreadsheet has dropped zeros (01.10 becomes 1.1): "
            "import the original again with the code column as Text",
            path,
        )
