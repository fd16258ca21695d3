"""The notes that a benchmark runs on."""

from itertools import cycle
from pathlib import Path

from etl.sources import Note, ReadOptions, discover


def gather_notes(paths: list[Path], characters: int) -> list[str]:
    """All the notes, and more rounds of them until there are enough characters."""
    items = (item for source in discover(paths).sources for item in source.read(ReadOptions()))
    notes = [item.text for item in items if isinstance(item, Note)]
    missing = characters - sum(map(len, notes))
    for text in cycle(notes.copy()):
        if missing <= 0:
            break
        notes.append(text)
        missing -= len(text)
    return notes
