"""Corpora in plain lines: CMeEE as CHIP 2020 gave it, and one character a line with its tag."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import groupby

from extraction.corpora.files import Entry, split_lines
from extraction.records import Entity, Record

_CMEEE_LINE = re.compile(r"(?P<text>(?:(?!\|{3}(?!\|)).)*)\|{3}(?P<labels>(?:\d+\s+\d+\s+[^|\s]+\s*(?:\|{3}|$))*)\s*")
# The character may itself be a space. Columns between it and the tag are ignored.
TAGGED_CHARACTER = re.compile(r"(?P<text>\S+|\s?)(?:[ \t]+\S+)*?[ \t]+(?:O|(?P<role>[BIMES])[-_](?P<type>\S+))\s*")


def read_cmeee(text: str, source: str) -> Iterator[Entry]:
    for number, line in enumerate(split_lines(text), start=1):
        if line.strip():
            yield Entry(f"{source}, line {number}", partial(_from_cmeee, line))


def _from_cmeee(line: str) -> Record:
    """text|||first last type|||…"""
    if not (parts := _CMEEE_LINE.fullmatch(line)):
        raise ValueError("the line does not end as text|||start end type|||")
    spans = [label.split() for label in parts["labels"].split("|||") if label]
    entities = [Entity(start=int(first), end=int(last) + 1, type=kind) for first, last, kind in spans]
    return Record(text=parts["text"], entities=entities, relations=[])


def read_bio(text: str, source: str) -> Iterator[Entry]:
    """A blank line ends a record. BIOES and BMES are read too."""
    for filled, group in groupby(enumerate(split_lines(text), start=1), key=lambda line: bool(line[1].strip())):
        numbers, lines = zip(*group, strict=True)
        if filled and not lines[0].startswith("-DOCSTART-"):
            yield Entry(f"{source}, line {numbers[0]}", partial(_from_bio, numbers, lines))


def _from_bio(numbers: tuple[int, ...], lines: tuple[str, ...]) -> Record:
    text, open_type = "", None
    entities: list[Entity] = []
    for number, line in zip(numbers, lines, strict=True):
        if not (tagged := TAGGED_CHARACTER.fullmatch(line)):
            raise ValueError(f"line {number} is not a character and its tag, such as B-Drug")
        start, text = len(text), text + (tagged["text"] or " ")
        if tagged["type"] and (tagged["role"] in "BS" or tagged["type"] != open_type):
            entities.append(Entity(start=start, end=len(text), type=tagged["type"]))
        elif tagged["type"]:
            entities[-1]["end"] = len(text)
        open_type = None if tagged["role"] in ("E", "S") else tagged["type"]
    return Record(text=text, entities=entities, relations=[])
