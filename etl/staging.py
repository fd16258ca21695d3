"""Where a run's stages leave tables for each other. It holds unmasked text, so it is private and short-lived."""

import json
import os
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import pyarrow as pa
from filelock import FileLock, Timeout
from pyarrow import fs, parquet

from etl.errors import SettingsError

# A failed DAG run keeps its folder this long, so that its tasks can be cleared and run again.
KEPT_DAYS = 7


@dataclass(frozen=True)
class Staged:
    """A folder on disk or in S3. No stage overwrites an earlier one's files, so any stage can be repeated."""

    files: fs.FileSystem
    path: str

    @classmethod
    def at(cls, location: str | Path) -> Self:
        if "://" not in str(location):
            return cls(fs.LocalFileSystem(), Path(location).absolute().as_posix())
        os.environ.setdefault("AWS_EC2_METADATA_DISABLED", "true")  # or the S3 client would look for a cloud's
        try:
            return cls(*fs.FileSystem.from_uri(str(location)))
        except ValueError:
            raise SettingsError("Write EMRKB_STAGING as a path, or as s3://bucket/folder?region=…") from None

    def __truediv__(self, name: str) -> "Staged":
        return Staged(self.files, f"{self.path}/{name}")

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    def shard(self, number: int) -> "Staged":
        return self / f"shard-{number:06}"

    def write(self, name: str, table: pa.Table) -> None:
        with self._create(f"{name}.parquet") as file:
            parquet.write_table(table, file)

    def read(self, name: str) -> pa.Table:
        with self.files.open_input_file(f"{self.path}/{name}.parquet") as file:
            return parquet.ParquetFile(file).read(use_threads=False)

    def write_json(self, name: str, data: Any) -> None:
        with self._create(f"{name}.json") as file:
            file.write(json.dumps(data, default=str).encode())

    def read_json(self, name: str) -> Any:
        with self.files.open_input_stream(f"{self.path}/{name}.json") as file:
            return json.loads(file.read())

    def has_json(self, name: str) -> bool:
        return self.files.get_file_info(f"{self.path}/{name}.json").is_file

    def contents(self, recursive: bool = False) -> list[fs.FileInfo]:
        return self.files.get_file_info(fs.FileSelector(self.path, allow_not_found=True, recursive=recursive))

    def drop_tables(self) -> None:
        for file in self.contents():
            if file.extension == "parquet":
                self.files.delete_file(file.path)

    def remove(self) -> None:
        with suppress(FileNotFoundError):
            self.files.delete_dir(self.path)

    @contextmanager
    def _create(self, name: str) -> Iterator[Any]:
        """A file appears whole or not at all."""
        if not isinstance(self.files, fs.LocalFileSystem):
            buffer = pa.BufferOutputStream()
            yield buffer
            with self.files.open_output_stream(f"{self.path}/{name}") as upload:
                upload.write(buffer.getvalue())
            return
        unfinished = Path(self.path, f"{name}.part")
        unfinished.parent.mkdir(mode=0o700, exist_ok=True)
        unfinished.touch(mode=0o600)
        with unfinished.open("wb") as file:
            yield file
        unfinished.replace(Path(self.path, name))


def new_run(staging: Staged) -> Staged:
    """A folder that outlives this process. Those that earlier runs abandoned are removed."""
    for folder in staging.contents():
        with suppress(FileNotFoundError, FileExistsError, Timeout):  # another run may be removing it too
            if folder.base_name.startswith("run-") and _is_abandoned(staging / folder.base_name):
                (staging / folder.base_name).remove()
    run = staging / f"run-{secrets.token_hex(6)}"
    run.write_json("started", time.time())
    return run


@contextmanager
def own_run(staging: Path) -> Iterator[Staged]:
    """A local folder that ends with this process or, if that is killed, when the next run starts."""
    run = new_run(Staged.at(staging))
    try:
        with FileLock(Path(run.path, "alive")):
            run.write_json("owner", os.getpid())
            yield run
    finally:
        run.remove()


def _is_abandoned(run: Staged) -> bool:
    if run.has_json("owner"):
        with FileLock(Path(run.path, "alive"), blocking=False):
            return True
    written = [file.mtime.timestamp() for file in run.contents(recursive=True) if file.is_file]
    return time.time() - max(written, default=time.time()) > KEPT_DAYS * 86400
