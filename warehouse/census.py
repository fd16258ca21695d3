"""What the warehouse holds, in numbers."""

from typing import Any

import sqlalchemy as sa

from warehouse import tables
from warehouse.database import Warehouse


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
        "rejects": count.select_from(tables.rejects),
    }
    with warehouse.reading() as session:

        def count_by(column: sa.Column[str]) -> dict[str, int]:
            return {key: n for key, n in session.execute(sa.select(column, sa.func.count()).group_by(column))}  # noqa: C416

        failed = sa.select(ledger.c.id, ledger.c.location, ledger.c.error).where(ledger.c.state == "failed")
        return {
            **{name: session.connection.scalar(query) for name, query in totals.items()},
            "notes_by_model": count_by(notes.c.model),
            "sources": count_by(ledger.c.state),
            "failed_sources": [row._asdict() for row in session.execute(failed.order_by(ledger.c.id))],
        }
