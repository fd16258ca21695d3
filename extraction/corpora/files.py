"""Text in, records out, and where in which file each record lies."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from extraction.errors import ExtractionError
from extraction.records import Record
from extraction.text.encodings import encoding_of


class Entry(NamedTuple):
    """A record that is parsed when asked for, so that one bad line does not hide the next."""

    place: str
    parse: Callable[[], Record]


def read_text(path: Path) -> str:
    """With its line ends as they are."""
    data = path.read_bytes()
    if not (encoding := encoding_of(data)):
        raise ExtractionError(f"{path} is not text in UTF-8, GB18030 or UTF-16.")
    return data.decode(encoding).removeprefix("\ufeff")


def split_lines(text: str) -> list[str]:
    """Unlike str.splitlines, only at line ends: notes hold form feeds and the like."""
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def write_records(path: Path, records: Iterable[object]) -> None:
    with path.open("w", encoding="utf-8", errors="backslashreplace") as file:
        file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
