"""Decides which version of each document the warehouse keeps, whatever order they arrive in.

A document is what the hospital calls one note. Its newest version is usually one row of `notes`, but is several
when a file gives it in parts, and none when it is a deletion.
"""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import sqlalchemy as sa

from warehouse.crosswalk import Identity, surrogates
from warehouse.forgetting import find_forgotten
from warehouse.ledger import find_replaced
from warehouse.sessions import Session
from warehouse.tables import note_origins, note_versions

# Of two versions, the one that sorts later as text wins.
INCOMING_NOTES = pa.schema(
    {
        "source_id": pa.int64(),
        "position": pa.string(),
        "system": pa.string(),
        "patient": pa.string(),
        "visit": pa.string(),
        "document": pa.string(),
        "content_hash": pa.string(),
        "version": pa.string(),
        "deleted": pa.bool_(),
        "note_type": pa.string(),
        "noted_at": pa.timestamp("s"),
        "department": pa.string(),
        "sex": pa.string(),
        "age": pa.float64(),
        "text": pa.string(),
    }
)
Row = dict[str, Any]


@dataclass
class Contest:
    """One document's incoming rows, set against what is stored."""

    document: int
    newest: Row | None  # None if the stored version is newer than them all
    advances: bool
    winners: list[Row]
    losers: list[Row]
    stored: dict[str, int]  # content hash → note id

    @property
    def new(self) -> list[Row]:
        return list(
            {row["content_hash"]: row for row in self.winners if row["content_hash"] not in self.stored}.values()
        )

    @property
    def outdated(self) -> list[int]:
        current = {row["content_hash"] for row in self.winners}
        return [note for content, note in self.stored.items() if self.advances and content not in current]


def identify_document(row: Row) -> Identity:
    named = row["patient"] is not None and row["document"] is not None
    return Identity(row["system"], row["patient"], row["document"], None if named else row["content_hash"])


def hold_contests(session: Session, incoming: pa.Table) -> tuple[list[Contest], int]:
    """Each row gains `row`, its place. Those of forgotten patients or replaced readings are only counted."""
    rows = [{**row, "row": place} for place, row in enumerate(incoming.drop_columns("text").to_pylist())]
    forgotten = find_forgotten(session, ((row["system"], row["patient"]) for row in rows if row["patient"]))
    replaced = find_replaced(session, (row["source_id"] for row in rows))
    rows = [
        row for row in rows if (row["system"], row["patient"]) not in forgotten and row["source_id"] not in replaced
    ]
    rivals: dict[int, list[Row]] = defaultdict(list)
    for document, row in zip(surrogates(session, "document", [*map(identify_document, rows)]), rows, strict=True):
        rivals[document].append(row)

    versions = sa.select(note_versions).where(session.among(note_versions.c.document_id, rivals))
    stored_version = {row.document_id: row.version for row in session.execute(versions)}
    stored: dict[int, dict[str, int]] = defaultdict(dict)
    for part in session.execute(sa.select(note_origins).where(session.among(note_origins.c.document_id, rivals))):
        stored[part.document_id][part.content_hash] = part.note_id
    contests = [_contest(own, rivals[own], stored_version.get(own, ""), stored[own]) for own in rivals]
    return contests, len(incoming) - len(rows)


def _contest(document: int, rows: list[Row], stored_version: str, stored: dict[str, int]) -> Contest:
    version = max(stored_version, *(row["version"] for row in rows))
    newest = next((row for row in rows if row["version"] == version), None)
    winners = [row for row in rows if row["version"] == version and not row["deleted"]]
    losers = [row for row in rows if row["version"] < version or row["deleted"]]
    return Contest(document, newest, version > stored_version, winners, losers, stored)


def record_versions(session: Session, contests: list[Contest]) -> None:
    """An unchanged note takes the newer version too, or an edit between its two copies could still win."""
    advancing = [(contest, contest.newest) for contest in contests if contest.advances and contest.newest]
    versions = [
        {"document_id": contest.document, **{name: newest[name] for name in ("version", "deleted", "source_id")}}
        for contest, newest in advancing
    ]
    _replace(session, note_versions.c.document_id, versions)
    kept = {
        contest.stored[row["content_hash"]]: origin(contest.stored[row["content_hash"]], contest, row)
        for contest, _ in advancing
        for row in contest.winners
        if row["content_hash"] in contest.stored
    }
    _replace(session, note_origins.c.note_id, list(kept.values()))


def _replace(session: Session, key: sa.Column[int], rows: list[Row]) -> None:
    """In two statements, where an upsert would take one a row."""
    if rows:
        session.execute(sa.delete(key.table).where(session.among(key, [row[key.name] for row in rows])))
        session.copy(key.table, pa.Table.from_pylist(rows))


def origin(note_id: int, contest: Contest, row: Row) -> Row:
    copied = {name: row[name] for name in ("content_hash", "source_id", "position")}
    return {"note_id": note_id, "document_id": contest.document, **copied}
