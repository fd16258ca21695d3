"""Corpora in JSON: our own records, Yidu-S4K, CMeEE and CMeIE. Their fields tell them apart."""

import json
import re
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import product
from typing import Any

from extraction.corpora.files import Entry, split_lines
from extraction.errors import ExtractionError
from extraction.records import Entity, Record, Relation


def read_json(text: str, source: str) -> Iterator[Entry]:
    """One record a line, or one array of them."""
    if text.lstrip().startswith("["):
        try:
            items = json.loads(text)
        except ValueError as error:
            raise ExtractionError(f"{source} is not whole JSON: {error}.") from error
        for number, fields in enumerate(items, start=1):
            yield Entry(f"{source}, record {number}", partial(_to_record, fields))
        return
    for number, line in enumerate(split_lines(text), start=1):
        if line.strip():
            yield Entry(f"{source}, line {number}", partial(_parse_line, line))


def _parse_line(line: str) -> Record:
    return _to_record(json.loads(line.lstrip("\ufeff")))  # files joined with cat keep their marks


def _to_record(fields: Mapping[str, Any]) -> Record:
    if "originalText" in fields:
        entities = [Entity(start=e["start_pos"], end=e["end_pos"], type=e["label_type"]) for e in fields["entities"]]
        return Record(text=fields["originalText"], entities=entities, relations=[])
    if "spo_list" in fields:
        return _from_cmeie(fields["text"], fields["spo_list"])
    entities = [_from_cmeee(entity) if "start_idx" in entity else entity for entity in fields["entities"]]
    record = Record(text=fields["text"], entities=entities, relations=fields.get("relations") or [])
    if (note := fields.get("id", fields.get("note_id"))) is not None:
        record["id"] = str(note)
    if (patient := fields.get("patient_id")) not in (None, ""):
        record["patient_id"] = str(patient)
    return record


def _from_cmeee(entity: Mapping[str, Any]) -> Entity:
    """Its first release includes the end and its second does not: the entity's own text settles it."""
    start, end, text = int(entity["start_idx"]), int(entity["end_idx"]), entity["entity"]
    return Entity(start=start, end=end + (end - start != len(text)), type=entity["type"], text=text)


def _from_cmeie(text: str, triples: list[Mapping[str, Any]]) -> Record:
    """It has no offsets. Every mention of a name is labelled, and a triple joins the nearest two."""
    rows: dict[tuple[int, int, str], int] = {}

    def mentions(name: str, kind: str) -> list[tuple[int, int]]:
        spans = [match.span() for match in re.finditer(re.escape(name), text, re.IGNORECASE)]
        if not spans:
            raise ValueError(f"the text does not hold {name!r}")
        return [(start, rows.setdefault((start, end, kind), len(rows))) for start, end in spans]

    relations = []
    for triple in triples:
        heads = mentions(triple["subject"], triple["subject_type"])
        tails = mentions(triple["object"]["@value"], triple["object_type"]["@value"])
        pairs = [(abs(a - b), head, tail) for (a, head), (b, tail) in product(heads, tails) if head != tail]
        if pairs:  # none where a name that stands once is called its own synonym
            relations.append(Relation(head=min(pairs)[1], tail=min(pairs)[2], type=triple["predicate"]))
    return Record(text=text, entities=[Entity(start=s, end=e, type=kind) for s, e, kind in rows], relations=relations)
