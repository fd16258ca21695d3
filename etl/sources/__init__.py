"""Reads what hospitals export, as one stream of notes. docs/input.md is the manual."""

from etl.sources.database import DatabaseSource
from etl.sources.discovery import Discovery, discover, walk
from etl.sources.errors import SourceError
from etl.sources.files import FileSource
from etl.sources.notes import BadRow, Item, Note, Unread
from etl.sources.options import DateOrder, ReadOptions
from etl.sources.source import Source

__all__ = [
    "BadRow",
    "DatabaseSource",
    "DateOrder",
    "Discovery",
    "FileSource",
    "Item",
    "Note",
    "ReadOptions",
    "Source",
    "SourceError",
    "Unread",
    "discover",
    "walk",
]
