"""Turns a stream of notes into shards of bounded size, giving each note its identity and version."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any

import pyarrow as pa

from etl.sources import Note
from etl.staging import Staged
from warehouse.ledger import Entry
from warehouse.tables import TEXT_HASH_LENGTH
from warehouse.versions import INCOMING_NOTES

MAX_SHARD_ROWS = 5000
RAW_NOTES = INCOMING_NOTES.append(pa.field("identifiers", pa.list_(pa.string())))
_LAST_VERSION = "9999"  # a replaced document stays replaced, however often it is sent again


def to_rows(note: Note, source: Entry, system: str) -> list[dict[str, Any]]:
    """The note, then a tombstone for the one it replaces, if any."""
    content = {
        "patient": note.patient_id,
        "visit": note.visit_id,
        "document": note.note_id,
        "note_type": note.note_type,
        "noted_at": note.noted_at and note.noted_at.replace(microsecond=0),
        "department": note.department,
        "sex": note.sex,
        "age": None if note.age is None else float(note.age),
    }
    updated_at = datetime.min if note.never_updated else note.updated_at or source.dumped_at
    # Rows of one file with no time between them get the same version, and so are parts of one document.
    times = (time.isoformat(timespec="microseconds") for time in (updated_at, source.dumped_at))
    row = {
        **content,
        "text": note.text,
        "source_id": source.id,
        "position": note.position,
        "system": system,
        "content_hash": _digest(note.text) + _digest(json.dumps([*content.values()], default=str)),
        "version": f"{' '.join(times)} {note.deleted:d} {source.fingerprint[:16]}",
        "deleted": note.deleted,
        "identifiers": identifiers_of(note),
    }
    if note.replaces in (None, note.note_id) or not note.patient_id:
        return [row]
    return [row, row | {"document": note.replaces, "version": _LAST_VERSION, "deleted": True, "text": ""}]


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:TEXT_HASH_LENGTH]


def identifiers_of(note: Note) -> list[str]:
    return [*filter(None, (note.patient_id, note.visit_id, note.note_id)), *note.identifiers]


class ShardWriter:
    def __init__(self, run: Staged, shard_characters: int) -> None:
        self._run, self._limit = run, shard_characters
        self._rows: list[dict[str, Any]] = []
        self._characters = 0
        self.count = 0

    def add(self, row: dict[str, Any]) -> None:
        self._rows.append(row)
        self._characters += len(row["text"])
        if self._characters >= self._limit or len(self._rows) >= MAX_SHARD_ROWS:
            self.flush()

    def flush(self) -> None:
        if self._rows:
            self._run.shard(self.count).write("raw", pa.Table.from_pylist(self._rows, RAW_NOTES))
            self.count += 1
            self._rows, self._characters = [], 0

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """A damaged file shows it only at its end, when the rows before cannot be trusted either."""
        rows, count, characters, shards = self._rows, len(self._rows), self._characters, self.count
        try:
            yield
        except Exception:
            for number in range(shards, self.count):
                self._run.shard(number).remove()
            self._rows, self._characters, self.count = rows[:count], characters, shards
            raise
