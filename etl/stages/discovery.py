"""Finds the sources that the ledger has not loaded."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from etl import sources
from etl.plan import Notice, Plan, Reading
from etl.sources import FileSource, Source, SourceError
from etl.staging import Staged
from etl.workspace import Workspace
from warehouse import ledger
from warehouse.ledger import Entry


def discover(workspace: Workspace, run: Staged, paths: Iterable[Path], nightly: bool = False) -> None:
    """The rows of files already loaded count as unchanged, except in a `nightly` inbox, which may also be empty."""
    settings, plan = workspace.settings, Plan()
    found = sources.discover(paths, exclude=settings.home)
    plan.warnings += [Notice(_printable(path), "not read: its format is unknown") for path in found.unknown]
    sighted: dict[str, Reading] = {}
    everything: list[Source] = [*found.sources, *settings.database_sources]
    if not everything and not nightly:
        raise SourceError("there is no file to read in a format that emrkb knows: see docs/input.md")
    for source in everything:
        path = str(source.path.absolute()) if isinstance(source, FileSource) else None
        location = _printable(path or source.location)
        try:
            entry = Entry(source.fingerprint(), settings.reading_digest, location, source.dumped_at(settings.timezone))
        except SourceError as error:
            plan.failures.append(Notice(location, str(error)))
            continue
        first = sighted.setdefault(entry.fingerprint, Reading(entry, path, copies=0))
        first.copies += 1
        first.entry.dumped_at = max(first.entry.dumped_at, entry.dumped_at)

    known = ledger.register(workspace.warehouse, [reading.entry for reading in sighted.values()])
    for reading, entry in zip(sighted.values(), known, strict=True):
        if reading.path is None:
            plan.readings.append(replace(reading, entry=replace(entry, dumped_at=reading.entry.dumped_at)))
        elif entry.state != "loaded":
            plan.readings.append(replace(reading, entry=entry))
        elif not nightly:
            plan.count_again(entry, reading.copies)
    plan.save(run, "discovered")


def _printable(path: Path | str) -> str:
    """A name saved by another system may not be valid Unicode."""
    return str(path).encode(errors="backslashreplace").decode()
