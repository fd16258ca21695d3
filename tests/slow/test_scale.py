"""A load costs what it brings, not what the stores already hold."""

import sys
import time
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from statistics import median

import pyarrow.compute as pc
import pytest

from etl import stages, storing
from etl.staging import own_run
from tests.services import neo4j, postgres
from tests.slow.commands import invented_dump, start_run
from tests.stores import cypher, sql
from warehouse import loading

pytestmark = pytest.mark.slow
ROUNDS = count()
HUB = "诊为高血压，予氨氯地平。"  # in every note

# A small parent of its own: a process forked from pytest would count pytest's size as its peak.
MEASURED = [
    sys.executable,
    "-c",
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)",
]


def extracted_shard(workspace, dump):
    with own_run(workspace.private_folder("staging")) as run:
        stages.discover(workspace, run, [dump])
        assert stages.ingest(workspace, run) == 1
        for step in ("clean_and_split", "extract", "validate"):
            stages.LOADING[step](workspace, run.shard(0))
        tables = map(run.shard(0).read, ("notes", "entities", "relations", "rejects"))
        model = storing.describe_model(workspace.model_version, workspace.model.config.schema)
        return loading.Shard(*tables, model, 0, workspace.settings.now())


def replay(workspace, shard, thousands):
    """The same 1,000 notes for new patients, so that every concept is a hub. Returns the seconds it took."""
    started = time.perf_counter()
    for _ in range(thousands):
        patients = pc.binary_join_element_wise(shard.notes["patient"], str(next(ROUNDS)), "-")
        notes = shard.notes.set_column(shard.notes.column_names.index("patient"), "patient", patients)
        assert storing.store_shard(workspace.warehouse, replace(shard, notes=notes))["notes_loaded"] == 1000
    stages.load_graph(workspace)
    return time.perf_counter() - started


def test_loading_into_a_large_base(postgres_server, new_workspace, tmp_path):
    def seconds_for_1000_more(workspace, shard):
        return median(replay(workspace, shard, 1) for _ in range(3))

    @contextmanager
    def empty_stores():
        neo4j.delete_all_nodes(server)
        with (
            postgres.fresh_database(postgres_server) as url,
            new_workspace(warehouse_url=url, graph_url=server.url) as own,
        ):
            yield own, extracted_shard(own, invented_dump(tmp_path / "in", 1000, HUB))

    server = neo4j.start()
    try:
        with empty_stores() as stores:
            replay(*stores, 15)  # Java is slow until it is warm, which would flatter the large base
        with empty_stores() as stores:
            replay(*stores, 2)
            small = seconds_for_1000_more(*stores)
            replay(*stores, 195)
            assert sql(stores[0], "SELECT count(*) FROM notes") == [(200_000,)]
            hub = "MATCH (:Disease {name: '高血压'})<-[e:HAS_DISEASE]-() RETURN count(e) > 90000"
            assert cypher(stores[0], hub) == [(True,)]
            large = seconds_for_1000_more(*stores)
    finally:
        server.stop()
    print(f"1,000 notes: {small:.2f} s into 2,000, {large:.2f} s into 200,000")
    assert large <= 1.5 * small


def test_memory_does_not_grow_with_the_input(postgres_server, new_workspace, tmp_path):
    def peak_megabytes(notes):
        server = neo4j.start()
        try:
            with postgres.fresh_database(postgres_server) as url:
                workspace = new_workspace(warehouse_url=url, graph_url=server.url)
                process = start_run(workspace, invented_dump(tmp_path / str(notes), notes), wrapper=MEASURED)
                _, errors = process.communicate()
                assert process.returncode == 0, errors
                return int(errors.split()[-1]) / 1024
        finally:
            server.stop()

    # The smaller has enough shards for extraction and loading to overlap fully.
    small, large = peak_megabytes(10_000), peak_megabytes(100_000)
    print(f"peak memory: {small:.0f} MB for 10,000 notes, {large:.0f} MB for 100,000")
    assert large <= 1.15 * small
