from benchmarks.staged import extract_once, ready_to_load
from benchmarks.warehouse_load import _FILLED_BY_A_LOAD, _race
from benchmarks.workspaces import scratch_workspace
from etl import stages
from tests.stores import run, sql, warehouse_facts


def test_the_timed_load_is_a_runs_and_the_peer_writes_the_same_tables(tmp_path):
    extracted = extract_once(["诊为高血压，予氨氯地平5mg口服。", "否认糖尿病。"], tmp_path)
    with scratch_workspace(tmp_path) as replayed, scratch_workspace(tmp_path) as whole:
        with ready_to_load(replayed, extracted) as (_, shards):
            for shard in shards:
                stages.LOADING["load_warehouse"](replayed, shard)
        run(whole, extracted.dump)
        assert warehouse_facts(replayed) == warehouse_facts(whole)
        assert all(sql(replayed, f"SELECT 1 FROM {name}") for name in _FILLED_BY_A_LOAD)
    race = _race(extracted, tmp_path, "")
    assert (race.what, race.seconds > 0, race.peer_seconds > 0) == ("Load SQLite", True, True)
