"""What `emrkb run --dry-run` shows: how each source is understood, with nothing stored."""

from collections.abc import Iterable
from dataclasses import asdict
from datetime import date
from itertools import islice
from pathlib import Path
from typing import Any

from emrkb import terminal
from etl.masking import mask
from etl.settings import Settings
from etl.sharding import identifiers_of
from etl.sources import Item, Note, Source, SourceError, discover

ROWS, TEXT_CHARACTERS, SOURCES = 3, 60, 20
_FIELDS = (
    "position",
    "note_id",
    "patient_id",
    "visit_id",
    "note_type",
    "noted_at",
    "updated_at",
    "department",
    "sex",
    "age",
    "deleted",
)


def preview(paths: Iterable[Path], settings: Settings, as_json: bool, since: date, until: date) -> bool:
    """Returns whether the start of every source could be read."""
    found = discover(paths, exclude=settings.home)
    for path in found.unknown:
        terminal.warn("not read: its format is unknown", path)
    readable, shown = True, 0
    sources: list[Source] = [
        *(f for f in found.sources if since <= f.dumped_at(settings.timezone).date() <= until),
        *settings.database_sources,
    ]
    for source in sources:
        try:
            mappings = source.describe(settings.read_options)
            rows = [_as_understood(item, settings) for item in islice(source.read(settings.read_options), ROWS)]
        except SourceError as error:
            terminal.complain(str(error), source.location)
            readable = False
            continue
        shown += 1
        if as_json:
            terminal.print_json({"source": source.location, "columns": mappings, "rows": rows})
        elif shown <= SOURCES:
            _show(source.location, mappings, rows)
    if shown > SOURCES and not as_json:
        terminal.say(f"{shown - SOURCES:,} more sources can be read. --json shows them all.")
    return readable


def _as_understood(item: Item, settings: Settings) -> dict[str, Any]:
    if not isinstance(item, Note):
        return asdict(item)
    text = mask(item.text, identifiers_of(item)) if settings.mask else item.text
    shown = " ".join(text[:TEXT_CHARACTERS].split()) + "…" * (len(text) > TEXT_CHARACTERS)
    return {name: getattr(item, name) for name in _FIELDS} | {"text": shown}


def _show(location: str, mappings: list[dict[str, str]], rows: list[dict[str, Any]]) -> None:
    for mapping in mappings:
        terminal.print_rows([location, "column"], mapping.items())
        print()
    fields = [name for name in (*_FIELDS[1:], "text", "reason") if any(row.get(name) for row in rows)]
    terminal.print_rows(
        ["", *(row["position"] for row in rows)], ([name, *(row.get(name) for row in rows)] for name in fields)
    )
    print()
