"""What a run set out to read and how that went, kept in its staging folder between stages."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter

from etl.staging import Staged
from warehouse.ledger import Entry

# Who started a run. A command is someone waiting for these very files; the others take what there is.
Kind = Literal["command", "nightly", "backfill", "reprocess"]
MAX_NOTICES = 100


@dataclass
class Notice:
    """Something for the operator. `location` is for their terminal and their tables alone."""

    message: str
    location: str | None = None
    source_id: int | None = None

    def __str__(self) -> str:
        return f"{self.location}: {self.message}" if self.location else self.message

    def anonymous(self) -> str:
        """As logs may have it."""
        if self.source_id:
            return f"Source {self.source_id}: {self.message}"
        return f"A file: {self.message}" if self.location else self.message


@dataclass
class Reading:
    entry: Entry
    path: str | None  # None for a database, whose URL stays in the settings
    stamp: str | None  # of the file when it was fingerprinted
    copies: int = 1


@dataclass
class Plan:
    """The readings themselves are saved in pages, so that an archive's never lie in memory together."""

    kind: Kind
    sources: int = 0
    pages: int = 0
    shards: int = 0
    counts: Counter[str] = field(default_factory=Counter)
    warnings: list[Notice] = field(default_factory=list)
    failures: list[Notice] = field(default_factory=list)

    def save(self, run: Staged, stage: str) -> None:
        run.write_json(stage, _PLAN.dump_python(self))

    @classmethod
    def load(cls, run: Staged, stage: str) -> "Plan":
        return _PLAN.validate_python(run.read_json(stage))

    def save_page(self, run: Staged, stage: str, number: int, readings: list[Reading]) -> None:
        run.write_json(f"{stage}-{number}", _PAGE.dump_python(readings))

    def load_pages(self, run: Staged, stage: str) -> Iterator[list[Reading]]:
        return (_PAGE.validate_python(run.read_json(f"{stage}-{number}")) for number in range(self.pages))

    def warn(self, notice: Notice) -> None:
        self._add(notice, self.warnings, "more_warnings")

    def fail(self, notice: Notice) -> None:
        self._add(notice, self.failures, "more_failures")

    def postpone(self, location: str) -> None:
        (self.fail if self.kind == "command" else self.warn)(Notice("not read: it is still being written", location))

    def count_again(self, entry: Entry, copies: int) -> None:
        """The rows of a file whose content has been read before."""
        self.counts.update(notes_read=copies * entry.rows_read, notes_rejected=copies * entry.rows_rejected)
        self.counts["notes_unchanged"] += copies * (entry.rows_read - entry.rows_rejected)

    def _add(self, notice: Notice, notices: list[Notice], overflow: str) -> None:
        if len(notices) < MAX_NOTICES:
            notices.append(notice)
        else:
            self.counts[overflow] += 1


_PLAN, _PAGE = TypeAdapter(Plan), TypeAdapter(list[Reading])


def stamp_of(path: Path) -> str | None:
    """Changes when the file does."""
    try:
        status = path.stat()
    except OSError:
        return None
    return f"{status.st_size} {status.st_mtime_ns}"
