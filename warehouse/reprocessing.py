"""Gives stored notes new masking and new findings, under the ids they have."""

from collections import Counter
from collections.abc import Iterator

import pyarrow as pa
import sqlalchemy as sa

from warehouse.changes import remove_findings
from warehouse.database import Warehouse
from warehouse.loading import Shard, Stored, store_findings
from warehouse.names import Preferred
from warehouse.sessions import Session
from warehouse.tables import models, note_origins, notes

_TEXTS = ("text", "note_type", "department")
STORED_NOTES = pa.schema(
    {"id": pa.int64(), "source_id": pa.int64(), "noted_at": pa.timestamp("s")}
    | dict.fromkeys(("position", *_TEXTS), pa.string())
)


def find_outdated(warehouse: Warehouse, schema: str, model: str, masking: int, characters: int) -> Iterator[list[int]]:
    """Note ids, in groups of about that many characters. Notes read under another schema are left to its models."""
    same_schema = notes.c.model.in_(sa.select(models.c.version).where(models.c.schema_name == schema))
    outdated = same_schema & ((notes.c.model != model) | (notes.c.masking < masking))
    query = sa.select(notes.c.id, sa.func.length(notes.c.text)).where(outdated).order_by(notes.c.id)
    group: list[int] = []
    size = 0
    with warehouse.reading() as session:
        for note_id, length in session.execute(query, execution_options={"yield_per": 10_000}):
            group.append(note_id)
            size += length
            if size >= characters:
                yield group
                group, size = [], 0
    if group:
        yield group


def read_notes(warehouse: Warehouse, note_ids: list[int]) -> pa.Table:
    query = sa.select(notes, note_origins).join(note_origins, note_origins.c.note_id == notes.c.id)
    with warehouse.reading() as session:
        rows = session.execute(query.where(session.among(notes.c.id, note_ids)).order_by(notes.c.id))
        return pa.Table.from_pylist([row._asdict() for row in rows], STORED_NOTES)


def replace_findings(session: Session, shard: Shard, preferred: Preferred) -> Stored:
    """A note that was edited, deleted or forgotten meanwhile is skipped: its id is gone."""
    rows = shard.notes.to_pylist()
    present = sa.select(notes.c.id).where(session.among(notes.c.id, [row["id"] for row in rows]))
    remaining = set(session.connection.scalars(present))
    note_ids = {place: row["id"] for place, row in enumerate(rows) if row["id"] in remaining}
    counts = Counter(notes_read=len(rows), notes_skipped=len(rows) - len(note_ids))
    if note_ids:
        remove_findings(session, list(remaining))
        masking = sa.case((notes.c.masking > shard.masking, notes.c.masking), else_=shard.masking)
        update = sa.update(notes).values(model=shard.model.version, masking=masking, extracted_at=shard.extracted_at)
        texts = [{"own": own, **{name: rows[at][name] for name in _TEXTS}} for at, own in note_ids.items()]
        session.execute(update.where(notes.c.id == sa.bindparam("own")), texts)
        counts.update(store_findings(session, shard, note_ids, preferred))
    return Stored(counts, list(note_ids.values()))
