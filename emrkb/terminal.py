"""Results go to stdout; progress and warnings to stderr. Text from notes and file names stays text."""

import csv
import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from enum import StrEnum
from itertools import islice
from typing import Any, TextIO

TABLE_ROWS = 1000
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_PLAIN_IN_CSV = {int, float, bool, type(None)}  # most cells, which the csv module writes as they should be


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSONL = "jsonl"


def say(message: str) -> None:
    print(_harmless(message), file=sys.stderr)


def warn(message: str, location: object = None) -> None:
    say(f"Warning: {f'{location}: ' if location else ''}{message}")


def complain(message: str, location: object = None) -> None:
    say(f"Error: {f'{location}: ' if location else ''}{message}")


def print_json(data: Any) -> None:
    # JSON is UTF-8, whatever the terminal speaks.
    sys.stdout.buffer.write(f"{_to_json(data)}\n".encode(errors="backslashreplace"))


def print_rows(columns: Sequence[str], rows: Iterable[Sequence[Any]], form: Format = Format.TABLE) -> None:
    if form is Format.JSONL:
        keys = [name if columns.index(name) == place else f"{name}_{place + 1}" for place, name in enumerate(columns)]
        for row in rows:
            print_json(dict(zip(keys, row, strict=True)))
    elif form is Format.CSV:
        write_csv(sys.stdout, columns, rows)
    else:
        _print_table(columns, list(islice(rows, TABLE_ROWS + 1)))


def write_csv(file: TextIO, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    writer = csv.writer(file)
    writer.writerow(map(_csv_cell, columns))
    writer.writerows([cell if type(cell) in _PLAIN_IN_CSV else _csv_cell(cell) for cell in row] for row in rows)


def _print_table(columns: Sequence[str], rows: list[Sequence[Any]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for place, name in enumerate(columns):
        numeric = any(isinstance(row[place], int | float | Decimal) for row in rows)
        table.add_column(Text(_harmless(name)), justify="right" if numeric else "left", overflow="fold")
    for row in rows[:TABLE_ROWS]:
        table.add_row(*(Text(_harmless(_to_text(value))) for value in row))
    Console(width=None if sys.stdout.isatty() else 200).print(table)
    if len(rows) > TABLE_ROWS:
        warn(f"these are the first {TABLE_ROWS:,} rows. --format csv or jsonl gives them all.")


@contextmanager
def progress() -> Iterator[Callable[[str, float], None]]:
    """Yields a function that takes the name of a step and the share of it that is done."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal, redirect_stdout=False) as bar:

        def report(step: str, done: float) -> None:
            if not bar.tasks or bar.tasks[0].description != step:
                for finished in bar.task_ids:
                    bar.remove_task(finished)
                bar.add_task(step, total=1)
            bar.update(bar.task_ids[0], completed=done)

        yield report


def _csv_cell(value: Any) -> str:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    if isinstance(value, str):
        return f"'{value}" if _FORMULA.match(value) else value
    return _to_text(value)


def _to_text(value: Any) -> str:
    if value is None:
        return ""
    return _to_json(value) if isinstance(value, list | dict) else str(value)


def _plain(value: Any) -> Any:
    if isinstance(value, Decimal):
        return int(value) if value == value.to_integral() else float(value)
    return str(value)


_to_json = json.JSONEncoder(ensure_ascii=False, default=_plain).encode


def _harmless(text: str) -> str:
    """Control characters would be commands to the terminal."""
    return _CONTROL.sub("\ufffd", text)
