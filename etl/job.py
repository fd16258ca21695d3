"""The whole job in one process."""

from collections.abc import Callable, Iterable
from datetime import date
from functools import partial
from pathlib import Path

from etl import stages
from etl.plan import Notice
from etl.staging import Staged, own_run
from etl.workspace import Workspace
from warehouse.errors import StoreError

# Hears the name of a step, and the share of it that is done.
Report = Callable[[str, float], None]


def run_job(
    workspace: Workspace,
    paths: Iterable[Path],
    report: Report = lambda *_: None,
    since: date | None = None,
    until: date | None = None,
) -> stages.Summary:
    _ = workspace.extractor  # a wrong model or device should fail before hours of reading
    with own_run(workspace.private_folder("staging")) as run:
        report("Reading", 0)
        stages.discover(workspace, run, paths, since=since, until=until)
        shards = stages.ingest(workspace, run, partial(report, "Reading"))
        return _finish(workspace, run, shards, stages.LOADING, report)


def reprocess(workspace: Workspace, report: Report = lambda *_: None) -> stages.Summary:
    with own_run(workspace.private_folder("staging")) as run:
        return _finish(workspace, run, stages.select_outdated(workspace, run), stages.REPROCESSING, report)


def _finish(
    workspace: Workspace, run: Staged, shards: int, steps: stages.ShardStages, report: Report
) -> stages.Summary:
    for number in range(shards):
        report("Extracting", number / shards)
        for stage in steps.values():
            stage(workspace, run.shard(number))
    summary = stages.close(workspace, run)
    if workspace.settings.load_graph:
        try:
            report("Graph", 0)
            stages.load_graph(workspace, partial(report, "Graph"))
        except StoreError as error:
            summary.failures.append(Notice(f"The warehouse is loaded, but the graph is behind it. {error}"))
    return summary
