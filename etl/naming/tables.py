"""Reads code tables and name-to-term pairs, as hospitals hold them."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from etl.naming import hierarchy
from etl.naming.cells import Grid, read_grids
from etl.naming.drug_names import is_local, kind_of_form, split_form
from etl.naming.wordlists import headers
from etl.sources.columns import name_key
from etl.sources.errors import SourceError

SEVERAL_TERMS = "##"

_HEAD_ROWS, _SAMPLE_ROWS = 20, 500
_CODE = re.compile(r"(?=.*\d|[A-Z]{1,2}$)[!-~†]+")
_WORDS = re.compile(r"[一-鿿]|[a-z]{3}")
_LOST_ZERO = re.compile(r"\d\.\d+(?:E\+\d+)?")


class Term(NamedTuple):
    code: str
    term: str


def read_code_table(path: Path) -> list[Term]:
    """Every distinct code and term, in the file's order. Titles, headers and rows that lack either are passed over."""
    terms = [term for grid in read_grids(Path(path)) for term in _terms(grid, path)]
    if not terms:
        raise SourceError("found no codes with terms: give the table two columns headed 编码 and 名称", path)
    return list(dict.fromkeys(terms))


def read_pairs(path: Path) -> list[tuple[str, str]]:
    """A name as it was written, and its term or code. A name with several terms gives a pair for each."""
    pairs = [pair for grid in read_grids(Path(path)) for pair in _pairs(grid, path)]
    if not pairs:
        raise SourceError("found no names with terms: give the file two columns headed 原始词 and 标准词", path)
    return pairs


def _terms(grid: Grid, path: Path) -> Iterator[Term]:
    start, header = _header(grid, headers.CODE, headers.TERM)
    body = grid[start:]
    columns = _columns(body[:: len(body) // _SAMPLE_ROWS + 1])
    code_at = _code_column(columns, header)
    term_at = None if code_at is None else _term_column(columns, header, code_at)
    if code_at is None or term_at is None:
        return
    additional_at, form_at = _named(header, headers.ADDITIONAL_CODE), _named(header, headers.FORM)
    for number, row in enumerate(body, start + 1):
        code, term = _code(row, code_at), _text(row, term_at)
        if term:
            _check_zeros(row, code_at, number, path)
        additional = _code(row, additional_at[0]) if additional_at else ""
        if not code or (code.endswith(("+", "†")) and additional.endswith("*")):
            code += additional
        if term and _CODE.fullmatch(code) and name_key(term) not in header:
            # The form alone tells an eye drop from the tablet of the same name.
            form = _text(row, form_at[0]) if form_at else ""
            is_unsaid = is_local(kind_of_form(form)) and not split_form(term)[1]
            yield Term(code, term + form if is_unsaid else term)


def _pairs(grid: Grid, path: Path) -> Iterator[tuple[str, str]]:
    start, header = _header(grid, headers.WRITTEN_NAME, headers.STANDARD_TERM)
    body = grid[start:]
    columns = _columns(body)
    filled = [at for at, cells in enumerate(columns) if not all(cell.isdigit() for cell in cells)]
    worded = [at for at in filled if any(map(_WORDS.search, columns[at]))]
    standard = sorted(set(_named(header, headers.STANDARD_TERM)) & set(filled), key=lambda at: (at not in worded, at))
    written = [at for at in _named(header, headers.WRITTEN_NAME) if at in worded]
    written.sort(key=standard.__contains__)
    if written and (others := [at for at in standard if at != written[0]]):
        name_at, term_at = written[0], others[0]
    elif len(filled) == 2:
        name_at, term_at = sorted(filled, key=lambda at: at not in worded)
    elif len(filled) > 2:
        raise SourceError("cannot tell which columns hold the names and the terms: head them 原始词 and 标准词", path)
    else:
        return
    for number, row in enumerate(body, start + 1):
        _check_zeros(row, term_at, number, path)
        name, terms = _text(row, name_at), _text(row, term_at)
        if name and not {name_key(name), name_key(terms)} <= set(header):
            yield from ((name, term.strip()) for term in terms.split(SEVERAL_TERMS) if term.strip())


def _header(grid: Grid, first: str, second: str) -> tuple[int, list[str]]:
    """Where the body starts, and the column names above it, if some row names both kinds of column."""
    for number, row in enumerate(grid[:_HEAD_ROWS], 1):
        keys = [name_key(cell) for cell in row]
        if any(one != other for one in _named(keys, first) for other in _named(keys, second)):
            return number, keys
    return 0, []


def _named(header: Sequence[str], pattern: str) -> list[int]:
    return [at for at, key in enumerate(header) if re.search(pattern, key)]


def _columns(rows: Grid) -> list[set[str]]:
    """Each column's distinct cells."""
    return [{_text(row, at) for row in rows} - {""} for at in range(max(map(len, rows), default=0))]


def _code_column(columns: Sequence[set[str]], header: Sequence[str]) -> int | None:
    """Standard codes before a hospital's own, and leaves before their classes."""

    def merit(at: int) -> tuple[bool, int, bool, int]:
        standard = sum(hierarchy.is_standard(cell) and not cell.isdigit() for cell in map(_plain, columns[at]))
        is_row_number = all(cell.isdigit() for cell in columns[at])
        return at not in _named(header, headers.ASIDE), standard, not is_row_number, -at

    named = _named(header, headers.CODE) or range(len(columns))
    coded = [at for at in named if at < len(columns) and _mostly(_CODE.fullmatch, map(_plain, columns[at]))]
    return max(coded, key=merit, default=None)


def _term_column(columns: Sequence[set[str]], header: Sequence[str], code_at: int) -> int | None:
    def merit(at: int) -> tuple[bool, bool, bool, bool, int]:
        is_chinese = not all(cell.isascii() for cell in columns[at])
        is_varied = 2 * len(columns[at]) >= max(len(columns[other]) for other in worded)
        is_named = at in _named(header, headers.TERM) and at not in _named(header, headers.ASIDE)
        return is_named, is_chinese, is_varied, at > code_at, -abs(at - code_at)

    worded = [at for at, cells in enumerate(columns) if at != code_at and _mostly(_WORDS.search, cells)]
    return max(worded, key=merit, default=None)


def _mostly(holds: Callable[[str], object], cells: Iterable[str]) -> bool:
    verdicts = [bool(holds(cell)) for cell in cells]
    return 2 * sum(verdicts) >= max(len(verdicts), 1)


def _check_zeros(row: Sequence[object], at: int, number: int, path: Path) -> None:
    cell = row[at] if at < len(row) else None
    if (isinstance(cell, float) and not cell.is_integer()) or _LOST_ZERO.fullmatch(_code(row, at)):
        raise SourceError(
            f"row {number} has the number {cell} for a code, so a spreadsheet has dropped zeros (01.10 becomes 1.1): "
            "import the original again with the code column as Text",
            path,
        )


def _code(row: Sequence[object], at: int) -> str:
    return _plain(_text(row, at))


def _plain(code: str) -> str:
    """Without the marks that keep a cell text in Excel: '01.10 and ="01.10"."""
    return "".join(unicodedata.normalize("NFKC", code).split()).strip("='\"")


def _text(row: Sequence[object], at: int) -> str:
    cell = row[at] if at < len(row) else None
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    text = "" if cell is None else " ".join(str(cell).split())
    return text[1:-1] if text.count('"') == 2 and text[0] == text[-1] == '"' else text
