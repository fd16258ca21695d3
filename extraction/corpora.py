"""Reads labelled records, and refuses labels that could not be right."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from extraction.errors import ExtractionError
from extraction.records import Record
from extraction.schema import ASSERTIONS, Schema


def read_corpus(paths: Iterable[Path], schema: Schema) -> list[Record]:
    records = [
        _parse(line, schema, f"{path}, line {number}")
        for path in paths
        for number, line in enumerate(_lines(path), start=1)
        if line.strip()
    ]
    if not records:
        raise ExtractionError("The labelled files hold no records.")
    return records


def _parse(line: str, schema: Schema, place: str) -> Record:
    try:
        fields = json.loads(line)
        record = Record(text=fields["text"], entities=fields["entities"], relations=fields.get("relations") or [])
        _check(record, schema)
    except KeyError as error:
        raise ExtractionError(f"{place}: the field {error} is missing.") from error
    except (ValueError, TypeError) as error:
        raise ExtractionError(f"{place}: {error}.") from error
    return record


def _check(record: Record, schema: Schema) -> None:
    text, entities = record["text"], record["entities"]
    for entity in entities:
        start, end = entity["start"], entity["end"]
        if not 0 <= start < end <= len(text):
            raise ValueError(f"the span {start}:{end} does not lie in the text")
        if entity.get("text", text[start:end]) != text[start:end]:
            raise ValueError(f"the span {start}:{end} is not its entity's text; `end` is exclusive")
        if entity["type"] not in schema.entities:
            raise ValueError(f"the schema {schema.name} has no entity type {entity['type']!r}")
        if entity.get("assertion") not in (*ASSERTIONS, None):
            raise ValueError(f"an assertion is one of {', '.join(ASSERTIONS)}, not {entity['assertion']!r}")
    for relation in record["relations"]:
        if not {relation["head"], relation["tail"]} <= set(range(len(entities))):
            raise ValueError("a relation's head and tail must be positions in `entities`")
        head, tail = entities[relation["head"]]["type"], entities[relation["tail"]]["type"]
        allowed = schema.relations.get(relation["type"])
        if not allowed or head not in allowed.heads or tail not in allowed.tails:
            raise ValueError(f"the schema {schema.name} has no relation {head} {relation['type']} {tail}")


def read_terms(files: Mapping[str, str], schema: Schema) -> dict[str, list[str]]:
    """For each entity type, the names in its file."""
    if unknown := files.keys() - schema.entities.keys():
        raise ExtractionError(f"The schema {schema.name} has no entity type {min(unknown)!r}.")
    return {kind: [line.strip() for line in _lines(Path(file)) if line.strip()] for kind, file in files.items()}


def _lines(path: Path) -> list[str]:
    try:
        return path.read_text(encoding="utf-8-sig").split("\n")
    except (OSError, UnicodeError) as error:
        raise ExtractionError(f"Cannot read {path} as UTF-8 text: {error}") from error
