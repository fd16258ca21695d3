"""Times emrkb itself, always into stores of the benchmark's own."""

import json
import os
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from etl import stages
from etl.settings import Settings
from etl.staging import own_run
from etl.workspace import Workspace

NOTES_PER_VISIT, NOTES_PER_PATIENT = 2, 4
_EMBEDDED = {"warehouse_url": "", "graph_url": ""}


def write_dump(notes: list[str], folder: Path) -> Path:
    def row(number: int, text: str) -> dict[str, str]:
        ids = {"note_id": number, "visit_id": number // NOTES_PER_VISIT, "patient_id": number // NOTES_PER_PATIENT}
        return {name: f"X{value:08}" for name, value in ids.items()} | {"noted_at": "2026-03-04", "text": text}

    path = folder / "notes.jsonl"
    path.write_text("".join(json.dumps(row(*note), ensure_ascii=False) + "\n" for note in enumerate(notes)), "utf-8")
    return path


def time_stages(dump: Path, device: str) -> dict[str, float]:
    """Seconds in each stage, one after another."""
    seconds: dict[str, float] = defaultdict(float)

    def timed(name: str, stage: Callable[..., Any], *arguments: Any) -> Any:
        started = time.perf_counter()
        result = stage(workspace, *arguments)
        seconds[name] += time.perf_counter() - started
        return result

    settings = Settings.load(home=mkdtemp(dir=dump.parent), device=device, databases=[], columns={}, **_EMBEDDED)
    with Workspace(settings) as workspace, own_run(workspace.private_folder("staging")) as run:
        _ = workspace.extractor, workspace.warehouse, workspace.graph
        timed("read", stages.discover, run, [dump])
        for number in range(timed("read", stages.ingest, run)):
            for name, stage in stages.LOADING.items():
                timed(name.replace("_", " "), stage, run.shard(number))
        timed("load warehouse", stages.close, run)
        timed("load graph", stages.load_graph)
    return dict(seconds)


def time_command(dump: Path, device: str, urls: Mapping[str, str] = _EMBEDDED) -> float:
    """Seconds from starting `emrkb run` to its end."""
    settings = {"home": mkdtemp(dir=dump.parent), "device": device, **urls}
    environment = os.environ | {f"EMRKB_{name.upper()}": value for name, value in settings.items()}
    started = time.perf_counter()
    subprocess.run([sys.executable, "-m", "emrkb", "run", dump], env=environment, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


@contextmanager
def throwaway_servers() -> Iterator[dict[str, str]]:
    from tests.services import neo4j, postgres

    with ExitStack() as stack:
        urls = {}
        for name, start in (("warehouse_url", postgres.start), ("graph_url", neo4j.start)):
            server = start()
            stack.callback(server.stop)
            urls[name] = server.url
        yield urls
