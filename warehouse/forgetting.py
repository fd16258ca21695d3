"""Removes a patient for good."""

from collections.abc import Iterable

import sqlalchemy as sa

from warehouse import tables
from warehouse.changes import remove_notes
from warehouse.crosswalk import Identity, key_of
from warehouse.database import Warehouse
from warehouse.sessions import Session


def forget(warehouse: Warehouse, system: str, patient: str) -> int:
    """Returns how many notes went. Only a hash stays, by which later loads know to skip the patient."""
    crosswalk, notes = tables.crosswalk, tables.notes
    theirs = (crosswalk.c.system == system) & (crosswalk.c.patient == patient)

    def their(kind: str) -> sa.Select:
        return sa.select(crosswalk.c.id).where(theirs, crosswalk.c.kind == kind)

    with warehouse.writing() as session:
        note_ids = session.connection.scalars(
            sa.select(notes.c.id).where(notes.c.patient_id.in_(their("patient")))
        ).all()
        remove_notes(session, note_ids)
        for table in (tables.note_versions, tables.reviews):
            session.execute(sa.delete(table).where(table.c.document_id.in_(their("document"))))
        session.execute(sa.delete(crosswalk).where(theirs))
        session.execute(session.insert(tables.forgotten).values(key=_key(system, patient)).on_conflict_do_nothing())
    return len(note_ids)


def find_forgotten(session: Session, patients: Iterable[tuple[str, str]]) -> set[tuple[str, str]]:
    """Of pairs of a system and a patient's id in it."""
    keys = {_key(*patient): patient for patient in set(patients)}
    known = sa.select(tables.forgotten.c.key).where(session.among(tables.forgotten.c.key, keys))
    return {keys[key] for key in session.connection.scalars(known)}


def purge(warehouse: Warehouse, graph_revision: int) -> None:
    """Drops the names that no note uses any more, as far as the graph has been told, and the file's old pages."""
    triples, names, entities = tables.triple_counts, tables.concept_names, tables.entities
    with warehouse.writing() as session:
        session.execute(sa.delete(triples).where(triples.c.mentions == 0, triples.c.revision <= graph_revision))
        uses = (~sa.exists().where(use == names.c.id) for use in (entities.c.name_id, entities.c.concept_id))
        awaited = sa.union(*(sa.select(end).where(triples.c.mentions == 0) for end in triples.c["head_id", "tail_id"]))
        # An awaited name may be another's synonym by now, and must not be left pointing at nothing.
        needed = (sa.select(column).where(names.c.id.in_(awaited)) for column in names.c["id", "concept_id"])
        session.execute(sa.delete(names).where(names.c.id.in_(sa.select(names.c.id).where(*uses).except_(*needed))))
    if warehouse.embedded:
        with warehouse.reading() as session:
            session.connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")


def _key(system: str, patient: str) -> str:
    return key_of("patient", Identity(system, patient, patient))
