"""The stages that work on one shard. Shards do not depend on each other, and any stage can be repeated."""

from collections import Counter

import pyarrow as pa

from etl import facts, masking, validation
from etl.staging import Staged
from etl.workspace import Workspace
from extraction.text.sentences import split_notes
from warehouse import loading

_SHOWN_TO_RESEARCHERS = ("text", "note_type", "department")


def prepare(workspace: Workspace, shard: Staged) -> None:
    """Masks, cleans and splits the notes that the warehouse lacks."""
    raw = shard.read("raw")
    wanted, counts = loading.triage(workspace.warehouse, raw.drop_columns("identifiers"))
    notes = raw.take(pa.array(wanted, pa.int64()))
    if workspace.settings.mask:
        notes = _masked(notes)
    shard.write("notes", notes.drop_columns("identifiers"))
    shard.write("sentences", split_notes(notes["text"].to_pylist()))
    shard.write_json("prepared", {"counts": counts, "masking": masking.RULES_VERSION if workspace.settings.mask else 0})


def _masked(notes: pa.Table) -> pa.Table:
    identifiers = notes["identifiers"].to_pylist()
    for name in _SHOWN_TO_RESEARCHERS:
        masked = [
            text and masking.mask(text, own) for text, own in zip(notes[name].to_pylist(), identifiers, strict=True)
        ]
        notes = notes.set_column(notes.column_names.index(name), name, pa.array(masked, pa.string()))
    return notes


def extract(workspace: Workspace, shard: Staged) -> None:
    entities, relations = workspace.extractor.extract(shard.read("sentences"), shard.read("notes")["text"].to_pylist())
    shard.write("found_entities", entities)
    shard.write("found_relations", relations)


def validate(workspace: Workspace, shard: Staged) -> None:
    notes, schema = shard.read("notes"), workspace.model.config.schema
    found = shard.read("found_entities"), shard.read("found_relations")
    valid = validation.validate(notes["text"].to_pylist(), *found, schema)
    entities, relations = facts.interpret(notes, valid.entities, valid.relations, schema)
    shard.write("entities", entities)
    shard.write("relations", relations)
    shard.write("rejects", valid.rejects)


def load_warehouse(workspace: Workspace, shard: Staged) -> None:
    if not shard.has_json("loaded"):
        prepared = shard.read_json("prepared")
        notes, entities, relations, rejects = map(shard.read, ("notes", "entities", "relations", "rejects"))
        model, graph_schema = workspace.model.version, facts.graph_schema(workspace.model.config.schema)
        counts = Counter(prepared["counts"])
        loaded = loading.Shard(notes, entities, relations, rejects, model, prepared["masking"], graph_schema)
        counts.update(loading.load(workspace.warehouse, loaded))
        shard.write_json("loaded", counts)
    shard.drop_tables()
