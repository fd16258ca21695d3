"""A load costs what it brings, not what the stores already hold."""

import sys
import time
from dataclasses import replace
from itertools import count

import pyarrow.compute as pc
import pytest

from etl import facts, stages
from etl.staging import own_run
from tests.services import neo4j, postgres
from tests.slow.commands import invented_dump, start_run
from tests.stores import cypher, sql
from warehouse import loading

pytestmark = pytest.mark.slow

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
        return loading.Shard(
            *tables, workspace.model_version, "clinical", 0, facts.graph_schema(workspace.model.config.schema)
        )


def test_loading_into_a_large_base(postgres_url, neo4j_url, new_workspace, tmp_path):
    workspace = new_workspace(warehouse_url=postgres_url, graph_url=neo4j_url)
    shard, rounds = extracted_shard(workspace, invented_dump(tmp_path / "in", 1000)), count()

    def replay():
        """The same 1,000 notes for new patients, so that every concept is a hub."""
        patients = pc.binary_join_element_wise(shard.notes["patient"], str(next(rounds)), "-")
        notes = shard.notes.set_column(shard.notes.column_names.index("patient"), "patient", patients)
        assert loading.load(workspace.warehouse, replace(shard, notes=notes))["notes_loaded"] == 1000

    def seconds_for_1000_more():
        started = time.perf_counter()
        replay()
        stages.load_graph(workspace)
        return time.perf_counter() - started

    # The first loads also warm the server up; of several tries the quickest is the least disturbed.
    seconds_for_1000_more(), seconds_for_1000_more()
    small = min(seconds_for_1000_more() for _ in range(3))
    for _ in range(195):
        replay()
    stages.load_graph(workspace)
    assert sql(workspace, "SELECT count(*) FROM notes") == [(200_000,)]
    large = min(seconds_for_1000_more() for _ in range(3))
    ((hub,),) = cypher(workspace, "MATCH (:Disease {name: '高血压'})<-[e]-(:Visit) RETURN count(e)")
    print(f"1,000 notes: {small:.2f} s into 2,000, {large:.2f} s into 200,000; 高血压 touches {hub:,} visits")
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

    small, large = peak_megabytes(5000), peak_megabytes(50_000)
    print(f"peak memory: {small:.0f} MB for 5,000 notes, {large:.0f} MB for 50,000")
    assert large <= 1.15 * small
