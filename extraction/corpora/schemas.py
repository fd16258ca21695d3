"""Finds a schema for labels that came without one."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from extraction.corpora.overlaps import nests, overlapping
from extraction.corpora.reading import find_misfit
from extraction.errors import ExtractionError
from extraction.records import Record
from extraction.schema import BUILT_IN, EntityType, RelationType, Schema
from extraction.text.sections import FAMILY


def choose_schema(records: Sequence[Record], preferred: Iterable[Schema] = ()) -> Schema:
    """The first known schema that can express the labels, or else one made from them."""
    known = [*preferred, *(Schema.load(path.stem) for path in sorted(BUILT_IN.glob("*.toml")))]
    fitting = (schema for schema in known if not any(find_misfit(record, schema) for record in records))
    return next(fitting, None) or _infer(records, known)


def _infer(records: Sequence[Record], known: Sequence[Schema]) -> Schema:
    """Allows the nestings and relations that the labels show. A type keeps the edge that a known schema gives it."""
    inner, heads, tails = defaultdict(set), defaultdict(set), defaultdict(set)
    for record in records:
        for outer, nested in overlapping(record["entities"]):
            if nests(outer, nested):
                inner[outer["type"]].add(nested["type"])
        for relation in record["relations"]:
            heads[relation["type"]].add(record["entities"][relation["head"]]["type"])
            tails[relation["type"]].add(record["entities"][relation["tail"]]["type"])

    familiar = {name: entity for schema in reversed(known) for name, entity in schema.entities.items()}
    entities = {
        name: replace(
            familiar.get(name) or EntityType(edge=f"HAS_{name.upper()}", asserted=True),
            mark=None,
            contains=sorted(inner[name]),
        )
        for name in sorted({entity["type"] for record in records for entity in record["entities"]})
    }
    relations = {name: RelationType(sorted(heads[name]), sorted(tails[name])) for name in sorted(heads)}
    sections = {FAMILY: {name: "family" for name, entity in entities.items() if entity.asserted}}
    for schema in known:
        for section, overrides in schema.sections.items():
            sections[section] = {k: v for k, v in overrides.items() if k in entities} | sections.get(section, {})
    try:
        return Schema("local", entities, relations, sections)
    except ValueError as error:
        raise ExtractionError(f"Cannot make a schema from the labels: {error}.") from error
