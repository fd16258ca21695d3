"""Reads the discovered sources into shards."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from etl.plan import Notice, Plan, Reading, stamp_of
from etl.sharding import ShardWriter, to_rows
from etl.sources import BadRow, FileSource, Item, Note, SourceError, Unread
from etl.staging import Staged
from etl.workspace import Workspace
from warehouse import ledger
from warehouse.ledger import Entry, Reject

# A database is read again this far back, for rows whose transactions had not yet committed.
OVERLAP = timedelta(hours=1)
_REJECTS_PER_WRITE = 5000


class _StillChangingError(Exception):
    pass


def ingest(workspace: Workspace, run: Staged, report: Callable[[float], None] = lambda _: None) -> int:
    """Returns the number of shards."""
    plan = Plan.load(run, "discovered")
    shards = ShardWriter(run, workspace.settings.shard_characters)
    ingestion, done = _Ingestion(workspace, plan, shards), 0
    for number, page in enumerate(plan.load_pages(run, "discovered")):
        read = []
        for reading in page:
            if ingestion.read(reading):
                read.append(reading)
            report((done := done + 1) / plan.sources)
        ingestion.write_rejects()
        ledger.begin(workspace.warehouse, [reading.entry for reading in read if not reading.entry.error])
        plan.save_page(run, "ingested", number, read)
    shards.flush()
    plan.shards = shards.count
    plan.save(run, "ingested")
    return plan.shards


class _Ingestion:
    def __init__(self, workspace: Workspace, plan: Plan, shards: ShardWriter) -> None:
        self._workspace, self._plan, self._shards = workspace, plan, shards
        self._options = workspace.settings.read_options
        self._rejects: list[Reject] = []

    def read(self, reading: Reading) -> bool:
        """Returns False if the source must wait for a later run."""
        entry = reading.entry
        try:
            with self._shards.all_or_nothing():
                counts = self._take(self._items(reading), entry)
        except _StillChangingError:
            self._plan.postpone(entry.location)
            return False
        except SourceError as error:
            entry.error = str(error)
            self._plan.fail(Notice(entry.error, entry.location, entry.id))
        else:
            entry.error, entry.rows_read, entry.rows_rejected = None, counts["notes_read"], counts["notes_rejected"]
            self._plan.counts.update(counts)
            self._plan.count_again(entry, reading.copies - 1)
        return True

    def write_rejects(self) -> None:
        with self._workspace.warehouse.writing() as session:
            ledger.add_rejects(session, self._rejects)
        self._rejects.clear()

    def _items(self, reading: Reading) -> Iterator[Item]:
        settings = self._workspace.settings
        if reading.path is None:
            source = next(s for s in settings.database_sources if s.fingerprint() == reading.entry.fingerprint)
            yield from replace(source, since=reading.entry.watermark).read(self._options)
            return
        try:
            yield from FileSource(Path(reading.path)).read(self._options)
        except SourceError:
            _require_unchanged(reading.path, reading.stamp)
            raise
        _require_unchanged(reading.path, reading.stamp)

    def _take(self, items: Iterator[Item], entry: Entry) -> Counter[str]:
        counts: Counter[str] = Counter()
        newest = entry.watermark
        for item in map(_refuse_aimless_deletion, items):
            if isinstance(item, Unread):
                self._plan.warn(Notice(f"{item.position} not read: {item.reason}".strip(), entry.location, entry.id))
                continue
            counts["notes_read"] += 1
            if isinstance(item, BadRow):
                counts["notes_rejected"] += 1
                self._rejects.append((entry.id, item.position, item.reason))
                if len(self._rejects) >= _REJECTS_PER_WRITE:
                    self.write_rejects()
                continue
            rows = to_rows(item, entry, self._workspace.settings.system)
            for row in rows:
                self._shards.add(row)
            counts["notes_skipped"] -= len(rows) - 1  # a tombstone is skipped later, but was never read
            counts["without_patient"] += item.patient_id is None
            counts["patient_is_visit"] += item.patient_is_visit
            newest = max(filter(None, (newest, item.updated_at)), default=None)
        if entry.kind == "database" and newest:
            entry.watermark = min(newest, entry.dumped_at - OVERLAP)
        return counts


def _require_unchanged(path: str, stamp: str | None) -> None:
    if stamp_of(Path(path)) != stamp:
        raise _StillChangingError from None


def _refuse_aimless_deletion(item: Item) -> Item:
    if isinstance(item, Note) and item.deleted and not (item.text or (item.patient_id and item.note_id)):
        return BadRow(item.position, "a deletion must name its note: by patient id and note id, or by all its fields")
    return item
