"""The stages that work on one shard. Shards do not depend on each other, and any stage can be repeated."""

from collections import Counter

import pyarrow as pa

from etl import facts, masking, storing, validation
from etl.staging import Staged
from etl.workspace import Workspace
from extraction.text.sentences import split_notes
from warehouse import loading, reprocessing

_SHOWN_TO_RESEARCHERS = ("text", "note_type", "department")


def prepare(workspace: Workspace, shard: Staged) -> None:
    """Masks, cleans and splits the notes that the warehouse lacks."""
    raw = shard.read("raw")
    wanted, counts = loading.triage(workspace.warehouse, raw.drop_columns("identifiers"))
    _mask_and_split(workspace, shard, raw.take(pa.array(wanted, pa.int64())), counts)


def prepare_stored(workspace: Workspace, shard: Staged) -> None:
    """The same, for notes that are in the warehouse already."""
    notes = reprocessing.read_notes(workspace.warehouse, shard.read_json("note_ids"))
    _mask_and_split(workspace, shard, notes.append_column("identifiers", pa.nulls(len(notes))), Counter())


def _mask_and_split(workspace: Workspace, shard: Staged, notes: pa.Table, counts: Counter[str]) -> None:
    identifiers = notes["identifiers"].to_pylist()
    for name in _SHOWN_TO_RESEARCHERS if workspace.settings.mask else ():
        cells = zip(notes[name].to_pylist(), identifiers, strict=True)
        masked = pa.array([text and masking.mask(text, own or ()) for text, own in cells], pa.string())
        notes = notes.set_column(notes.column_names.index(name), name, masked)
    shard.write("notes", notes.drop_columns("identifiers"))
    shard.write("sentences", split_notes(notes["text"].to_pylist()))
    shard.write_json("prepared", {"counts": counts, "masking": workspace.masking_version})


def extract(workspace: Workspace, shard: Staged) -> None:
    entities, relations = workspace.extractor.extract(shard.read("sentences"), shard.read("notes")["text"].to_pylist())
    shard.write("found_entities", entities)
    shard.write("found_relations", relations)
    shard.write_json("model", workspace.model_version)


def validate(workspace: Workspace, shard: Staged) -> None:
    notes, schema = shard.read("notes"), workspace.model.config.schema
    found = shard.read("found_entities"), shard.read("found_relations")
    valid = validation.validate(notes["text"].to_pylist(), *found, schema)
    entities, relations = facts.interpret(notes, valid.entities, valid.relations, schema)
    shard.write("entities", entities)
    shard.write("relations", relations)
    shard.write("rejects", valid.rejects)


def load_warehouse(workspace: Workspace, shard: Staged) -> None:
    _store(workspace, shard, loading.load)


def reload_warehouse(workspace: Workspace, shard: Staged) -> None:
    _store(workspace, shard, reprocessing.replace_findings)


def _store(workspace: Workspace, shard: Staged, store: storing.Store) -> None:
    if not shard.has_json("loaded"):
        prepared = shard.read_json("prepared")
        notes, entities, relations, rejects = map(shard.read, ("notes", "entities", "relations", "rejects"))
        model = storing.describe_model(shard.read_json("model"), workspace.model.config.schema)
        done = loading.Shard(notes, entities, relations, rejects, model, prepared["masking"], workspace.settings.now())
        counts = Counter(prepared["counts"])
        counts.update(storing.store_shard(workspace.warehouse, done, store))
        shard.write_json("loaded", counts)
    shard.drop_tables()
