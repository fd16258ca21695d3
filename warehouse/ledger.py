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
TEXT_HASH_LENGTH = 20  # a content hash starts with that of the text alone


@dataclass
class Entry:
    fingerprint: str
    settings: str
    kind: str  # file or database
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
    """Lets these readings win over earlier ones of the same sources, which were made with other settings."""
    with warehouse.writing() as session:
        earlier = _earlier_readings(session, entries)
        of_files = [reading.id for reading in earlier if reading.kind == "file"]
        session.execute(sa.delete(note_versions).where(session.among(note_versions.c.source_id, of_files)))
        ids = [reading.id for reading in earlier]
        session.execute(
            sa.update(ledger).where(session.among(ledger.c.id, ids)).values(state="replaced", watermark=None)
        )
        session.execute(sa.delete(rejects).where(session.among(rejects.c.source_id, ids)))


def finish(warehouse: Warehouse, entries: Sequence[Entry]) -> None:
    """Records how each ended. What only an earlier reading of a loaded source gave is withdrawn."""
    loaded = {entry.fingerprint: entry for entry in entries if entry.state == "loaded"}
    with warehouse.writing() as session:
        for earlier in _earlier_readings(session, [*loaded.values()]):
            _withdraw(session, earlier, loaded[earlier.fingerprint])
        # A file that failed has been dealt with once another is read in its place.
        mended = (ledger.c.state == "failed") & session.among(ledger.c.location, [entry.location for entry in entries])
        session.execute(sa.update(ledger).where(mended).values(state="replaced"))
        session.upsert(ledger, [asdict(entry) for entry in entries])


def _earlier_readings(session: Session, entries: Sequence[Entry]) -> list[Entry]:
    same_source = session.among(ledger.c.fingerprint, [entry.fingerprint for entry in entries])
    own = {entry.id for entry in entries}
    return [Entry(**row._mapping) for row in session.execute(sa.select(ledger).where(same_source)) if row.id not in own]


def _withdraw(session: Session, earlier: Entry, later: Entry) -> None:
    left_over = sa.select(note_origins.c.note_id).where(note_origins.c.source_id == earlier.id)
    if earlier.kind == "database":  # it may have dropped old rows since: only those that came again can go
        text_hash = sa.func.substr(note_origins.c.content_hash, 1, TEXT_HASH_LENGTH)
        again = sa.select(text_hash).where(note_origins.c.source_id == later.id)
        left_over = left_over.where(text_hash.in_(again.correlate(None)))
    remove_notes(session, session.connection.scalars(left_over).all())


def add_rejects(session: Session, found: Iterable[Reject]) -> None:
    if rows := [dict(zip(("source_id", "position", "reason"), reject, strict=True)) for reject in found]:
        sources = sa.select(ledger).where(session.among(ledger.c.id, {row["source_id"] for row in rows}))
        location = {source.id: source.location for source in session.execute(sources)}
        insert = session.insert(rejects).on_conflict_do_nothing()
        session.execute(insert, [{**row, "source": location[row["source_id"]]} for row in rows])
