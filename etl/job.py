"""The whole job in one process."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from etl import stages
from etl.staging import own_run
from etl.workspace import Workspace


def run_job(
    workspace: Workspace, paths: Iterable[Path], report: Callable[[str, float], None] = lambda *_: None
) -> stages.Summary:
    """`report` hears the name of a step and the share of it that is done."""
    _ = workspace.extractor  # a wrong model or device should fail before hours of reading
    with own_run(workspace.private_folder("staging")) as run:
        report("Reading", 0)
        stages.discover(workspace, run, paths)
        sizes = stages.ingest(workspace, run, partial(report, "Reading"))
        for number in range(len(sizes)):
            report("Extracting", number / len(sizes))
            for stage in (stages.prepare, stages.extract, stages.validate, stages.load_warehouse):
                stage(workspace, run.shard(number))
        summary = stages.close(workspace, run)
    report("Graph", 0)
    stages.load_graph(workspace, partial(report, "Graph"))
    return summary
