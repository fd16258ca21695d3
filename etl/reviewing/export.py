"""Reviewed notes as training data."""

from collections.abc import Iterator

from extraction.records import Entity, Record, Relation
from warehouse.browsing import read_findings
from warehouse.database import Warehouse
from warehouse.reviewed_notes import read_note
from warehouse.reviews import notes_under


def reviewed_records(warehouse: Warehouse, schema_name: str, complete: bool = False) -> Iterator[Record]:
    """Each note with a verdict, as the warehouse shows it. `complete` ones have no label that is only the model's."""
    with warehouse.reading() as session:
        session.freeze()
        for note_id in notes_under(session):
            note, (entities, relations) = read_note(session, note_id), read_findings(session, note_id)
            relations = [relation for relation in relations if relation["confident"]]
            if note.schema["name"] != schema_name or (
                complete and not all(f["reviewed"] for f in entities + relations)
            ):
                continue
            place = {entity["id"]: number for number, entity in enumerate(entities)}
            yield Record(
                id=str(note_id),
                text=note.text,
                entities=[_as_label(entity) for entity in entities],
                relations=[
                    Relation(head=place[r["head_id"]], tail=place[r["tail_id"]], type=r["type"]) for r in relations
                ],
            )


def _as_label(row: dict) -> Entity:
    entity = Entity(start=row["start_char"], end=row["end_char"], type=row["type"], text=row["text"])
    if row["assertion"]:
        entity["assertion"] = row["assertion"]
    return entity
