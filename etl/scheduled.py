"""The stages as a scheduler calls them: each in a process of its own, passing plain data that names no patient."""

import logging
import math
from datetime import date
from pathlib import Path
from typing import TypedDict

from etl import stages
from etl.errors import RunError, SettingsError
from etl.plan import Notice, Plan
from etl.staging import Staged, new_run
from etl.workspace import Workspace
from extraction.inference.threads import map_ahead
from warehouse.errors import StoreUnavailableError

log = logging.getLogger(__name__)

# Worth another try: a store or a disk that is away, or full.
TRANSIENT = (StoreUnavailableError, OSError)
# A task costs a second or two to start, and Airflow maps over at most 1,024 items.
MIN_SHARDS_PER_TASK, MAX_TASKS = 8, 1000


class Bundle(TypedDict):
    """The shards that one mapped task works on."""

    run: str
    kind: str
    start: int
    stop: int


def discover_nightly(workspace: Workspace) -> str:
    """Returns the name of the run's staging folder, as the other beginnings do."""
    settings, run = workspace.settings, new_run(workspace.shared_staging)
    stages.discover(workspace, run, [] if settings.databases and not settings.inbox else [_inbox(workspace)], "nightly")
    return run.name


def discover_archive(workspace: Workspace, path: str | None, since: str | None, until: str | None) -> str:
    """Without a path, in the inbox."""
    run = new_run(workspace.shared_staging)
    first, last = (date.fromisoformat(day) if day else None for day in (since, until))
    stages.discover(workspace, run, [Path(path) if path else _inbox(workspace)], "backfill", first, last)
    return run.name


def select_outdated(workspace: Workspace) -> str:
    run = new_run(workspace.shared_staging)
    stages.select_outdated(workspace, run)
    return run.name


def ingest(workspace: Workspace, run: str) -> str:
    stages.ingest(workspace, workspace.shared_staging / run)
    return run


def bundles(workspace: Workspace, run: str, kind: str) -> list[Bundle]:
    """None, if the run is of another kind."""
    plan = Plan.load(workspace.shared_staging / run, "ingested")
    shards = plan.shards if plan.kind == kind else 0
    step = max(MIN_SHARDS_PER_TASK, math.ceil(shards / MAX_TASKS))
    return [Bundle(run=run, kind=kind, start=first, stop=min(first + step, shards)) for first in range(0, shards, step)]


def on_shards(workspace: Workspace, step: str, bundle: Bundle) -> Bundle:
    stage = (stages.REPROCESSING if bundle["kind"] == "reprocess" else stages.LOADING)[step]

    def work_on(shard: Staged) -> None:
        stage(workspace, shard)
        shard.write_json(step, "done")

    shards = map((workspace.shared_staging / bundle["run"]).shard, range(bundle["start"], bundle["stop"]))
    waiting = [shard for shard in shards if not shard.has_json(step)]  # a retry takes up where the last try stopped
    if step == "extract":  # one shard is too little to keep a GPU busy
        list(map_ahead(work_on, waiting, workspace.extractor.shards_at_once))
    else:
        for shard in waiting:
            work_on(shard)
    return bundle


def close(workspace: Workspace, run: str) -> dict[str, object]:
    summary = stages.close(workspace, workspace.shared_staging / run)
    for warning in summary.warnings:
        log.warning("%s", warning.anonymous())
    log.info("Summary: %s", summary.counts)
    return {**summary.counts, "failures": [*map(Notice.anonymous, summary.failures)]}


def load_graph(workspace: Workspace) -> None:
    if workspace.settings.load_graph:
        stages.load_graph(workspace)


def conclude(workspace: Workspace, run: str, summary: dict[str, list[str]]) -> None:
    """Fails the run if a source failed, once the others have reached both stores."""
    (workspace.shared_staging / run).remove()
    if failures := summary["failures"]:
        raise RunError("\n".join([*failures, "`emrkb status` names the files."]))


def _inbox(workspace: Workspace) -> Path:
    if not workspace.settings.inbox:
        raise SettingsError("Set EMRKB_INBOX to the folder that the hospital's dumps arrive in.")
    return workspace.settings.inbox
