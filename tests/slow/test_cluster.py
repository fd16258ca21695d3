"""A real scheduler and two Celery workers run a three-day backfill and a scheduled night at the same time."""

import json
import time
from contextlib import ExitStack, closing
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pandas as pd
import psycopg2
import pytest

from etl.settings import Settings
from etl.workspace import Workspace
from tests.services import neo4j, postgres, redis
from tests.services.airflow import Airflow
from tests.stores import SAMPLES, dump, graph_facts, run, sql, warehouse_facts

pytestmark = pytest.mark.slow

PATIENCE_SECONDS = 600
# Sizes differ, so that a run's count tells which folder it read. The first and last days are not asked for.
NOTES_A_DAY = {"2024-02-29": 1, "2024-03-01": 2, "2024-03-02": 3, "2024-03-03": 4, "2024-03-04": 1}
DAYS = list(NOTES_A_DAY)[1:-1]


@dataclass
class Cluster:
    airflow: Airflow
    database_url: str
    stores: Workspace
    folder: Path

    def ask(self, query):
        """Of Airflow's own database."""
        with closing(psycopg2.connect(self.database_url)) as connection, connection.cursor() as cursor:
            cursor.execute(query)
            return cursor.fetchall()

    def wait_for(self, count, rows):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.ask(f"SELECT count(*) FROM {rows}")[0][0] < count:
            # Tries that were retried stay as failed rows, outside the working set.
            failed = self.ask("SELECT run_id, task_id FROM task_instance WHERE state = 'failed' AND working_set")
            assert not failed, f"See the logs in {self.airflow.home}"
            assert time.monotonic() < deadline, f"Gave up waiting for {count} of {rows}"
            time.sleep(0.5)


@pytest.fixture(scope="module")
def cluster(postgres_server, neo4j_server, tmp_path_factory):
    """After its four runs have ended, and Airflow has stopped."""
    folder = tmp_path_factory.mktemp("cluster")
    write_dumps(folder)
    neo4j.delete_all_nodes(neo4j_server)
    with ExitStack() as stack:
        database_url, warehouse_url = (stack.enter_context(postgres.fresh_database(postgres_server)) for _ in range(2))
        broker = redis.start()
        stack.callback(broker.stop)
        airflow = configure_airflow(folder, database_url, broker.url)
        airflow.require("connections", "add", "emrkb_warehouse", "--conn-uri", warehouse_url)
        airflow.require("connections", "add", "emrkb_graph", "--conn-uri", neo4j_server.url)
        settings = Settings(home=folder / "reader", warehouse_url=warehouse_url, graph_url=neo4j_server.url)
        cluster = Cluster(airflow, database_url, stack.enter_context(Workspace(settings)), folder)
        with airflow.serving(), airflow.worker("default", slots=2), airflow.worker("inference", slots=1):
            run_a_backfill_and_a_night(cluster)
        yield cluster


def write_dumps(folder):
    """One patient's notes fall on different days, so the runs meet in the same rows and nodes."""
    notes = pd.read_csv(SAMPLES / "notes.csv", dtype=str, keep_default_na=False).to_dict("records")
    for day, count in NOTES_A_DAY.items():
        dump(folder / "archive" / day / "notes.jsonl", *notes[:count])
        del notes[:count]
    dump(folder / "inbox" / "tonight.jsonl", *notes)


def configure_airflow(folder, database_url, broker_url):
    now = datetime.now(ZoneInfo("Asia/Shanghai"))
    return Airflow(
        folder / "airflow",
        AIRFLOW__CORE__EXECUTOR="CeleryExecutor",
        AIRFLOW__CORE__DAGS_ARE_PAUSED_AT_CREATION="true",
        AIRFLOW__CELERY__BROKER_URL=broker_url,
        AIRFLOW__DATABASE__SQL_ALCHEMY_CONN=database_url,
        EMRKB_HOME=str(folder / "worker"),
        EMRKB_INBOX=str(folder / "inbox"),
        EMRKB_STAGING=str(folder / "share"),
        EMRKB_SCHEDULE=f"{now.minute} {now.hour} * * *",  # just due
        EMRKB_INFERENCE_POOL="gpu",
        EMRKB_INFERENCE_QUEUE="inference",
        EMRKB_DEVICE="cpu",
        EMRKB_SHARD_CHARACTERS="1000",  # several shards a run, in one bundle
        EMRKB_SETTLE_SECONDS="0",
        EMRKB_RETRY_SECONDS="5",
    )


