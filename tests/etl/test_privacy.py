import json
import logging
import stat

from etl.job import run_job
from tests.etl.sources.forms import write
from tests.stores import cypher, dump, note, sql
from warehouse.tables import metadata

PLANTED = ["欧阳晓岚", "110101199003074477", "13812345678", "ZY88001234", "BA55667788", "WS99887766", "赵铁柱"]
TEXT = (
    "患者欧阳晓岚，女，身份证号110101199003074477，电话１３８１２３４５６７８。住院号ZY88001234，病案BA55667788。"
    "欧阳\u200b晓岚诊为高血压，予氨氯地平。文书WS99887766。主治医师：赵铁柱"
)
OPERATORS_TABLES = {"crosswalk", "ledger", "rejects", "runs"}


def test_planted_identifiers_reach_neither_store_nor_logs_nor_errors(workspace, tmp_path, caplog):
    caplog.set_level(logging.INFO)
    row = note("WS99887766", TEXT, "BA55667788", visit_id="ZY88001234", 姓名="欧阳晓岚", note_type="欧阳晓岚入院记录")
    dump(tmp_path / "in" / "欧阳晓岚.jsonl", row, row | {"noted_at": "欧阳晓岚"})
    write(tmp_path / "in" / "赵铁柱.csv", f'病案号,文书内容\nBA55667788,"{TEXT}')
    write(tmp_path / "in" / "BA55667788.csv", f"BA55667788,{TEXT}\n")
    summary = run_job(workspace, [tmp_path / "in"])
    assert (summary.counts["notes_loaded"], summary.counts["notes_rejected"], len(summary.failures)) == (1, 1, 2)

    shown = [sql(workspace, f"SELECT * FROM {table}") for table in metadata.tables.keys() - OPERATORS_TABLES]
    shown += [sql(workspace, "SELECT position, reason FROM rejects"), sql(workspace, "SELECT error FROM ledger")]
    shown += [cypher(workspace, "MATCH (n) RETURN n"), cypher(workspace, "MATCH ()-[e]->() RETURN e")]
    shown += [caplog.text, [notice.message for notice in summary.failures + summary.warnings]]
    everything = json.dumps(shown, ensure_ascii=False, default=str)
    assert [secret for secret in [*PLANTED, "１３８１２", "晓岚"] if secret in everything] == []
    assert sql(workspace, "SELECT length(text) FROM notes") == [(len(TEXT),)]
    assert cypher(workspace, "MATCH (:Visit)-[:HAS_DISEASE]->(d) RETURN d.name") == [("高血压",)]


def test_the_data_folder_is_private_and_staging_goes(new_workspace, tmp_path):
    workspace, open_to_others = new_workspace(), set()

    def inspect(*_):
        home = workspace.settings.home
        data = [path for path in home.rglob("*") if path.is_dir() or path.stat().st_size]
        open_to_others.update(
            path for path in (home, *data) if path.exists() and stat.S_IMODE(path.stat().st_mode) & 0o077
        )

    run_job(workspace, [dump(tmp_path / "notes.jsonl", note("1", TEXT))], inspect)
    inspect()
    assert open_to_others == set()
    assert list(workspace.private_folder("staging").iterdir()) == []
