"""Which sources have been read, known by their content and the settings they were read with."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Literal

import sqlalchemy as sa

from warehouse.changes import remove_notes
from warehouse.database import Warehouse
from warehouse.sessions import Session
from warehouse.tables import ledger, note_origins, note_versions, rejects

Reject = tuple[int, str, str]  # source id, position, reason


@dataclass
class Entry:
    fingerprint: str
    settings: str
    location: str
    dumped_at: datetime
    id: int = 0
    state: Literal["pending", "loaded", "failed", "replaced"] = "pending"
    rows_read: int = 0
    rows_rejected: int = 0
    watermark: datetime | None = None  # for a database: rows updated before this have been read
    error: str | None = None


def register(warehouse: Warehouse, sighted: Sequence[Entry]) -> list[Entry]:
    """What the ledger holds for each, entering those it has not seen."""
    with warehouse.writing() as session:
        seen = sa.select(ledger).where(session.among(ledger.c.fingerprint, {e.fingerprint for e in sighted}))
        known = {(row.fingerprint, row.settings): Entry(**row._mapping) for row in session.execute(seen)}
        new = [e for e in sighted if known.setdefault((e.fingerprint, e.settings), e) is e]
        for entry, entry_id in zip(new, session.take_ids("source", len(new)), strict=True):
            entry.id = entry_id
        session.upsert(ledger, [asdict(entry) for entry in new])
    return [known[entry.fingerprint, entry.settings] for entry in sighted]


def begin(warehouse: Warehouse, entries: Sequence[Entry]) -> None:
    """Lets these readings win over earlier ones of the same content, which were made with other settings."""
    with warehouse.writing() as session:
        earlier = _earlier_readings(session, entries)
        session.execute(sa.delete(note_versions).where(session.among(note_versions.c.source_id, earlier)))
        session.execute(
            sa.update(ledger).where(session.among(ledger.c.id, earlier)).values(state="pending", watermark=None)
        )


def finish(warehouse: Warehouse, entries: Sequence[Entry]) -> None:
    """Records how each ended. What only an earlier reading of a loaded source gave is withdrawn."""
    with warehouse.writing() as session:
        earlier = _earlier_readings(session, [entry for entry in entries if entry.state == "loaded"])
        left_over = sa.select(note_origins.c.note_id).where(session.among(note_origins.c.source_id, earlier))
        remove_notes(session, session.connection.scalars(left_over).all())
        for column in (rejects.c.source_id, ledger.c.id):
            session.execute(sa.delete(column.table).where(session.among(column, earlier)))
        # A file that failed has been dealt with once another is read in its place.
        mended = (ledger.c.state == "failed") & session.among(ledger.c.location, [entry.location for entry in entries])
        session.execute(sa.update(ledger).where(mended).values(state="replaced"))
        session.upsert(ledger, [asdict(entry) for entry in entries])


def _earlier_readings(session: Session, entries: Sequence[Entry]) -> Sequence[int]:
    same_content = session.among(ledger.c.fingerprint, [entry.fingerprint for entry in entries])
    own = {entry.id for entry in entries}
    return [
        other for other in session.connection.scalars(sa.select(ledger.c.id).where(same_content)) if other not in own
    ]


def add_rejects(session: Session, found: Iterable[Reject]) -> None:
    if rows := [dict(zip(("source_id", "position", "reason"), reject, strict=True)) for reject in found]:
        sources = sa.select(ledger).where(session.among(ledger.c.id, {row["source_id"] for row in rows}))
        location = {source.id: source.location for source in session.execute(sources)}
        insert = session.insert(rejects).on_conflict_do_nothing()
        session.execute(insert, [{**row, "source": location[row["source_id"]]} for row in rows])
