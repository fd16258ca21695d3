"""Loads a shard in two short transactions: one to learn which notes need extracting, one to store them."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import sqlalchemy as sa

from warehouse import tables
from warehouse.changes import account_for, remove_notes
from warehouse.crosswalk import Identity, surrogates
from warehouse.database import Warehouse
from warehouse.graph.schema import GraphSchema
from warehouse.ledger import add_rejects
from warehouse.sessions import Session
from warehouse.versions import Contest, Row, hold_contests, identify_document, origin, record_versions


@dataclass(frozen=True)
class Shard:
    """`note` is a row number in `notes`; `head` and `tail` are row numbers in `entities`."""

    notes: pa.Table  # INCOMING_NOTES, masked
    entities: pa.Table  # note, start, end, text, name, type, assertion, section, score, edge
    relations: pa.Table  # head, tail, type, score, confident, counted
    rejects: pa.Table  # note, place, reason
    model: str
    schema_name: str
    masking: int
    graph_schema: GraphSchema


def triage(warehouse: Warehouse, incoming: pa.Table) -> tuple[list[int], Counter[str]]:
    """Settles the rows that bring no new text. Returns the numbers of the others, and the counts."""
    with warehouse.writing() as session:
        contests, barred = hold_contests(session, incoming)
        counts = _settle(session, [contest for contest in contests if not contest.new])
    waiting = [contest for contest in contests if contest.new]
    counts["notes_skipped"] += barred + sum(len(contest.losers) for contest in waiting)
    return sorted(row["row"] for contest in waiting for row in contest.winners), counts


def load(warehouse: Warehouse, shard: Shard) -> Counter[str]:
    with warehouse.writing() as session:
        contests, barred = hold_contests(session, shard.notes)  # again: another load may have come between
        counts = _settle(session, contests)
        counts["notes_skipped"] += barred
        if new := sorted(((row, contest) for contest in contests for row in contest.new), key=lambda n: n[0]["row"]):
            counts.update(_store(session, shard, new))
    return counts


def _settle(session: Session, contests: list[Contest]) -> Counter[str]:
    remove_notes(session, [note for contest in contests for note in contest.outdated])
    record_versions(session, contests)
    return Counter(
        notes_unchanged=sum(len(contest.winners) - len(contest.new) for contest in contests),
        notes_skipped=sum(len(contest.losers) for contest in contests),
    )


def _store(session: Session, shard: Shard, new: list[tuple[Row, Contest]]) -> dict[str, int]:
    ids = session.take_ids("note", len(new))
    _copy_notes(session, shard, [row for row, _ in new], ids)
    origins = [origin(note_id, contest, row) for note_id, (row, contest) in zip(ids, new, strict=True)]
    session.copy(tables.note_origins, pa.Table.from_pylist(origins))
    return store_findings(session, shard, {row["row"]: note_id for note_id, (row, _) in zip(ids, new, strict=True)})


def store_findings(session: Session, shard: Shard, note_ids: dict[int, int]) -> dict[str, int]:
    """Of the notes in `note_ids`, which gives the id for a row number."""
    model = {"version": shard.model, "schema_name": shard.schema_name, "graph_schema": asdict(shard.graph_schema)}
    session.execute(session.insert(tables.models).values(model).on_conflict_do_nothing())
    id_of_row = np.zeros(len(shard.notes), dtype=np.int64)
    id_of_row[list(note_ids)] = list(note_ids.values())
    entities, relations = _copy_findings(session, shard, id_of_row[shard.entities["note"].to_numpy()])
    account_for(session, list(note_ids.values()), 1)

    sources, positions = shard.notes["source_id"].to_pylist(), shard.notes["position"].to_pylist()
    rejects = [
        (sources[row], f"{positions[row]}, {place}", reason)
        for row, place, reason in zip(*shard.rejects.to_pydict().values(), strict=True)
        if row in note_ids
    ]
    add_rejects(session, rejects)
    return {
        "notes_loaded": len(note_ids),
        "characters": int(pc.utf8_length(shard.notes["text"]).to_numpy()[id_of_row > 0].sum()),
        "entities": entities,
        "relations": relations,
        "findings_rejected": len(rejects),
    }


def _copy_notes(session: Session, shard: Shard, rows: list[Row], ids: range) -> None:
    patients = list(dict.fromkeys(Identity(r["system"], r["patient"], r["patient"]) for r in rows if r["patient"]))
    patient_ids = {who[:2]: n for who, n in zip(patients, surrogates(session, "patient", patients), strict=True)}
    added = {
        "id": list(ids),
        "patient_id": pa.array([patient_ids.get((row["system"], row["patient"])) for row in rows], pa.int64()),
        "visit_id": surrogates(session, "visit", [_identify_visit(row) for row in rows]),
        "model": [shard.model] * len(rows),
        "masking": [shard.masking] * len(rows),
    }
    notes = shard.notes.take([row["row"] for row in rows])
    session.copy(tables.notes, _for_table(tables.notes, notes, added))


def _identify_visit(row: Row) -> Identity:
    if row["visit"]:
        return Identity(row["system"], row["patient"], row["visit"])
    document = identify_document(row)  # a note without a visit is its own
    return Identity(row["system"], row["patient"], None, document.stand_in or document.hospital_id)


def _copy_findings(session: Session, shard: Shard, note_of_entity: np.ndarray) -> tuple[int, int]:
    """`note_of_entity` is 0 for the entities of notes that are not stored."""
    wanted = note_of_entity > 0
    entities = shard.entities.filter(wanted).rename_columns({"start": "start_char", "end": "end_char"})
    entity_ids = np.cumsum(wanted) + (session.take_ids("entity", len(entities)).start - 1)
    added = {"id": entity_ids[wanted], "note_id": note_of_entity[wanted], "concept_id": _concept_ids(session, entities)}
    session.copy(tables.entities, _for_table(tables.entities, entities, added))

    relations = shard.relations.filter(wanted[shard.relations["head"].to_numpy()])
    heads, tails = relations["head"].to_numpy(), relations["tail"].to_numpy()
    added = {"head_id": entity_ids[heads], "tail_id": entity_ids[tails], "note_id": note_of_entity[heads]}
    session.copy(tables.relations, _for_table(tables.relations, relations, added))
    return len(entities), len(relations)


def _concept_ids(session: Session, entities: pa.Table) -> np.ndarray:
    names = tables.concept_names
    known = sa.select(names.c.type, names.c.name, names.c.id)
    known = known.where(session.among(names.c.name, pc.unique(entities["name"]).to_pylist()))
    ids = {(kind, name): concept_id for kind, name, concept_id in session.execute(known)}
    concepts = list(zip(entities["type"].to_pylist(), entities["name"].to_pylist(), strict=True))
    if new := [concept for concept in dict.fromkeys(concepts) if concept not in ids]:
        ids.update(zip(new, session.take_ids("concept", len(new)), strict=True))
        session.copy(names, pa.Table.from_pylist([{"id": ids[c], "type": c[0], "name": c[1]} for c in new]))
    return np.array([ids[concept] for concept in concepts], dtype=np.int64)


def _for_table(table: sa.Table, rows: pa.Table, added: Mapping[str, object]) -> pa.Table:
    return pa.table({name: added[name] if name in added else rows[name] for name in table.c.keys()})  # noqa: SIM118
