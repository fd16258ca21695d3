from benchmarks.staged import extract_once, fill_warehouse, scratch_workspace
from benchmarks.warehouse_load import _FILLED_BY_A_LOAD, race
from tests.stores import sql
from tests.warehouse.dumps import TEXTS


def test_both_sides_write_every_table_of_a_load(tmp_path):
    extracted = extract_once(TEXTS, tmp_path)
    with scratch_workspace(tmp_path) as workspace:
        fill_warehouse(workspace, extracted)
        assert all(sql(workspace, f"SELECT 1 FROM {name}") for name in _FILLED_BY_A_LOAD)
    result = race(extracted, tmp_path, "", rounds=1)
    assert result.what == "Load SQLite"
    assert min(result.seconds, result.peer_seconds) > 0
