"""The whole job in one process."""

from collections.abc import Callable, Iterable
from contextlib import closing
from datetime import date
from functools import partial
from pathlib import Path

from etl import stages
from etl.plan import Notice
from etl.staging import Staged, own_run
from etl.workspace import Workspace
from extraction.inference.threads import map_ahead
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
    _ = workspace.extractor  # before several threads ask for it at once
    with own_run(workspace.private_folder("staging")) as run:
        return _finish(workspace, run, stages.select_outdated(workspace, run), stages.REPROCESSING, report)


def _finish(
    workspace: Workspace, run: Staged, shards: int, steps: stages.ShardStages, report: Report
) -> stages.Summary:
    prepare, extract, *later = steps.values()

    def put_through(stage: Callable[[Workspace, Staged], None], shard: Staged) -> Staged:
        stage(workspace, shard)
        return shard

    # Only extraction leaves this thread, so the warehouse sees the same steps in the same order on any machine.
    prepared = (put_through(prepare, run.shard(number)) for number in range(shards))
    report("Extracting", 0)
    with closing(map_ahead(partial(put_through, extract), prepared)) as extracted:
        for done, shard in enumerate(extracted, start=1):
            for stage in later:
                stage(workspace, shard)
            report("Extracting", done / shards)
    summary = stages.close(workspace, run)
    if workspace.settings.load_graph:
        try:
            report("Graph", 0)
            stages.load_graph(workspace, partial(report, "Graph"))
        except StoreError as error:
            summary.failures.append(Notice(f"The warehouse is loaded, but the graph is behind it. {error}"))
    return summary
