"""The one record format of predictions, corrections and training data."""

from collections.abc import Sequence
from typing import NotRequired, TypedDict

import pyarrow as pa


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
    patient_id: NotRequired[str]
    text: str
    entities: list[Entity]
    relations: list[Relation]


def to_records(texts: Sequence[str], entities: pa.Table, relations: pa.Table) -> list[Record]:
    """One record a text, from the tables of `Findings`."""
    records = [Record(text=text, entities=[], relations=[]) for text in texts]
    places = []
    for note, start, end, kind, assertion, score in zip(
        *entities.select(["note", "start", "end", "type", "assertion", "score"]).to_pydict().values(), strict=True
    ):
        entity = Entity(start=start, end=end, type=kind, text=texts[note][start:end])
        if assertion:
            entity["assertion"] = assertion
        entity["score"] = score
        places.append((note, len(records[note]["entities"])))
        records[note]["entities"].append(entity)
    for head, tail, kind, score in zip(
        *relations.select(["head", "tail", "type", "score"]).to_pydict().values(), strict=True
    ):
        note, place = places[head]
        records[note]["relations"].append(Relation(head=place, tail=places[tail][1], type=kind, score=score))
    return records
