"""Races the DAG, under a real scheduler, against `emrkb run`. Each loads a new PostgreSQL and Neo4j."""

import json
import time
from collections.abc import Iterator
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path

import psycopg2

from benchmarks.job import time_run, write_dump
from benchmarks.processes import as_variables
from benchmarks.rows import Race
from benchmarks.servers import throwaway_servers
from tests.services import postgres
from tests.services.airflow import Airflow

NOTES = 20_000
PATIENCE_SECONDS = 3600


def measure(notes: list[str], folder: Path) -> Iterator[Race]:
    (folder / "inbox").mkdir()
    dump = write_dump(list(islice(cycle(notes), NOTES)), folder / "inbox")
    with throwaway_servers() as urls:
        by_command = time_run(dump, folder, **urls).seconds
    with throwaway_servers() as urls:
        by_dag = _time_dag(dump.parent, folder, urls)
    yield Race(f"{NOTES:,} notes through the DAG", by_dag, "emrkb run", by_command)


def _time_dag(inbox: Path, folder: Path, urls: dict[str, str]) -> float:
    """From being queued to its end, as Airflow records them. Airflow is running by then, with the LocalExecutor."""
    own = postgres.start()
    try:
        settings = {"home": folder / "worker", "device": "cpu", "reuse_repeats": False, "settle_seconds": 0, **urls}
        airflow = Airflow(
            folder / "airflow",
            AIRFLOW__DATABASE__SQL_ALCHEMY_CONN=own.url,
            AIRFLOW__CORE__DAGS_ARE_PAUSED_AT_CREATION="true",  # or the nightly DAG would run too
            **as_variables(settings),
        )
        with airflow.serving():
            airflow.require("dags", "unpause", "emrkb_archive")
            airflow.require("dags", "trigger", "emrkb_archive", "--conf", json.dumps({"path": str(inbox)}))
            return _wait_for_the_run(own.url)
    finally:
        own.stop()


def _wait_for_the_run(database_url: str) -> float:
    with closing(psycopg2.connect(database_url)) as connection, connection.cursor() as cursor:
        connection.autocommit = True
        for _ in range(PATIENCE_SECONDS):
            cursor.execute("SELECT state, end_date - queued_at FROM dag_run")
            state, took = cursor.fetchone()
            if state == "success":
                return took.total_seconds()
            if state == "failed":
                break
            time.sleep(1)
    raise RuntimeError(f"The DAG run did not succeed: it is {state}.")
