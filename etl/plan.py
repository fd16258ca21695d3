"""What a run set out to read and how that went, kept in its staging folder between stages."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Self

from pydantic import TypeAdapter

from etl.staging import Staged
from warehouse.ledger import Entry


@dataclass
class Notice:
    """Something for the operator. `location` is for their terminal alone; logs cite `source_id`."""

    location: str
    message: str
    source_id: int | None = None


@dataclass
class Reading:
    entry: Entry
    path: str | None  # None for a database, whose URL stays in the settings
    copies: int = 1


@dataclass
class Plan:
    readings: list[Reading] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    shard_sizes: list[int] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)
    failures: list[Notice] = field(default_factory=list)

    def save(self, run: Staged, stage: str) -> None:
        run.write_json(stage, TypeAdapter(Plan).dump_python(self))

    @classmethod
    def load(cls, run: Staged, stage: str) -> Self:
        return TypeAdapter(cls).validate_python(run.read_json(stage))

    def count_again(self, entry: Entry, copies: int) -> None:
        """The rows of a file whose content has been read before."""
        self.counts.update(notes_read=copies * entry.rows_read, notes_rejected=copies * entry.rows_rejected)
        self.counts["notes_unchanged"] += copies * (entry.rows_read - entry.rows_rejected)
