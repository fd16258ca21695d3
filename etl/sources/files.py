import hashlib
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from etl.sources.errors import SourceError
from etl.sources.formats import read_parts
from etl.sources.formats.payload import Allowance, Payload
from etl.sources.notes import Item
from etl.sources.options import ReadOptions
from etl.sources.parts import Part, items_of, mappings_of

# 20260304, 2026-03-04, 2026年3月4日, or folders nested as 2026/03/04.
_FOLDER_DATE = re.compile(
    r"(?<!\d)(20\d\d)(?:(\d\d)(\d\d)(?:\d{4}|\d{6})?|[-_./年](\d\d?)[-_./月](\d\d?))(?!\d)", re.ASCII
)


@dataclass(frozen=True)
class FileSource:
    """One file or archive."""

    path: Path

    def __post_init__(self) -> None:
        object.__setattr__(self, "path", Path(self.path))  # A task receives it as a string.

    @property
    def location(self) -> str:
        return str(self.path)

    def fingerprint(self) -> str:
        with _file_errors(), self.path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()

    def dumped_at(self, timezone: str) -> datetime:
        """Copying a file changes its modification time, so a date in its folders' names comes first."""
        for match in reversed(list(_FOLDER_DATE.finditer(self.path.parent.resolve().as_posix()))):
            year, month, day = map(int, filter(None, match.groups()))
            with suppress(ValueError):
                return datetime(year, month, day, 23, 59, 59)  # a day's dump is later than that day's edits
        with _file_errors():
            return datetime.fromtimestamp(self.path.stat().st_mtime, ZoneInfo(timezone)).replace(tzinfo=None)

    def read(self, options: ReadOptions) -> Iterator[Item]:
        with _file_errors():
            yield from items_of(self._parts(options))

    def describe(self, options: ReadOptions) -> list[dict[str, str]]:
        with _file_errors():
            return mappings_of(self._parts(options))

    def _parts(self, options: ReadOptions) -> Iterator[Part]:
        with self.path.open("rb") as stream:
            allowance = Allowance.for_file(stream.seek(0, io.SEEK_END))
            yield from read_parts(Payload(self.path.name, stream, allowance), options)


@contextmanager
def _file_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SourceError(f"the file cannot be read: {error.strerror or 'it is damaged'}") from None
