"""Extracts some notes once, so that the later stages can be timed on them again and again."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

from benchmarks.job import write_dump
from benchmarks.workspaces import scratch_workspace
from etl import stages
from etl.staging import Staged, own_run
from etl.workspace import Workspace


class Extracted(NamedTuple):
    dump: Path
    run: Path  # its shards are validated, and never loaded from here


def extract_once(notes: list[str], folder: Path) -> Extracted:
    own = Path(mkdtemp(dir=folder))
    extracted = Extracted(write_dump(notes, own), own / "run")
    with scratch_workspace(own) as workspace, validated(workspace, extracted.dump) as (run, _):
        shutil.copytree(run.path, extracted.run)
    return extracted


@contextmanager
def validated(workspace: Workspace, dump: Path) -> Iterator[tuple[Staged, list[Staged]]]:
    """A run and its shards, just before their load."""
    with _ingested(workspace, dump) as (run, shards):
        for shard in shards:
            for name in ("clean_and_split", "extract", "validate"):
                stages.LOADING[name](workspace, shard)
        yield run, shards


@contextmanager
def ready_to_load(workspace: Workspace, extracted: Extracted) -> Iterator[tuple[Staged, list[Staged]]]:
    """A run into an empty warehouse and its validated shards, as if this workspace had extracted them."""
    with _ingested(workspace, extracted.dump) as (run, shards):
        for shard in shards:
            shutil.copytree(extracted.run / shard.name, shard.path, dirs_exist_ok=True)
        yield run, shards


@contextmanager
def _ingested(workspace: Workspace, dump: Path) -> Iterator[tuple[Staged, list[Staged]]]:
    with own_run(workspace.private_folder("staging")) as run:
        stages.discover(workspace, run, [dump])
        yield run, [run.shard(number) for number in range(stages.ingest(workspace, run))]
