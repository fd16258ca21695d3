"""Reads what the warehouse holds on some visits."""

from collections.abc import Collection
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import sqlalchemy as sa

from warehouse.graph.frames import look_up, read_table
from warehouse.sessions import Session
from warehouse.tables import concept_names, entities, notes, relations

_OF_MENTIONS = ("id", "note_id", "name_id", "edge", "section", "date", "date_precision", "date_end", "historical")
_OF_TAILS = ("id", "name_id", "number", "unit", "comparator")


class Findings(NamedTuple):
    mentions: pa.Table  # those that make an edge, in the order of their ids, each with its note and its name
    attributes: pa.Table  # `head_id` and `attribute`, with the tail and its name


def read_findings(session: Session, visit_ids: Collection[int]) -> Findings:
    """No joins: a table that has just been filled has no statistics, and the planner would scan it whole."""

    def read(by: sa.Column, ids: Collection[int], columns: tuple[str, ...], *conditions: sa.ColumnElement) -> pa.Table:
        return read_table(session, sa.select(*by.table.c[columns]).where(session.among(by, ids), *conditions))

    own = read(notes.c.visit_id, visit_ids, ("id", "visit_id", "noted_at"))
    note_ids = own["id"].to_pylist()
    mentions = read(entities.c.note_id, note_ids, _OF_MENTIONS, entities.c.edge.is_not(None)).sort_by("id")
    wanted = relations.c.confident, relations.c.attribute.is_not(None)
    links = read(relations.c.note_id, note_ids, ("head_id", "attribute", "tail_id"), *wanted)
    tails = read(entities.c.id, _distinct(links["tail_id"]), _OF_TAILS)
    names = _read_names(session, _distinct(mentions["name_id"], tails["name_id"]))
    return Findings(
        look_up(look_up(mentions, "note_id", own), "name_id", names),
        look_up(links, "tail_id", look_up(tails, "name_id", names)),
    )


def _read_names(session: Session, name_ids: Collection[int]) -> pa.Table:
    """A name's `code` is that at the mention's own sites, and may not be its concept's."""
    names = concept_names.c
    spellings = sa.select(names.id, names.concept_id, names.type, names.name.label("spelling"), names.code)
    spelt = read_table(session, spellings.where(session.among(names.id, name_ids)))
    concepts = sa.select(names.id, names.name.label("concept"), names.code.label("concept_code"))
    meant = read_table(session, concepts.where(session.among(names.id, _distinct(spelt["concept_id"]))))
    return look_up(spelt, "concept_id", meant)


def _distinct(*columns: pa.ChunkedArray) -> list[int]:
    return pc.unique(pa.chunked_array([ids for own in columns for ids in own.chunks], pa.int64())).to_pylist()
