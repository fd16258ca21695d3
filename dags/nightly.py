"""Loads whatever is new in the inbox into the warehouse and the graph, every night."""

from datetime import timedelta
from typing import Any

import pendulum
from airflow.sdk import TriggerRule, dag, task, task_group

from etl.settings import Settings

settings = Settings.load()


def call(name: str, *arguments: Any) -> Any:
    from etl import scheduled  # too heavy for the top of a file that Airflow parses all day

    return getattr(scheduled, name)(*arguments)


@dag(
    schedule=settings.schedule,
    start_date=pendulum.datetime(2026, 1, 1, tz=settings.timezone),
    catchup=False,
    max_active_runs=1,
    default_args={"retries": 2, "retry_delay": timedelta(minutes=5)},
    doc_md=__doc__,
    tags=["emrkb"],
)
def emrkb_nightly() -> None:
    @task
    def discover() -> str:
        return call("discover")

    @task
    def ingest(run: Any) -> list[Any]:
        return call("ingest", run)

    @task
    def on_shards(stage: str, bundle: Any) -> Any:
        return call("on_shards", stage, bundle)

    @task_group
    def shards(bundle: Any) -> Any:
        bundle = on_shards.override(task_id="clean_and_split")("prepare", bundle)
        # One at a time: it takes every core, or the GPU.
        bundle = on_shards.override(task_id="extract", max_active_tis_per_dag=1)("extract", bundle)
        bundle = on_shards.override(task_id="validate")("validate", bundle)
        return on_shards.override(task_id="load_warehouse")("load_warehouse", bundle)

    # A night without shards skips their tasks, and must still close.
    @task(trigger_rule=TriggerRule.NONE_FAILED)
    def close_ledger(run: Any) -> Any:
        return call("close", run)

    @task
    def load_graph() -> None:
        call("load_graph")

    @task(retries=0)
    def check_sources(summary: Any) -> None:
        call("check", summary)

    run = discover()
    bundles = ingest(run)
    summary = close_ledger(run)
    [bundles, shards.expand(bundle=bundles)] >> summary >> load_graph() >> check_sources(summary)


emrkb_nightly()
