"""Finds a schema for labels that came without one."""

from collections import ChainMap, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from extraction.corpora.overlaps import nests, overlapping
from extraction.corpora.reading import find_misfit
from extraction.errors import ExtractionError
from extraction.records import Record
from extraction.schema import BUILT_IN, EntityType, RelationType, Schema
from extraction.text.sections import FAMILY


def choose_schema(records: Sequence[Record], preferred: Iterable[Schema] = ()) -> Schema:
    """The first known schema with the labels' types, or else one made from them. Either allows their nestings."""
    known = [*preferred, *(Schema.load(path.stem) for path in sorted(BUILT_IN.glob("*.toml")))]
    fitting = (schema for schema in known if not any(find_misfit(record, schema) for record in records))
    return _allow_nestings(next(fitting, None) or _infer(records, known), records)


def _allow_nestings(schema: Schema, records: Sequence[Record]) -> Schema:
    pairs = (pair for record in records for pair in overlapping(record["entities"]) if nests(*pair))
    seen = sorted({(outer["type"], inner["type"]) for outer, inner in pairs})
    entities = dict(schema.entities)
    for outer, inner in seen:
        if inner not in entities[outer].contains:
            entities[outer] = replace(entities[outer], contains=[*entities[outer].contains, inner])
    return replace(schema, entities=entities)


def _infer(records: Sequence[Record], known: Sequence[Schema]) -> Schema:
    """A type or relation that a known schema has keeps its meaning in the graph."""
    heads, tails = defaultdict(set), defaultdict(set)
    for record in records:
        for relation in record["relations"]:
            heads[relation["type"]].add(record["entities"][relation["head"]]["type"])
            tails[relation["type"]].add(record["entities"][relation["tail"]]["type"])

    known_entities = ChainMap(*(dict(schema.entities) for schema in known))
    known_relations = ChainMap(*(dict(schema.relations) for schema in known))
    entities = {
        name: replace(known_entities.get(name, EntityType(edge=f"HAS_{name.upper()}", asserted=True)), contains=[])
        for name in sorted({entity["type"] for record in records for entity in record["entities"]})
    }
    relations = {
        name: replace(
            known_relations.get(name, RelationType([], [])), heads=sorted(heads[name]), tails=sorted(tails[name])
        )
        for name in sorted(heads)
    }
    sections = {FAMILY: {name: "family" for name, entity in entities.items() if entity.asserted}}
    for schema in known:
        for section, overrides in schema.sections.items():
            sections[section] = {k: v for k, v in overrides.items() if k in entities} | sections.get(section, {})
    try:
        return Schema("local", entities, relations, sections)
    except ValueError as error:
        raise ExtractionError(f"Cannot make a schema from the labels: {error}.") from error
