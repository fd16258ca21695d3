from benchmarks.staged import extract_once, ready_to_load
from benchmarks.workspaces import scratch_workspace
from etl import stages
from tests.stores import run, warehouse_facts


def test_shards_that_were_extracted_once_load_as_a_run_would(tmp_path):
    extracted = extract_once(["诊为高血压，予氨氯地平5mg口服。", "否认糖尿病。"], tmp_path)
    with scratch_workspace(tmp_path) as replayed, scratch_workspace(tmp_path) as whole:
        with ready_to_load(replayed, extracted) as (_, shards):
            for shard in shards:
                stages.LOADING["load_warehouse"](replayed, shard)
        run(whole, extracted.dump)
        assert warehouse_facts(replayed) == warehouse_facts(whole)
