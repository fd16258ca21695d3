"""The stages of the job, which `emrkb run` and the DAG both call:

discover → ingest → for each shard (prepare → extract → validate → load_warehouse) → close → load_graph
"""

from etl.stages.closing import Summary, close, load_graph
from etl.stages.discovery import discover
from etl.stages.ingestion import ingest
from etl.stages.shards import extract, load_warehouse, prepare, validate

__all__ = ["Summary", "close", "discover", "extract", "ingest", "load_graph", "load_warehouse", "prepare", "validate"]
