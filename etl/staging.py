"""Where a run's stages leave tables for each other. It holds unmasked text, so it is private and short-lived."""

import json
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from shutil import rmtree
from typing import Any

import pyarrow as pa
from filelock import FileLock, Timeout
from pyarrow import parquet

# A failed DAG run keeps its folder this long, so that its tasks can be cleared and run again.
KEPT_DAYS = 7


@dataclass(frozen=True)
class Staged:
    """A run's folder, or a shard's within it. Nothing is overwritten by a later stage, so any can be repeated."""

    path: Path

    def shard(self, number: int) -> "Staged":
        return Staged(self.path / f"shard-{number:06}")

    def write(self, name: str, table: pa.Table) -> None:
        with self._create(f"{name}.parquet") as file:
            parquet.write_table(table, file)

    def read(self, name: str) -> pa.Table:
        return parquet.ParquetFile(self.path / f"{name}.parquet").read(use_threads=False)

    def write_json(self, name: str, data: Any) -> None:
        with self._create(f"{name}.json") as file:
            file.write(json.dumps(data, default=str).encode())

    def read_json(self, name: str) -> Any:
        return json.loads((self.path / f"{name}.json").read_bytes())

    def has_json(self, name: str) -> bool:
        return (self.path / f"{name}.json").exists()

    def drop_tables(self) -> None:
        for table in self.path.glob("*.parquet"):
            table.unlink()

    def remove(self) -> None:
        rmtree(self.path, ignore_errors=True)

    @contextmanager
    def _create(self, name: str) -> Iterator[Any]:
        self.path.mkdir(mode=0o700, exist_ok=True)
        unfinished = self.path / f"{name}.part"
        unfinished.touch(mode=0o600)
        with unfinished.open("wb") as file:
            yield file
        unfinished.replace(self.path / name)


def new_run(staging: Path) -> Staged:
    """A folder that outlives this process. Those that earlier runs abandoned are removed."""
    for folder in staging.glob("run-*"):
        with suppress(FileNotFoundError, Timeout):
            if _is_abandoned(folder):
                Staged(folder).remove()
    run = Staged(staging / f"run-{secrets.token_hex(6)}")
    run.path.mkdir(mode=0o700)
    return run


@contextmanager
def own_run(staging: Path) -> Iterator[Staged]:
    """A folder that ends with this process or, if that is killed, when the next run starts."""
    run = new_run(staging)
    try:
        with FileLock(run.path / "alive"):
            (run.path / "owned").touch()
            yield run
    finally:
        run.remove()


def _is_abandoned(folder: Path) -> bool:
    if (folder / "owned").exists():
        with FileLock(folder / "alive", blocking=False):
            return True
    last_used = max(path.stat().st_mtime for path in (folder, *folder.iterdir()))
    return time.time() - last_used > KEPT_DAYS * 86400
