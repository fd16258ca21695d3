"""Decides what each finding says about the patient, so that the obvious graph query is the true one."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from etl.concepts import concept_names, sites_of
from etl.details import dates_of, quantities_of
from etl.forms import is_form
from extraction.ragged import Mask
from extraction.schema import Schema
from warehouse.graph.schema import DENIES, FAMILY_HISTORY_OF, PLANS, SUSPECTS, VISIT, GraphSchema

EDGE_OF_ASSERTION = {"absent": DENIES, "possible": SUSPECTS, "hypothetical": PLANS, "family": FAMILY_HISTORY_OF}

# Raise this with any change to what the same model makes of the same note, here, in etl/quantities.py or in
# extraction/text, so that `emrkb reprocess` redoes the stored ones.
RULES_VERSION = 1


def interpret(notes: pa.Table, entities: pa.Table, relations: pa.Table, schema: Schema) -> tuple[pa.Table, pa.Table]:
    """The findings as the warehouse takes them, with their edges, names, dates and numbers."""
    forms = np.array([*map(is_form, notes["note_type"].to_pylist(), notes["text"].to_pylist())], dtype=bool)
    assertions, of_relative = entities["assertion"], entities["of_relative"].to_numpy()
    in_record = ~forms[entities["note"].to_numpy()] & ~_ruled_out_by_section(entities, schema)
    holds = in_record & (_is(assertions, "present") | (assertions.is_null().to_numpy() & ~of_relative))

    heads, tails = relations["head"].to_numpy(), relations["tail"].to_numpy()
    thresholds = _look_up(relations["type"], {name: r.threshold for name, r in schema.relations.items()}, pa.float64())
    confident = relations["score"].to_numpy() >= thresholds.to_numpy()

    own_edge = _look_up(entities["type"], {name: e.edge for name, e in schema.entities.items()}, pa.string())
    edges = pc.if_else(holds, own_edge, _look_up(assertions, EDGE_OF_ASSERTION, pa.string()))
    narrow_denial = _is(assertions, "absent") & _tied_to_a_place(entities, relations, schema)
    about_patient = holds | _is(assertions, "family") | ~of_relative
    makes_edge = in_record & own_edge.is_valid().to_numpy() & about_patient & ~narrow_denial

    attributes = _look_up(relations["type"], {name: r.attribute for name, r in schema.relations.items()}, pa.string())
    relations = _with(
        relations, confident=confident, counted=confident & holds[heads] & holds[tails], attribute=attributes
    )
    names = concept_names(entities, schema)
    entities = _with(
        entities.drop_columns("of_relative"),
        name=names,
        sites=sites_of(entities["type"], names, relations),
        edge=pc.if_else(makes_edge, edges, None),
        **dates_of(notes, entities),
        **quantities_of(entities, schema),
    )
    return entities, relations


def _with(findings: pa.Table, **columns: object) -> pa.Table:
    """A model's findings are unreviewed; a reviewed note's say which are."""
    own = dict(zip(findings.column_names, findings.columns, strict=True))
    return pa.table({"reviewed": np.zeros(len(findings), dtype=bool)} | own | columns)


def _ruled_out_by_section(entities: pa.Table, schema: Schema) -> Mask:
    """A drug under 过敏史 is not taken, but nor is it denied; a textbook sign under 鉴别诊断 is not planned."""
    ruled_out = np.zeros(len(entities), dtype=bool)
    for section, overrides in schema.sections.items():
        types = [name for name, assertion in overrides.items() if assertion in ("absent", "hypothetical")]
        ruled_out |= _is(entities["section"], section) & _is(entities["type"], *types)
    return ruled_out & ~_is(entities["assertion"], "present")  # only a reviewer says that there


def _tied_to_a_place(entities: pa.Table, relations: pa.Table, schema: Schema) -> Mask:
    """切缘未见癌 and 胸部CT未见转移 deny nothing of the patient as a whole. A site inside the name is no such tie."""
    starts, ends = entities["start"].to_numpy(), entities["end"].to_numpy()
    tied = np.zeros(len(entities), dtype=bool)
    for name, relation in schema.relations.items():
        if relation.narrows:
            own = relations.filter(_is(relations["type"], name))
            heads, tails = own["head"].to_numpy(), own["tail"].to_numpy()
            apart = (starts[tails] >= ends[heads]) | (ends[tails] <= starts[heads])
            tied[(heads if relation.narrows == "head" else tails)[apart]] = True
    return tied


def graph_schema(schema: Schema) -> GraphSchema:
    visit_edges = [
        (VISIT, edge, name)
        for name, entity in schema.entities.items()
        if entity.edge
        for edge in (entity.edge, *(EDGE_OF_ASSERTION.values() if entity.asserted else ()))
    ]
    relations = schema.relations.items()
    triples = [(head, name, tail) for name, r in relations for head in r.heads for tail in r.tails]
    attributes = sorted({r.attribute for _, r in relations if r.attribute})
    return GraphSchema([*schema.entities], visit_edges + triples, attributes)


def _is(column: pa.ChunkedArray, *values: str) -> Mask:
    return pc.is_in(column, pa.array(values, pa.string())).to_numpy()


def _look_up(keys: pa.ChunkedArray, table: Mapping[str, object], kind: pa.DataType) -> pa.ChunkedArray:
    return pa.array(table.values(), kind).take(pc.index_in(keys, pa.array(table, pa.string())))
