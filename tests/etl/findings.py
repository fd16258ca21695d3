"""The tables that a model would give, from inline markup."""

import pyarrow as pa

from extraction.markup import parse_markup
from extraction.text.cleaning import clean
from extraction.text.relatives import find_relatives
from extraction.text.sections import SECTIONS, find_sections

ENTITIES = pa.schema(
    dict.fromkeys(("note", "start", "end"), pa.int64())
    | dict.fromkeys(("text", "name", "type", "assertion", "section"), pa.string())
    | {"of_relative": pa.bool_(), "score": pa.float64()}
)
RELATIONS = pa.schema({"head": pa.int64(), "tail": pa.int64(), "type": pa.string(), "score": pa.float64()})


def findings(markup, schema):
    """The text, and rows of entities and of relations. Cleaning must not change the text's length."""
    record = parse_markup(markup, schema)
    text, cleaned = record["text"], clean(record["text"]).text
    sections = find_sections(cleaned)
    entities = [
        {
            **entity,
            "note": 0,
            "text": text[entity["start"] : entity["end"]],
            "name": cleaned[entity["start"] : entity["end"]],
            "section": SECTIONS[sections[entity["start"]]],
            "of_relative": bool(find_relatives(cleaned)[entity["start"]]),
            "score": 0.9,
        }
        for entity in record["entities"]
    ]
    return text, entities, [{**relation, "score": 0.9} for relation in record["relations"]]


def as_tables(entities, relations):
    return pa.Table.from_pylist(entities, ENTITIES), pa.Table.from_pylist(relations, RELATIONS)