def run_a_backfill_and_a_night(cluster):
    airflow = cluster.airflow
    airflow.require("pools", "set", "gpu", "0", "Shut until all four runs wait for it")
    airflow.require(
        *("backfill", "create", "--dag-id", "emrkb_nightly"),
        *("--from-date", DAYS[0], "--to-date", f"{DAYS[-1]}T23:59"),
        *("--dag-run-conf", json.dumps({"path": str(cluster.folder / "archive")})),
    )
    airflow.require("dags", "unpause", "emrkb_nightly")

    cluster.wait_for(1, "task_instance WHERE state = 'up_for_retry'")
    (cluster.folder / "share").mkdir()  # as if it had been mounted late

    cluster.wait_for(4, "task_instance WHERE pool = 'gpu' AND state = 'scheduled'")
    airflow.require("pools", "set", "gpu", "1", "Open")
    cluster.wait_for(4, "dag_run WHERE state IN ('success', 'failed')")


def test_the_backfill_and_the_scheduled_night_succeed_side_by_side(cluster):
    runs = cluster.ask("SELECT run_type, state FROM dag_run ORDER BY run_type")
    assert runs == [("backfill", "success")] * 3 + [("scheduled", "success")]
    assert cluster.ask("SELECT max(start_date) < min(end_date) FROM dag_run") == [(True,)]
    assert list((cluster.folder / "share").iterdir()) == []


def test_each_backfill_run_reads_only_its_own_day(cluster):
    read = cluster.ask(
        """SELECT r.partition_key, (x.value ->> 'notes_read')::int FROM dag_run r
           JOIN task_instance t USING (dag_id, run_id) JOIN xcom_v2 x ON x.task_instance_id = t.id
           WHERE r.run_type = 'backfill' AND t.task_id = 'close' AND x.key = 'return_value'"""
    )
    assert dict(read) == {day: NOTES_A_DAY[day] for day in DAYS}
    assert sorted(sql(cluster.stores, "SELECT kind FROM runs")) == [("backfill",)] * 3 + [("nightly",)]


def test_a_transient_fault_is_retried(cluster):
    retried = cluster.ask("SELECT DISTINCT task_id, state FROM task_instance WHERE try_number > 1 AND working_set")
    assert retried == [("discover", "success")]


def test_inference_has_its_own_pool_and_queue_and_the_night_goes_first(cluster):
    started = cluster.ask(
        """SELECT task_id, pool, queue, priority_weight FROM task_instance
           WHERE state = 'success' AND (pool = 'gpu' OR queue = 'inference') ORDER BY start_date"""
    )
    night, day = ("nightly.extract", "gpu", "inference", 100), ("backfill.extract", "gpu", "inference", 10)
    assert started == [night, day, day, day]


def test_every_run_tells_both_assets(cluster):
    events = cluster.ask("SELECT name, count(*) FROM asset_event JOIN asset ON asset.id = asset_id GROUP BY name")
    assert dict(events) == {"emrkb_warehouse": 4, "emrkb_graph": 4}


def test_the_stores_equal_those_of_one_serial_run(cluster, new_workspace):
    serial = new_workspace()
    run(serial, cluster.folder / "inbox", *(cluster.folder / "archive" / day for day in DAYS))
    assert warehouse_facts(cluster.stores) == warehouse_facts(serial)
    assert graph_facts(cluster.stores) == graph_facts(serial)
