"""Finds the sources that the ledger has not loaded."""

import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime
from itertools import islice
from pathlib import Path

from etl.plan import Kind, Notice, Plan, Reading, stamp_of
from etl.settings import Settings
from etl.sources import FileSource, Source, SourceError, walk
from etl.staging import Staged
from etl.workspace import Workspace
from warehouse import ledger
from warehouse.ledger import Entry

SOURCES_PER_PAGE = 5000


def discover(
    workspace: Workspace,
    run: Staged,
    paths: Iterable[Path],
    kind: Kind = "command",
    since: date | None = None,
    until: date | None = None,
) -> None:
    """The files dumped from `since` to `until` and, except in a backfill, the databases in the settings."""
    plan = Plan(kind)
    sightings = _Sightings(workspace.settings, plan, since or date.min, until or date.max).of(paths)
    while page := list(islice(sightings, SOURCES_PER_PAGE)):
        if unread := _not_yet_loaded(workspace, plan, page):
            plan.save_page(run, "discovered", plan.pages, unread)
            plan.pages, plan.sources = plan.pages + 1, plan.sources + len(unread)
        plan.counts["sighted"] += len(page)
    if kind == "command" and not (plan.counts["sighted"] or plan.failures):
        raise SourceError("there is no file to read: check the path, the dates and the formats in docs/input.md")
    plan.save(run, "discovered")


class _Sightings:
    def __init__(self, settings: Settings, plan: Plan, since: date, until: date) -> None:
        self._settings, self._plan, self._since, self._until = settings, plan, since, until
        self._digest = settings.reading_digest

    def of(self, paths: Iterable[Path]) -> Iterator[Reading]:
        for found in walk(paths, exclude=self._settings.home):
            if isinstance(found, Path):
                self._plan.warn(Notice("not read: its format is unknown", _printable(found)))
                continue
            if isinstance(found, SourceError):
                self._plan.fail(Notice(str(found), _printable(found.path)))
                continue
            try:
                if reading := self._sight_file(found):
                    yield reading
            except SourceError as error:
                self._plan.fail(Notice(str(error), _printable(found.path)))
        for database in self._settings.database_sources if self._plan.kind != "backfill" else ():
            entry = self._entry(database, database.location, database.dumped_at(self._settings.timezone))
            yield Reading(entry, path=None, stamp=None)

    def _sight_file(self, file: FileSource) -> Reading | None:
        path, stamp = file.path.absolute(), stamp_of(file.path)
        dumped_at = file.dumped_at(self._settings.timezone)
        if not self._since <= dumped_at.date() <= self._until:
            return None
        if self._plan.kind != "command" and not _stays_still(path, stamp, self._settings.settle_seconds):
            self._plan.postpone(_printable(path))
            return None
        return Reading(self._entry(file, _printable(path), dumped_at), str(path), stamp)

    def _entry(self, source: Source, location: str, dumped_at: datetime) -> Entry:
        kind = "file" if isinstance(source, FileSource) else "database"
        return Entry(source.fingerprint(), self._digest, kind, self._plan.kind == "command", location, dumped_at)


def _stays_still(path: Path, stamp: str | None, seconds: float) -> bool:
    """Watches a file that changed just now: half of a CSV file can look whole."""
    with suppress(OSError):  # if it has gone, its stamp will say so
        quiet_for = time.time() - path.stat().st_ctime
        time.sleep(min(max(seconds - quiet_for, 0), seconds))
    return stamp_of(path) == stamp


def _not_yet_loaded(workspace: Workspace, plan: Plan, page: list[Reading]) -> list[Reading]:
    distinct: dict[str, Reading] = {}
    for reading in page:
        first = distinct.setdefault(reading.entry.fingerprint, reading)
        # As when the copies come on different nights, the first one dates the content.
        first.copies += first is not reading
        first.entry.dumped_at = min(first.entry.dumped_at, reading.entry.dumped_at)

    unread = []
    known = ledger.register(workspace.warehouse, [reading.entry for reading in distinct.values()])
    for reading, entry in zip(distinct.values(), known, strict=True):
        if entry.kind == "database":
            unread.append(replace(reading, entry=replace(entry, dumped_at=reading.entry.dumped_at)))
        elif entry.state != "loaded":
            unread.append(
                replace(
                    reading, entry=replace(entry, location=reading.entry.location, by_command=reading.entry.by_command)
                )
            )
        elif plan.kind == "command":  # an inbox would count all its old files again every night
            plan.count_again(entry, reading.copies)
    return unread


def _printable(path: Path | None) -> str:
    """A name saved by another system may not be valid Unicode."""
    return str(path).encode(errors="backslashreplace").decode()
