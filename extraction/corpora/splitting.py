"""Splits a corpus so that no patient and no text is on two sides."""

import re
from collections import defaultdict
from collections.abc import Sequence
from random import Random

import numpy as np

from extraction.records import Record
from extraction.text.cleaning import clean

SECOND_LABELLING_SHARE = 0.1


def split_corpus(records: Sequence[Record], shares: Sequence[float], seed: int) -> list[list[Record]]:
    """One part for each share. Each group goes to the part that is furthest short of its own."""
    groups = _group(records)
    Random(seed).shuffle(groups)
    parts: list[list[Record]] = [[] for _ in shares]
    wanted = [part for part, share in enumerate(shares) if share]
    for group in groups:
        parts[min(wanted, key=lambda part: len(parts[part]) / shares[part])] += group
    return parts


def draw_for_second_labelling(records: Sequence[Record], seed: int) -> list[Record]:
    """Without their labels, which would sway whoever labels them again."""
    drawn = Random(seed).sample(range(len(records)), max(1, round(len(records) * SECOND_LABELLING_SHARE)))
    return [{**records[row], "entities": [], "relations": []} for row in sorted(drawn)]


def text_key(record: Record) -> str:
    """The same for texts that differ only in width, case or spacing."""
    return "".join(clean(record["text"]).text.split())


def _group(records: Sequence[Record]) -> list[list[Record]]:
    from scipy.cluster.hierarchy import DisjointSet

    linked = DisjointSet(range(len(records)))
    first_with: dict[tuple[str, str], int] = {}
    for row, record in enumerate(records):
        linked.merge(row, first_with.setdefault(("text", text_key(record)), row))
        if "patient_id" in record:
            linked.merge(row, first_with.setdefault(("patient", record["patient_id"]), row))
    groups = defaultdict(list)
    for row, record in enumerate(records):
        groups[linked[row]].append(record)
    return [*groups.values()]


def unwrap(record: Record) -> Record:
    """Joins the lines of a text that was wrapped at a page's width, so that its sentences are whole again."""
    text = record["text"]
    breaks = np.array([match.start() for match in re.finditer("[\r\n]", text)], dtype=np.int64)
    entities = [entity.copy() for entity in record["entities"]]
    for entity in entities:
        entity.pop("text", None)
        entity["start"] -= int(breaks.searchsorted(entity["start"]))
        entity["end"] -= int(breaks.searchsorted(entity["end"]))
    return {**record, "text": re.sub("[\r\n]", "", text), "entities": entities}
