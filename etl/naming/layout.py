"""Finds a grid's columns by their headers, and failing those by what they hold."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from etl.naming import hierarchy
from etl.naming.cells import Grid, as_code, text_at
from etl.naming.wordlists import headers
from etl.sources.columns import name_key

CODE = re.compile(r"(?=.*\d|[A-Z]{1,2}$)[!-~†]+")

_HEAD_ROWS, _SAMPLE_ROWS = 20, 500
_WORDS = re.compile(r"[一-鿿]|[a-z]{3}")


class Layout:
    def __init__(self, grid: Grid, first: str, *seconds: str) -> None:
        """The header is the first row that names a column of the first kind, and one of the earliest second kind."""
        head = [[name_key(cell) for cell in row] for row in grid[:_HEAD_ROWS]]
        candidates = (
            (number, keys)
            for other in seconds
            for number, keys in enumerate(head, 1)
            if any(one != another for one in _named(keys, first) for another in _named(keys, other))
        )
        self._start, self._header = next(candidates, (0, []))
        self._body = grid[self._start :]
        sample = self._body[:: len(self._body) // _SAMPLE_ROWS + 1]
        width = max(map(len, [*sample, self._header]))
        self._cells = [{text_at(row, at) for row in sample} - {""} for at in range(width)]

    def rows(self) -> Iterator[tuple[int, Sequence[object]]]:
        """With their numbers, and without the header that a paged export repeats."""
        for number, row in enumerate(self._body, self._start + 1):
            if not self._header or list(map(name_key, row)) != self._header:
                yield number, row

    def column_named(self, pattern: str) -> int | None:
        return next(iter(_named(self._header, pattern)), None)

    def code_column(self) -> int | None:
        """Standard codes before a hospital's own, and leaves before their classes."""

        def merit(at: int) -> tuple[int, bool, int]:
            standard = sum(hierarchy.is_standard(cell) and not cell.isdigit() for cell in map(as_code, self._cells[at]))
            return standard, not self._is_numbers(at), -at

        coded = [at for at in self._own(headers.CODE) if _mostly(CODE.fullmatch, map(as_code, self._cells[at]))]
        return max(coded, key=merit, default=None)

    def term_column(self, code_at: int) -> int | None:
        def merit(at: int) -> tuple[bool, bool, bool, int]:
            is_chinese = not all(cell.isascii() for cell in self._cells[at])
            is_varied = 2 * len(self._cells[at]) >= max(len(self._cells[other]) for other in worded)
            return is_chinese, is_varied, at > code_at, -abs(at - code_at)

        worded = [at for at in self._own(headers.TERM) if at != code_at and _mostly(_WORDS.search, self._cells[at])]
        return max(worded, key=merit, default=None)

    def pair_columns(self) -> list[int]:
        """The name's and then the term's. Any other number of columns means that they could not be told."""
        filled = [at for at in range(len(self._cells)) if not self._is_numbers(at)]
        filled.sort(key=lambda at: not any(map(_WORDS.search, self._cells[at])))  # words before codes
        standard = [at for at in filled if at in _named(self._header, headers.STANDARD_TERM)]
        written = [at for at in filled if at in _named(self._header, headers.WRITTEN_NAME)]
        written.sort(key=standard.__contains__)
        others = [at for at in standard if at not in written[:1]]
        return [written[0], others[0]] if written and others else filled

    def _own(self, pattern: str) -> list[int]:
        """The columns so named, or else all, but none that describes something other than its row."""
        columns = [at for at in range(len(self._cells)) if at not in _named(self._header, headers.ASIDE)]
        return [at for at in columns if at in _named(self._header, pattern)] or columns

    def _is_numbers(self, at: int) -> bool:
        return all(cell.isdigit() for cell in self._cells[at])


def _named(header: Sequence[str], pattern: str) -> list[int]:
    return [at for at, key in enumerate(header) if re.search(pattern, key)]


def _mostly(holds: Callable[[str], object], cells: Iterable[str]) -> bool:
    verdicts = [bool(holds(cell)) for cell in cells]
    return 2 * sum(verdicts) >= max(len(verdicts), 1)
