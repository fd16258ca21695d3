"""Which sources have been read, known by their content and the settings they were read with."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Literal

import sqlalchemy as sa

from warehouse.changes import remove_notes
from warehouse.database import Warehouse
from warehouse.reviews import hand_on
from warehouse.sessions import Session
from warehouse.tables import ledger, note_origins, note_versions, rejects, text_hash

State = Literal["pending", "loaded", "failed", "abandoned", "replaced"]
Reject = tuple[int, str, str]  # source id, position, reason


@dataclass
class Entry:
    fingerprint: str
    settings: str
    kind: str  # file or database
    by_command: bool  # an operator chose its settings
    location: str
    dumped_at: datetime
    id: int = 0
    state: State = "pending"
    rows_read: int = 0
    rows_rejected: int = 0
    watermark: datetime | None = None  # for a database: rows updated before this have been read
    error: str | None = None


def register(warehouse: Warehouse, sighted: Sequence[Entry]) -> list[Entry]:
    """What the ledger holds for each, entering those it has not seen."""
    with warehouse.writing() as session:
        stored = _readings_of(session, sighted)
        known = {(entry.fingerprint, entry.settings): entry for entry in stored}
        # A scheduled run must not undo a load that an operator made with flags of their own.
        chosen = {e.fingerprint: e for e in stored if e.by_command and e.state == "loaded" and e.kind == "file"}
        entries = [
            (not e.by_command and chosen.get(e.fingerprint)) or known.get((e.fingerprint, e.settings), e)
            for e in sighted
        ]
        new = [entry for entry in entries if not entry.id]
        for entry, entry_id in zip(new, session.take_ids("source", len(new)), strict=True):
            entry.id = entry_id
        session.upsert(ledger, [asdict(entry) for entry in new])
    return entries


def begin(warehouse: Warehouse, entries: Sequence[Entry]) -> None:
    """Makes these the readings of their sources. Those with other settings can load no more, and lose their claims."""
    with warehouse.writing() as session:
        others = _other_readings(session, entries)
        of_files = [reading.id for reading in others if reading.kind == "file"]
        session.execute(sa.delete(note_versions).where(session.among(note_versions.c.source_id, of_files)))
        session.execute(sa.delete(rejects).where(session.among(rejects.c.source_id, [other.id for other in others])))
        _set_state(session, session.among(ledger.c.id, [other.id for other in others]), "replaced", watermark=None)
        _set_state(session, session.among(ledger.c.id, [entry.id for entry in entries]), "pending")


def finish(session: Session, read_through: Sequence[Entry], unreadable: Sequence[Entry]) -> list[int]:
    """Records how each ended, and withdraws what only earlier readings of the same sources gave.

    Returns the notes that took over verdicts from those withdrawn.
    """
    overtaken = find_replaced(session, [entry.id for entry in read_through])
    current = {entry.fingerprint: entry for entry in read_through if entry.id not in overtaken}
    heirs = []
    for earlier in _other_readings(session, [*current.values()]):
        heirs += _withdraw(session, earlier, current[earlier.fingerprint])
    entries = [*current.values(), *unreadable]
    # A file that failed has been dealt with once another is read in its place.
    same_place = session.among(ledger.c.location, [entry.location for entry in entries])
    _set_state(session, same_place & (ledger.c.state == "failed"), "abandoned")
    session.upsert(ledger, [asdict(entry) for entry in entries])
    return heirs


def find_replaced(session: Session, source_ids: Iterable[int]) -> set[int]:
    replaced = sa.select(ledger.c.id).where(ledger.c.state == "replaced", session.among(ledger.c.id, set(source_ids)))
    return set(session.connection.scalars(replaced))


def _set_state(session: Session, which: sa.ColumnElement[bool], state: State, **others: None) -> None:
    session.execute(sa.update(ledger).where(which).values(state=state, **others))


def _readings_of(session: Session, entries: Sequence[Entry]) -> list[Entry]:
    same_source = session.among(ledger.c.fingerprint, [entry.fingerprint for entry in entries])
    return [Entry(**row._mapping) for row in session.execute(sa.select(ledger).where(same_source))]


def _other_readings(session: Session, entries: Sequence[Entry]) -> list[Entry]:
    own = {entry.id for entry in entries}
    return [reading for reading in _readings_of(session, entries) if reading.id not in own]


def _withdraw(session: Session, earlier: Entry, later: Entry) -> list[int]:
    left_over = sa.select(note_origins.c.note_id).where(note_origins.c.source_id == earlier.id)
    if earlier.kind == "database":  # it may have dropped old rows since: only those that came again can go
        again = sa.select(text_hash).where(note_origins.c.source_id == later.id)
        left_over = left_over.where(text_hash.in_(again.correlate(None)))
    if not (note_ids := session.connection.scalars(left_over).all()):
        return []
    heirs = hand_on(session, note_ids, later.id)
    remove_notes(session, note_ids)
    # Under wrong ids, these notes may have overwritten other files'. Reading those again brings them back.
    _set_state(session, (ledger.c.settings == earlier.settings) & (ledger.c.state == "loaded"), "pending")
    return heirs


def add_rejects(session: Session, found: Iterable[Reject]) -> None:
    if rows := [dict(zip(("source_id", "position", "reason"), reject, strict=True)) for reject in found]:
        sources = sa.select(ledger).where(session.among(ledger.c.id, {row["source_id"] for row in rows}))
        location = {source.id: source.location for source in session.execute(sources)}
        insert = session.insert(rejects).on_conflict_do_nothing()
        session.execute(insert, [{**row, "source": location[row["source_id"]]} for row in rows])
