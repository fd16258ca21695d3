"""The summaries of past runs."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from warehouse.database import Warehouse
from warehouse.tables import runs

RECENT = 14


def record(
    warehouse: Warehouse,
    name: str,
    kind: str,
    finished_at: datetime,
    counts: Mapping[str, int],
    warnings: list[str],
    failures: list[str],
) -> None:
    notices = {"warnings": "\n".join(warnings) or None, "failures": "\n".join(failures) or None}
    with warehouse.writing() as session:
        session.upsert(runs, [{"name": name, "kind": kind, "finished_at": finished_at, **counts, **notices}])


def recent(warehouse: Warehouse, kind: str) -> list[dict[str, Any]]:
    """The last runs of this kind that read anything."""
    query = sa.select(runs).where(runs.c.kind == kind, runs.c.notes_read > 0).order_by(runs.c.finished_at.desc())
    with warehouse.reading() as session:
        return [row._asdict() for row in session.execute(query.limit(RECENT))]
