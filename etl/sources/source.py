from collections.abc import Iterator
from datetime import datetime
from typing import Protocol

from etl.sources.notes import Item
from etl.sources.options import ReadOptions


class Source(Protocol):
    """A file, an archive or a database table. What cannot be read raises `SourceError`."""

    @property
    def location(self) -> str:
        """Where it is. For the operator only: files get named after patients."""

    def fingerprint(self) -> str:
        """The SHA-256 by which the ledger knows it."""

    def dumped_at(self, timezone: str) -> datetime:
        """When the hospital exported it, in naive hospital time."""

    def read(self, options: ReadOptions) -> Iterator[Item]:
        """Stream its rows. A truncated file raises only after the rows before the cut."""

    def describe(self, options: ReadOptions) -> list[dict[str, str]]:
        """The field → column mapping of each table in it."""
