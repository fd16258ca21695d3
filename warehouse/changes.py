"""Keeps the triple counts and the graph's to-do list in step with the notes, inside the same transaction."""

from collections.abc import Sequence
from typing import Literal

import sqlalchemy as sa

from warehouse.sessions import Session
from warehouse.tables import (
    entities,
    model_findings,
    note_origins,
    notes,
    relations,
    triple_counts,
    triple_patients,
    visit_changes,
)

_TRIPLE = ("head_id", "tail_id", "type")


def remove_notes(session: Session, note_ids: Sequence[int]) -> None:
    if note_ids:
        remove_findings(session, note_ids)
        for column in (note_origins.c.note_id, notes.c.id):
            session.execute(sa.delete(column.table).where(session.among(column, note_ids)))


def remove_findings(session: Session, note_ids: Sequence[int]) -> None:
    account_for(session, note_ids, -1)
    for column in (relations.c.note_id, entities.c.note_id, model_findings.c.note_id):
        session.execute(sa.delete(column.table).where(session.among(column, note_ids)))


def account_for(session: Session, note_ids: Sequence[int], sign: Literal[1, 0, -1]) -> None:
    """For notes that have just been added, are only to be shown again (0), or are about to go.

    The work does not grow with the warehouse.
    """
    revision = sa.literal(session.take_ids("revision", 1)[0], sa.BigInteger)
    visits = sa.select(notes.c.visit_id, notes.c.patient_id, revision).where(session.among(notes.c.id, note_ids))
    insert = session.insert(visit_changes).from_select(visit_changes.c.keys(), visits.distinct())
    session.execute(insert.on_conflict_do_update(index_elements=["visit_id"], set_={"revision": revision}))

    change = _count_triples(session, note_ids, sign)
    _update_totals(session, change, revision)
    if sign:
        _add(session, triple_patients, sa.select(change).where(change.c.patient_id.is_not(None)), ["mentions"])
    if sign < 0:
        patients = sa.select(notes.c.patient_id).where(session.among(notes.c.id, note_ids))
        unused = triple_patients.c.patient_id.in_(patients) & (triple_patients.c.mentions == 0)
        session.execute(sa.delete(triple_patients).where(unused))


def _count_triples(session: Session, note_ids: Sequence[int], sign: int) -> sa.Subquery:
    # Not a join: a table that has just been filled has no statistics, and the planner would scan it whole.
    patient = sa.select(notes.c.patient_id).where(notes.c.id == relations.c.note_id).scalar_subquery()
    mentions = (
        sa.select(
            patient.label("patient_id"),
            relations.c.head_concept_id.label("head_id"),
            relations.c.tail_concept_id.label("tail_id"),
            relations.c.type,
        )
        .where(relations.c.counted, session.among(relations.c.note_id, note_ids))
        .subquery()
    )
    return sa.select(mentions, (sign * sa.func.count()).label("mentions")).group_by(*mentions.c).subquery()


def _update_totals(session: Session, change: sa.Subquery, revision: sa.ColumnElement[int]) -> None:
    same = [triple_patients.c[name] == change.c[name] for name in ("patient_id", *_TRIPLE)]
    before = sa.func.coalesce(sa.select(triple_patients.c.mentions).where(*same).scalar_subquery(), 0)
    # A patient joins a triple with their first mention of it, and leaves with their last.
    joins = sa.case((change.c.patient_id.is_(None), 0), (before == 0, 1), (before == -change.c.mentions, -1), else_=0)
    triple = [change.c[name] for name in _TRIPLE]
    totals = sa.select(*triple, sa.func.sum(joins), sa.func.sum(change.c.mentions), revision).group_by(*triple)
    _add(session, triple_counts, totals, ["patients", "mentions"], revision=revision)


def _add(session: Session, table: sa.Table, rows: sa.Select, sums: list[str], **others: sa.ColumnElement[int]) -> None:
    insert = session.insert(table).from_select(table.c.keys(), rows)
    added = {name: table.c[name] + insert.excluded[name] for name in sums}
    session.execute(insert.on_conflict_do_update(index_elements=table.primary_key, set_=added | others))
