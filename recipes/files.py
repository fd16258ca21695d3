"""The files that the training recipes read and write."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from extraction.corpora.files import read_text, split_lines
from extraction.markup import parse_markup
from extraction.records import Record
from extraction.schema import Schema


def fill_labels(path: Path, notes: Mapping[str, str], schema: Schema) -> Iterator[tuple[str, Record]]:
    """The real notes may not be passed on, so our labels of them give each run of characters as its length.

    `u7 2{S|4}1` labels the third to the sixth of the seven characters of u7.
    """
    for note, markup in map(str.split, read_lines(path)):
        record = parse_markup(re.sub(r"(?<![^|}])\d+", lambda run: "_" * int(run[0]), markup), schema)
        if len(record["text"]) != len(notes[note]):
            raise ValueError(f"{note} is not the text that was labelled")
        yield note, {**record, "text": notes[note]}


def read_lines(path: Path) -> list[str]:
    return [line.strip() for line in split_lines(read_text(path)) if line.strip()]


def read_json_lines(path: Path) -> list[Any]:
    return [*map(json.loads, read_lines(path))]
