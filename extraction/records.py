"""The one record format of predictions, corrections and training data."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NotRequired, TypedDict

from extraction.errors import ExtractionError


class Entity(TypedDict):
    start: int
    end: int
    type: str
    text: NotRequired[str]
    assertion: NotRequired[str]
    score: NotRequired[float]


class Relation(TypedDict):
    head: int
    tail: int
    type: str
    score: NotRequired[float]


class Record(TypedDict):
    id: NotRequired[str]
    text: str
    entities: list[Entity]
    relations: list[Relation]
