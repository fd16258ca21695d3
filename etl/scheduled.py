"""The stages as a scheduler calls them: each in a process of its own, passing plain data that names no patient."""

import logging
import math
from collections.abc import Callable
from typing import TypedDict

from etl import stages
from etl.errors import RunError, SettingsError
from etl.plan import Notice
from etl.settings import Settings
from etl.staging import Staged, new_run
from etl.workspace import Workspace

log = logging.getLogger(__name__)

# A task costs a second or two to start, and Airflow maps over at most 1,024 items.
MIN_SHARDS_PER_TASK, MAX_TASKS = 8, 256


class Bundle(TypedDict):
    """The shards that one mapped task works on."""

    run: str
    start: int
    stop: int


def discover() -> str:
    """Returns the name of the run's staging folder."""
    with _workspace() as workspace:
        settings = workspace.settings
        if not (settings.inbox or settings.databases):
            raise SettingsError("Set EMRKB_INBOX to the folder that the hospital's dumps arrive in.")
        run = new_run(workspace.private_folder("staging"))
        stages.discover(workspace, run, [settings.inbox] if settings.inbox else [], nightly=True)
        return run.path.name


def ingest(run: str) -> list[Bundle]:
    with _workspace() as workspace:
        shards = len(stages.ingest(workspace, _staged(workspace, run)))
    step = max(MIN_SHARDS_PER_TASK, math.ceil(shards / MAX_TASKS))
    return [Bundle(run=run, start=start, stop=min(start + step, shards)) for start in range(0, shards, step)]


def on_shards(stage_name: str, bundle: Bundle) -> Bundle:
    stage: Callable[[Workspace, Staged], None] = getattr(stages, stage_name)
    with _workspace() as workspace:
        for number in range(bundle["start"], bundle["stop"]):
            shard = _staged(workspace, bundle["run"]).shard(number)
            if not shard.has_json("loaded"):
                stage(workspace, shard)
    return bundle


def close(run: str) -> dict[str, object]:
    with _workspace() as workspace:
        staged = _staged(workspace, run)
        summary = stages.close(workspace, staged)
        staged.remove()
    for warning in summary.warnings:
        log.warning("%s", _anonymous(warning))
    log.info("Summary: %s", summary.counts)
    return {**summary.counts, "failures": [*map(_anonymous, summary.failures)]}


def load_graph() -> None:
    with _workspace() as workspace:
        stages.load_graph(workspace)


def check(summary: dict[str, list[str]]) -> None:
    """Fails the run if a source failed, once the others have reached both stores."""
    if failures := summary["failures"]:
        raise RunError("\n".join([*failures, "`emrkb status` names the files."]))


def _workspace() -> Workspace:
    return Workspace(Settings.load())


def _staged(workspace: Workspace, run: str) -> Staged:
    return Staged(workspace.private_folder("staging") / run)


def _anonymous(notice: Notice) -> str:
    if notice.source_id:
        return f"Source {notice.source_id}: {notice.message}"
    return f"A file: {notice.message}" if notice.location else notice.message
