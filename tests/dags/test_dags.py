"""The DAG in a real Airflow, into real PostgreSQL and Neo4j."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.etl.sources.forms import write
from tests.stores import ROOT, SAMPLES, dump, graph_facts, note, run, texts, warehouse_facts


@pytest.fixture(scope="module")
def airflow(tmp_path_factory):
    home = tmp_path_factory.mktemp("airflow")
    environment = {
        "AIRFLOW_HOME": str(home),
        "AIRFLOW__CORE__DAGS_FOLDER": str(ROOT / "dags"),
        "AIRFLOW__CORE__LOAD_EXAMPLES": "false",
    }

    def call(*arguments, **variables):
        command = [Path(sys.executable).with_name("airflow"), *arguments]
        return subprocess.run(
            command, env=os.environ | environment | variables, cwd=home, capture_output=True, text=True
        )

    assert call("db", "migrate").returncode == 0
    call.home = home
    return call


def test_a_full_night_an_empty_one_and_a_broken_file(airflow, postgres_url, neo4j_url, new_workspace, tmp_path):
    inbox = shutil.copytree(SAMPLES, tmp_path / "inbox")
    servers = new_workspace(warehouse_url=postgres_url, graph_url=neo4j_url)

    def night():
        done = airflow(
            *("dags", "test", "emrkb_nightly"),
            EMRKB_HOME=str(servers.settings.home),
            EMRKB_INBOX=str(inbox),
            EMRKB_WAREHOUSE_URL=postgres_url,
            EMRKB_GRAPH_URL=neo4j_url,
            EMRKB_SETTLE_SECONDS="0",
            EMRKB_SHARD_CHARACTERS="500",
        )
        return done.returncode, done.stdout + done.stderr

    code, log = night()
    assert code == 0, log
    embedded = new_workspace()
    run(embedded, SAMPLES)
    assert warehouse_facts(servers) == warehouse_facts(embedded)
    assert graph_facts(servers) == graph_facts(embedded)

    code, log = night()
    assert code == 0, log

    write(inbox / "欧阳晓岚.csv", '文书内容\n"患者欧阳晓岚，诊为')
    dump(inbox / "赵铁柱.jsonl", note("1", "患者赵铁柱，男，诊为肺炎。", "BA55667788"))
    code, log = night()
    assert code == 1
    assert "RunError: Source " in log
    assert "患者***，男，诊为肺炎。" in texts(servers)
    with closing(sqlite3.connect(airflow.home / "airflow.db")) as database:
        extractions = "SELECT count(*) FROM task_instance WHERE task_id LIKE '%extract' AND state = 'success'"
        assert database.execute(extractions).fetchone() == (3,)  # two bundles of shards, none, then one
        stored = "\n".join(database.iterdump())
    secrets = "欧阳晓岚", "赵铁柱", "BA55667788", "肺炎", r"\u6b27", r"\u8d75", str(inbox)
    assert [secret for secret in secrets if secret in log + stored] == []
    assert list(servers.private_folder("staging").iterdir()) == []
