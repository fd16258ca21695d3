"""The tables that a model would give, from inline markup."""

import hashlib
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pyarrow as pa

from extraction.markup import parse_markup
from extraction.text.cleaning import clean
from extraction.text.relatives import find_relatives
from extraction.text.sections import SECTIONS, find_sections
from tests.stores import dump, run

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


def script_model(workspace, schema, *markups):
    """Gives the workspace a model that finds just what is marked, so that no test rests on a model's weights."""
    known = {text: rows for text, *rows in (findings(markup, schema) for markup in markups)}

    def extract(_, texts):
        entities, relations = [], []
        for number, text in enumerate(texts):
            own, links = known.get(text, ([], []))
            relations += [link | {end: link[end] + len(entities) for end in ("head", "tail")} for link in links]
            entities += [entity | {"note": number} for entity in own]
        return as_tables(entities, relations)

    version = f"{schema.name}-{hashlib.sha256(repr((schema, markups)).encode()).hexdigest()[:8]}"
    workspace.model = SimpleNamespace(version=version, config=SimpleNamespace(schema=schema))
    workspace.extractor = SimpleNamespace(extract=extract)


def run_marked(workspace, schema, *notes):
    """Loads notes whose text is inline markup."""
    script_model(workspace, schema, *(note["text"] for note in notes))
    plain = (note | {"text": parse_markup(note["text"], schema)["text"]} for note in notes)
    with tempfile.TemporaryDirectory() as folder:
        return run(workspace, dump(Path(folder, "notes.jsonl"), *plain))
