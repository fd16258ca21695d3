"""Loads a shard in two short transactions: one to learn which notes need extracting, one to store them."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from warehouse import tables
from warehouse.changes import account_for, remove_notes
from warehouse.crosswalk import Identity, surrogates
from warehouse.database import Warehouse
from warehouse.graph.schema import GraphSchema
from warehouse.ledger import add_rejects
from warehouse.names import Preferred, enter_names
from warehouse.sessions import Session
from warehouse.versions import Contest, Row, hold_contests, identify_document, origin, record_versions


@dataclass(frozen=True)
class Model:
    version: str
    schema_name: str
    schema: Mapping[str, Any]  # only kept here, so that a review needs no model folder
    graph_schema: GraphSchema


@dataclass(frozen=True)
class Shard:
    """`note` is a row number in `notes`; `head` and `tail` are row numbers in `entities`."""

    notes: pa.Table  # INCOMING_NOTES, masked
    entities: pa.Table  # note, start, end, name, sites, and the table's columns that are no ids
    relations: pa.Table  # head, tail, and the table's columns that are no ids
    rejects: pa.Table  # note, place, reason
    model: Model
    masking: int
    extracted_at: datetime


class Stored(NamedTuple):
    counts: Counter[str]
    note_ids: list[int]  # those with new findings


def triage(warehouse: Warehouse, incoming: pa.Table) -> tuple[list[int], Counter[str]]:
    """Settles the rows that bring no new text. Returns the numbers of the others, and the counts."""
    with warehouse.writing() as session:
        contests, barred = hold_contests(session, incoming)
        counts = _settle(session, [contest for contest in contests if not contest.new])
    waiting = [contest for contest in contests if contest.new]
    counts["notes_skipped"] += barred + sum(len(contest.losers) for contest in waiting)
    return sorted(row["row"] for contest in waiting for row in contest.winners), counts


def load(session: Session, shard: Shard, preferred: Preferred) -> Stored:
    contests, barred = hold_contests(session, shard.notes)  # again: another load may have come between
    counts = _settle(session, contests)
    counts["notes_skipped"] += barred
    new = sorted(((row, contest) for contest in contests for row in contest.new), key=lambda n: n[0]["row"])
    note_ids = _add_notes(session, shard, new) if new else {}
    counts.update(store_findings(session, shard, note_ids, preferred))
    return Stored(counts, list(note_ids.values()))


def _settle(session: Session, contests: list[Contest]) -> Counter[str]:
    remove_notes(session, [note for contest in contests for note in contest.outdated])
    record_versions(session, contests)
    return Counter(
        notes_unchanged=sum(len(contest.winners) - len(contest.new) for contest in contests),
        notes_skipped=sum(len(contest.losers) for contest in contests),
    )


def _add_notes(session: Session, shard: Shard, new: list[tuple[Row, Contest]]) -> dict[int, int]:
    ids = session.take_ids("note", len(new))
    _copy_notes(session, shard, [row for row, _ in new], ids)
    origins = [origin(note_id, contest, row) for note_id, (row, contest) in zip(ids, new, strict=True)]
    session.copy(tables.note_origins, pa.Table.from_pylist(origins))
    return {row["row"]: note_id for note_id, (row, _) in zip(ids, new, strict=True)}


def store_findings(session: Session, shard: Shard, note_ids: dict[int, int], preferred: Preferred) -> dict[str, int]:
    """Of the notes in `note_ids`, which gives the id for a row number."""
    if not note_ids:
        return {}
    session.execute(session.insert(tables.models).values(asdict(shard.model)).on_conflict_do_nothing())
    id_of_row = np.zeros(len(shard.notes), dtype=np.int64)
    id_of_row[list(note_ids)] = list(note_ids.values())
    entities, relations = _copy_findings(session, shard, id_of_row[shard.entities["note"].to_numpy()], preferred)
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
        "model": [shard.model.version] * len(rows),
        "masking": [shard.masking] * len(rows),
        "extracted_at": pa.array([shard.extracted_at] * len(rows), pa.timestamp("s")),
    }
    notes = shard.notes.take([row["row"] for row in rows])
    session.append(tables.notes, notes, added)


def _identify_visit(row: Row) -> Identity:
    if row["visit"]:
        return Identity(row["system"], row["patient"], row["visit"])
    document = identify_document(row)  # a note without a visit is its own
    return Identity(row["system"], row["patient"], None, document.stand_in or document.hospital_id)


def _copy_findings(session: Session, shard: Shard, note_of_entity: np.ndarray, preferred: Preferred) -> tuple[int, int]:
    """`note_of_entity` is 0 for the entities of notes that are not stored."""
    wanted = note_of_entity > 0
    new_row = np.cumsum(wanted) - 1
    entities = shard.entities.filter(wanted).append_column("note_id", [note_of_entity[wanted]])
    entities = entities.append_column("id", [new_row[wanted] + session.take_ids("entity", len(entities)).start])
    relations = shard.relations.filter(wanted[shard.relations["head"].to_numpy()])
    for end in ("head", "tail"):
        relations = relations.drop_columns(end).append_column(end, [new_row[relations[end].to_numpy()]])
    copy_findings(session, entities, relations, preferred)
    return len(entities), len(relations)


def copy_findings(session: Session, entities: pa.Table, relations: pa.Table, preferred: Preferred) -> None:
    """A shard's tables, in which the entities also have their `id` and `note_id`."""
    name_ids, concept_ids = enter_names(session, entities, preferred)
    spans = {"start_char": entities["start"], "end_char": entities["end"]}
    session.append(tables.entities, entities, {**spans, "name_id": name_ids, "concept_id": concept_ids})

    ids, heads, tails = entities["id"].to_numpy(), relations["head"].to_numpy(), relations["tail"].to_numpy()
    ends = {"head_id": ids[heads], "tail_id": ids[tails], "note_id": entities["note_id"].to_numpy()[heads]}
    concepts = {"head_concept_id": concept_ids[heads], "tail_concept_id": concept_ids[tails]}
    session.append(tables.relations, relations, ends | concepts)
