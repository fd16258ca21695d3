"""What the warehouse holds, in numbers."""

from typing import Any

import numpy as np
import sqlalchemy as sa

from warehouse import tables
from warehouse.database import Warehouse
from warehouse.sessions import Session


def take_census(warehouse: Warehouse) -> dict[str, Any]:
    notes, ledger = tables.notes, tables.ledger
    count = sa.select(sa.func.count())
    totals = {
        "patients": sa.select(sa.func.count(notes.c.patient_id.distinct())),
        "visits": sa.select(sa.func.count(notes.c.visit_id.distinct())),
        "notes": count.select_from(notes),
        "entities": count.select_from(tables.entities),
        "relations": count.select_from(tables.relations),
        "concepts": count.select_from(sa.table("concepts")),
        "triples": count.where(tables.triple_counts.c.mentions > 0),
        "reviews": count.select_from(tables.reviews),
        "rejects": count.select_from(tables.rejects),
    }
    with warehouse.reading() as session:

        def count_by(column: sa.Column[str]) -> dict[str, int]:
            return {key: n for key, n in session.execute(sa.select(column, sa.func.count()).group_by(column))}  # noqa: C416

        last_run = sa.select(tables.runs).order_by(tables.runs.c.finished_at.desc()).limit(1)
        failed = sa.select(ledger.c.id, ledger.c.location, ledger.c.error).where(ledger.c.state == "failed")
        return {
            **{name: session.connection.scalar(query) for name, query in totals.items()},
            "notes_by_model": count_by(notes.c.model),
            "vocabularies": {
                f"{row.type} {row.kind}".strip(): f"{row.title} ({row.version})"
                for row in session.execute(sa.select(tables.vocabularies).order_by(*tables.vocabularies.primary_key))
            },
            "notes_by_month": _by_month(session),
            "last_run": next((row._asdict() for row in session.execute(last_run)), None),
            "sources": count_by(ledger.c.state),
            "failed_sources": [row._asdict() for row in session.execute(failed.order_by(ledger.c.id))],
        }


def _by_month(session: Session) -> dict[str, dict[str, int]]:
    """Notes by department, for every month from the first to the last, so that a gap shows."""
    notes = tables.notes
    months = sa.select(sa.func.substr(sa.cast(notes.c.noted_at, sa.Text), 1, 7), notes.c.department).subquery()
    counts = sa.select(months, sa.func.count()).group_by(*months.c).order_by(sa.func.count().desc())
    found: dict[str, dict[str, int]] = {}
    for month, department, count in session.execute(counts):
        found.setdefault(month or "undated", {})[department or "none"] = count
    dated = sorted(found.keys() - {"undated"})
    every = np.arange(dated[0], np.datetime64(dated[-1]) + 1, dtype="datetime64[M]") if dated else ()
    return {str(month): {} for month in every} | found
