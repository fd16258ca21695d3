"""Times the whole job, always into stores of the benchmark's own."""

import json
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from benchmarks.growth import grown
from benchmarks.processes import Cost, run_emrkb
from benchmarks.rows import Growth
from benchmarks.servers import throwaway_servers
from benchmarks.workspaces import scratch_workspace
from etl import stages
from etl.staging import own_run

NOTES_PER_VISIT, NOTES_PER_PATIENT = 2, 4
# Unless a row says otherwise, every sentence is read, however often it recurs.
_PLAIN = {"device": "cpu", "reuse_repeats": False}


def write_dump(notes: list[str], folder: Path) -> Path:
    def row(number: int, text: str) -> dict[str, str]:
        ids = {"note_id": number, "visit_id": number // NOTES_PER_VISIT, "patient_id": number // NOTES_PER_PATIENT}
        return {name: f"X{value:08}" for name, value in ids.items()} | {"noted_at": "2026-03-04", "text": text}

    path = folder / "notes.jsonl"
    path.write_text("".join(json.dumps(row(*note), ensure_ascii=False) + "\n" for note in enumerate(notes)), "utf-8")
    return path


def time_run(dump: Path, folder: Path, **settings: object) -> Cost:
    return run_emrkb("run", dump, home=Path(mkdtemp(dir=folder)), **_PLAIN | settings)


def time_stages(dump: Path, folder: Path) -> dict[str, float]:
    """Seconds in each stage when they run one after another, which in `emrkb run` they do not."""
    seconds: dict[str, float] = defaultdict(float)

    def timed(name: str, stage: Callable[..., Any], *arguments: Any) -> Any:
        started = time.perf_counter()
        result = stage(workspace, *arguments)
        seconds[name] += time.perf_counter() - started
        return result

    with scratch_workspace(folder, **_PLAIN) as workspace, own_run(workspace.private_folder("staging")) as run:
        _ = workspace.extractor, workspace.warehouse, workspace.graph
        timed("read", stages.discover, run, [dump])
        for number in range(timed("read", stages.ingest, run)):
            for name, stage in stages.LOADING.items():
                timed(name.replace("_", " "), stage, run.shard(number))
        timed("load warehouse", stages.close, run)
        timed("load graph", stages.load_graph)
    return dict(seconds)


def measure_growth(notes: list[str], folder: Path) -> Iterator[Growth]:
    dumps = [write_dump(notes * times, Path(mkdtemp(dir=folder))) for times in (1, 10)]
    yield grown("emrkb run, embedded stores", f"{len(notes):,} notes", (time_run(dump, folder) for dump in dumps))
    yield grown("emrkb run, the servers", f"{len(notes):,} notes", (time_into_servers(dump, folder) for dump in dumps))


def time_into_servers(dump: Path, folder: Path) -> Cost:
    """New ones, whose Java is cold."""
    with throwaway_servers() as urls:
        return time_run(dump, folder, **urls)
