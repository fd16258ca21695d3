"""The DAGs in a real Airflow, a run at a time. tests/slow/test_cluster.py adds the scheduler and its workers."""

import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import dataclass

import pytest

from extraction.corpora.schemas import choose_schema
from extraction.training.making import make_model
from extraction.training.recipe import Recipe
from tests.etl.sources.forms import write
from tests.services.airflow import Airflow
from tests.stores import ROOT, SAMPLES, dump, graph_facts, note, run, sql, texts, warehouse_facts


@dataclass
class DagRun:
    state: str
    tasks: list[tuple[str, str, int]]  # each try: task id, state, number
    log: str

    def ended(self, state):
        return sorted(task for task, ending, _ in self.tasks if ending == state)

    def tries(self, task_id):
        return sorted(number for task, _, number in self.tasks if task == task_id)


@pytest.fixture(scope="module")
def airflow(tmp_path_factory):
    return Airflow(tmp_path_factory.mktemp("airflow"), EMRKB_SETTLE_SECONDS="0", EMRKB_RETRY_SECONDS="0")


@pytest.fixture
def database(airflow):
    with closing(sqlite3.connect(airflow.home / "airflow.db")) as connection:
        yield connection


@pytest.fixture
def inbox(tmp_path):
    (tmp_path / "inbox").mkdir()
    return tmp_path / "inbox"


@pytest.fixture
def workspace(new_workspace):
    return new_workspace()


@pytest.fixture
def run_dag(airflow, database, workspace, inbox):
    def run_dag(dag_id, conf=None, **variables):
        folders = {"EMRKB_HOME": str(workspace.settings.home), "EMRKB_INBOX": str(inbox)}
        log = airflow.run("dags", "test", dag_id, "--conf", json.dumps(conf or {}), **folders, **variables).stdout
        print(log)  # for pytest to show with a failure
        run_id, state = database.execute("SELECT run_id, state FROM dag_run ORDER BY id DESC").fetchall()[0]
        tasks = database.execute("SELECT task_id, state, try_number FROM task_instance WHERE run_id = ?", [run_id])
        return DagRun(state, tasks.fetchall(), log)

    return run_dag


def test_the_three_dags_import(airflow, database):
    airflow.require("dags", "reserialize")
    assert database.execute("SELECT stacktrace FROM import_error").fetchall() == []
    dags = sorted(dag_id for (dag_id,) in database.execute("SELECT dag_id FROM dag"))
    assert dags == ["emrkb_archive", "emrkb_nightly", "emrkb_reprocess"]


def test_a_night_loads_the_stores_that_airflows_connections_name(
    run_dag, inbox, postgres_url, neo4j_url, new_workspace
):
    shutil.copytree(SAMPLES, inbox / "today")
    night = run_dag(
        "emrkb_nightly",
        AIRFLOW_CONN_EMRKB_WAREHOUSE=postgres_url,
        AIRFLOW_CONN_EMRKB_GRAPH=neo4j_url,
        EMRKB_SHARD_CHARACTERS="500",
    )
    assert night.state == "success"
    assert night.tries("nightly.extract") == [1, 1]  # two bundles of shards

    servers, serial = new_workspace(warehouse_url=postgres_url, graph_url=neo4j_url), new_workspace()
    run(serial, SAMPLES)
    assert warehouse_facts(servers) == warehouse_facts(serial)
    assert graph_facts(servers) == graph_facts(serial)


def test_an_empty_night_is_a_quiet_success(run_dag, workspace):
    assert run_dag("emrkb_nightly").state == "success"
    assert sql(workspace, "SELECT kind, notes_read, warnings FROM runs") == [("nightly", 0, None)]


def test_a_broken_file_fails_the_run_but_not_the_other_files(run_dag, workspace, inbox, airflow, database):
    write(inbox / "欧阳晓岚.csv", '文书内容\n"患者欧阳晓岚，诊为')
    dump(inbox / "赵铁柱.jsonl", note("1", "患者赵铁柱，男，诊为肺炎。", "BA55667788"))
    night = run_dag("emrkb_nightly")
    assert (night.state, night.ended("failed"), night.tries("conclude")) == ("failed", ["conclude"], [1])
    assert "RunError: Source " in night.log
    assert texts(workspace) == ["患者***，男，诊为肺炎。"]
    assert list(workspace.private_folder("staging").iterdir()) == []

    kept = "\n".join([night.log, *database.iterdump(), *(log.read_text() for log in airflow.home.rglob("*.log"))])
    secrets = ["欧阳晓岚", "赵铁柱", "BA55667788", "肺炎", str(inbox)]
    escaped = [json.dumps(secret).strip('"') for secret in secrets]
    assert [secret for secret in secrets + escaped if secret in kept] == []


def test_a_failed_mapped_task_fails_the_run_and_leaves_its_file_for_the_next(run_dag, workspace, inbox):
    dump(inbox / "a.jsonl", note("1", "头痛。"))
    night = run_dag("emrkb_nightly", EMRKB_DEVICE="abacus")
    assert (night.state, night.ended("failed")) == ("failed", ["nightly.extract"])
    assert night.tries("nightly.extract") == [1]
    assert {"close", "load_graph", "conclude"} <= set(night.ended("upstream_failed"))
    assert run(workspace, inbox)["notes_loaded"] == 1


def test_a_connection_lost_in_mid_run_is_not_replaced_by_an_embedded_store(run_dag, workspace, inbox, postgres_url):
    dump(inbox / "a.jsonl", note("1", "头痛。"))
    night = run_dag(
        "emrkb_nightly",
        PYTHONPATH=str(ROOT),
        AIRFLOW__SECRETS__BACKEND="tests.dags.failing_vault.FailingVault",
        VAULT_WAREHOUSE_URL=postgres_url,
    )
    assert (night.state, night.tries("ingest")) == ("failed", [1, 2, 3, 4])
    assert not (workspace.settings.home / "warehouse").exists()


def test_the_archive_dag_loads_a_range_of_dates(run_dag, workspace, tmp_path):
    for day in range(1, 5):
        dump(tmp_path / "archive" / f"2024-03-0{day}" / "a.jsonl", note(str(day), f"头痛{day}天。"))
    conf = {"path": str(tmp_path / "archive"), "since": "2024-03-02", "until": "2024-03-03"}
    assert run_dag("emrkb_archive", conf).state == "success"
    assert texts(workspace) == ["头痛2天。", "头痛3天。"]


def test_the_reprocess_dag_redoes_outdated_notes(run_dag, workspace, new_workspace, inbox):
    unmasked = new_workspace(home=workspace.settings.home, mask=False)
    run(unmasked, dump(inbox / "a.jsonl", note("1", "患者赵铁柱，男，诊为肺炎。")))
    assert run_dag("emrkb_reprocess").state == "success"
    assert texts(workspace) == ["患者***，男，诊为肺炎。"]


def test_a_dag_runs_a_model_folder_of_another_architecture_and_other_types(run_dag, workspace, inbox, tmp_path):
    labels = [
        {"text": f"{lead}痛风", "entities": [{"start": 2, "end": 4, "type": "病"}], "relations": []}
        for lead in ("否认", "诊为")
    ]
    model = make_model(Recipe("hmm", choose_schema(labels), labels * 5, labels), tmp_path / "model", "cpu")
    dump(inbox / "a.jsonl", note("1", "否认痛风"), note("2", "诊为痛风"))
    assert run_dag("emrkb_archive", {"path": str(inbox)}, EMRKB_MODEL=str(model.path)).state == "success"
    assert sorted(sql(workspace, "SELECT type, assertion FROM entities")) == [("病", "absent"), ("病", "present")]
