"""The stages of the job, which the command line and the DAGs both call.

A load:       discover → ingest → for each shard LOADING → close → load_graph
Reprocessing: select_outdated → for each shard REPROCESSING → close → load_graph
"""

from collections.abc import Callable

from etl.stages.closing import Summary, close, load_graph
from etl.stages.discovery import discover
from etl.stages.ingestion import ingest
from etl.stages.reprocessing import select_outdated
from etl.stages.shards import extract, load_warehouse, prepare, prepare_stored, reload_warehouse, validate
from etl.staging import Staged
from etl.workspace import Workspace

ShardStages = dict[str, Callable[[Workspace, Staged], None]]
LOADING: ShardStages = {
    "clean_and_split": prepare,
    "extract": extract,
    "validate": validate,
    "load_warehouse": load_warehouse,
}
REPROCESSING: ShardStages = LOADING | {"clean_and_split": prepare_stored, "load_warehouse": reload_warehouse}

__all__ = [
    "LOADING",
    "REPROCESSING",
    "ShardStages",
    "Summary",
    "close",
    "discover",
    "ingest",
    "load_graph",
    "select_outdated",
]
