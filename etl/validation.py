"""Checks every span and triple against the note and the schema, whichever model gave them."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from extraction.models.spans import Spans, find_clashes
from extraction.ragged import Ints, Mask, row_starts
from extraction.schema import ASSERTIONS, Schema

REJECTS = pa.schema({"note": pa.int64(), "place": pa.string(), "reason": pa.string()})


class Validated(NamedTuple):
    entities: pa.Table
    relations: pa.Table
    rejects: pa.Table


class _Verdicts:
    """The first reason found against each row."""

    def __init__(self, rows: int) -> None:
        self.passed = np.ones(rows, dtype=bool)
        self.reasons: dict[int, str] = {}

    def reject(self, failing: Mask, reason: str) -> None:
        self.reasons |= dict.fromkeys(np.flatnonzero(failing & self.passed).tolist(), reason)
        self.passed &= ~failing

    def reject_repeats(self, *keys: Ints, reason: str) -> None:
        order = np.lexsort((~self.passed, *keys))
        repeated = np.zeros(len(order), dtype=bool)
        repeated[order[1:]] = ~np.diff(np.stack(keys)[:, order]).any(axis=0)
        self.reject(repeated, reason)


def validate(texts: list[str], entities: pa.Table, relations: pa.Table, schema: Schema) -> Validated:
    spans = _check_entities(texts, entities, schema)
    triples = _check_relations(entities, relations, spans.passed, schema)

    def reject(row: int, reason: str, *others: int) -> dict[str, object]:
        places = (f"{entities['start'][i].as_py()}-{entities['end'][i].as_py()}" for i in (row, *others))
        return {"note": entities["note"][row].as_py(), "place": f"characters {' and '.join(places)}", "reason": reason}

    heads, tails = relations["head"].to_numpy(), relations["tail"].to_numpy()
    rejects = [reject(row, reason) for row, reason in spans.reasons.items()]
    rejects += [reject(heads[row], reason, tails[row]) for row, reason in triples.reasons.items()]
    new_row = np.cumsum(spans.passed) - 1
    renumbered = pa.table(
        {name: relations[name] for name in relations.column_names} | {"head": new_row[heads], "tail": new_row[tails]}
    )
    return Validated(
        entities.filter(spans.passed), renumbered.filter(triples.passed), pa.Table.from_pylist(rejects, REJECTS)
    )


def _check_entities(texts: list[str], entities: pa.Table, schema: Schema) -> _Verdicts:
    verdicts = _Verdicts(len(entities))
    notes, starts, ends, scores = (entities[name].to_numpy() for name in ("note", "start", "end", "score"))
    lengths = np.array([len(text) for text in texts], dtype=np.int64)
    verdicts.reject((starts < 0) | (ends <= starts) | (ends > lengths[notes]), "the span does not lie in the note")
    slices = [texts[n][s:e] for n, s, e in zip(notes.tolist(), starts.tolist(), ends.tolist(), strict=True)]
    differs = pc.not_equal(entities["text"], pa.array(slices, pa.string()))
    verdicts.reject(differs.to_numpy(), "the entity's text is not the note's at its span")
    types, assertions = (
        _numbered(entities["type"], [*schema.entities]),
        _numbered(entities["assertion"], [*ASSERTIONS]),
    )
    verdicts.reject(types < 0, "the schema has no such entity type")
    verdicts.reject(schema.asserted[types] != (assertions >= 0), "the assertion does not fit the entity type")
    verdicts.reject(~((scores >= 0) & (scores <= 1)), "the entity's score is not a probability")
    verdicts.reject_repeats(notes, starts, ends, types, reason="the entity is a duplicate")

    offsets = row_starts(lengths)[notes]
    spans = Spans(offsets + starts, offsets + ends, types, scores)
    order = spans.reading_order()
    order = order[verdicts.passed[order]]
    clashing = np.zeros(len(entities), dtype=bool)
    clashing[order] = find_clashes(spans.take(order), schema)
    verdicts.reject(clashing, "the span overlaps a better one in a way the schema does not allow")
    return verdicts


def _check_relations(entities: pa.Table, relations: pa.Table, valid_entity: Mask, schema: Schema) -> _Verdicts:
    verdicts = _Verdicts(len(relations))
    if not len(relations):
        return verdicts
    heads, tails, scores = (relations[name].to_numpy() for name in ("head", "tail", "score"))
    notes, types = entities["note"].to_numpy(), _numbered(entities["type"], [*schema.entities])
    kinds = _numbered(relations["type"], [*schema.relations])
    verdicts.reject(~(valid_entity[heads] & valid_entity[tails]), "an end of the triple was rejected")
    verdicts.reject((heads == tails) | (notes[heads] != notes[tails]), "the ends are not two entities of one note")
    allowed = (kinds >= 0) & schema.may_relate[types[heads], types[tails], kinds]
    verdicts.reject(~allowed, "the schema has no such relation between these types")
    verdicts.reject(~((scores >= 0) & (scores <= 1)), "the triple's score is not a probability")
    verdicts.reject_repeats(heads, tails, kinds, reason="the triple is a duplicate")
    return verdicts


def _numbered(names: pa.ChunkedArray, known: list[str]) -> Ints:
    """-1 where unknown."""
    return pc.index_in(names, pa.array(known, pa.string())).fill_null(-1).to_numpy()
