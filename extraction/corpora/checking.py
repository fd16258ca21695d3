"""Finds what is wrong with a corpus, and what in it no model can learn."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from extraction.corpora.overlaps import nests, overlapping
from extraction.corpora.reading import Fault, find_misfit, read_entries
from extraction.corpora.splitting import text_key
from extraction.records import Entity, Record
from extraction.schema import Schema
from extraction.text.cleaning import clean
from extraction.text.sentences import find_windows

BAD_LABEL, SHARED_TEXT, SHARED_PATIENT = "bad label", "shared text", "shared patient"
FAULTS = {BAD_LABEL, SHARED_TEXT, SHARED_PATIENT}  # the other kinds are only worth knowing


class Finding(NamedTuple):
    kind: str
    place: str
    detail: str


def check_corpus(splits: Sequence[Path], schema: Schema | None = None) -> Iterator[Finding]:
    """Each path is one split."""
    first_seen: dict[tuple[str, str], tuple[int, str]] = {}
    for split, path in enumerate(splits):
        for place, record in read_entries(path):
            if isinstance(record, Fault):
                yield Finding(BAD_LABEL, *record)
                continue
            if schema and (misfit := find_misfit(record, schema)):
                yield Finding(BAD_LABEL, place, misfit)
            for key in ((SHARED_TEXT, text_key(record)), (SHARED_PATIENT, record.get("patient_id", ""))):
                other_split, other_place = first_seen.setdefault(key, (split, place))
                if key[1] and other_split != split:
                    yield Finding(key[0], place, f"also in {other_place}")
            for kind, detail in (*_overlaps(record), *out_of_reach(record)):
                yield Finding(kind, place, detail)


def _overlaps(record: Record) -> Iterator[tuple[str, str]]:
    for first, second in overlapping(record["entities"]):
        if nests(first, second):
            kind = "nested spans"
        elif (first["start"], first["end"]) == (second["start"], second["end"]):
            kind = "span labelled twice"
        else:
            kind = "crossing spans"
        yield kind, f"{_describe(first)} and {_describe(second)}"


def out_of_reach(record: Record) -> Iterator[tuple[str, str]]:
    """A model reads one sentence at a time."""
    cleaned, entities = clean(record["text"]), record["entities"]
    windows = np.array([window[:2] for window in find_windows(cleaned.text)]).reshape(-1, 2)

    def in_reach(*ends: Entity) -> bool:
        start, end = cleaned.starts.searchsorted([min(e["start"] for e in ends), max(e["end"] for e in ends)])
        return bool(((windows[:, 0] <= start) & (end <= windows[:, 1])).any())

    yield from (("span across sentences", _describe(entity)) for entity in entities if not in_reach(entity))
    for relation in record["relations"]:
        head, tail = entities[relation["head"]], entities[relation["tail"]]
        if not in_reach(head, tail):
            yield "relation across sentences", f"{_describe(head)} {relation['type']} {_describe(tail)}"


def _describe(entity: Entity) -> str:
    return f"{entity['type']} {entity['start']}:{entity['end']}"
