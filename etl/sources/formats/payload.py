from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import IO

from etl.sources import limits
from etl.sources.errors import SourceError


@dataclass
class Allowance:
    """How many bytes a file may unpack to, nested archives included."""

    limit: int
    spent: int = 0

    @classmethod
    def for_file(cls, size: int) -> "Allowance":
        return cls(max(limits.UNPACKED_BYTES, limits.UNPACKED_RATIO * size))

    def check(self, size: int) -> None:
        if self.spent + size > self.limit:
            raise SourceError(f"it unpacks to over {self.limit // limits.MIB:,} MiB: unpack or split it first")

    def spend(self, size: int) -> None:
        self.check(size)
        self.spent += size


@dataclass(frozen=True, repr=False)
class Payload:
    """The bytes of a file or of an archive's member."""

    name: str
    stream: IO[bytes]  # seekable
    allowance: Allowance
    depth: int = 0  # how many archives it lies in

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()
