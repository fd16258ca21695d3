"""emrkb's DAGs. They only schedule: each task is one call into `etl.scheduled`."""

from datetime import timedelta
from typing import Any

from airflow.sdk import Asset, Connection, CronPartitionTimetable, Param, TriggerRule, dag, task, task_group
from airflow.sdk.exceptions import AirflowFailException, AirflowNotFoundException

from etl.settings import Settings
from etl.workspace import Workspace

settings = Settings.load()
WAREHOUSE, GRAPH = Asset("emrkb_warehouse"), Asset("emrkb_graph")
CONNECTIONS = {"warehouse_url": "emrkb_warehouse", "graph_url": "emrkb_graph"}
# When tasks wait for a slot, the night's go before an archive's.
PRIORITY = {"nightly": 100, "backfill": 10, "reprocess": 1}
COMMON: dict[str, Any] = {
    "max_active_runs": 1,
    "tags": ["emrkb"],
    "default_args": {
        "retries": 3,
        "retry_delay": timedelta(seconds=settings.retry_seconds),
        "weight_rule": "absolute",
        "priority_weight": PRIORITY["nightly"],
    },
}


def call(name: str, *arguments: Any) -> Any:
    from etl import scheduled  # too heavy for the top of a file that Airflow parses all day

    urls = {field: connection_url(conn_id) for field, conn_id in CONNECTIONS.items() if not getattr(settings, field)}
    try:
        with Workspace(Settings.load(**urls)) as workspace:
            return getattr(scheduled, name)(workspace, *arguments)
    except scheduled.TRANSIENT:
        raise
    except Exception as error:
        raise AirflowFailException(f"{type(error).__name__}: {error}") from error  # no retry would help


def connection_url(conn_id: str) -> str | None:
    try:
        return Connection.get(conn_id).get_uri()
    except AirflowNotFoundException:
        return None


@task
def step(name: str, first: Any = None, second: Any = None) -> Any:
    return call(name, *(argument for argument in (first, second) if argument is not None))


def process_shards(run: Any, kind: str) -> list[Any]:
    """The mapped tasks for runs of one kind. In a run of another kind they are skipped."""
    limits: dict[str, Any] = {"priority_weight": PRIORITY[kind], "max_active_tis_per_dagrun": settings.parallel_tasks}
    inference = {"pool": settings.inference_pool, "queue": settings.inference_queue}

    @task_group(group_id=kind)
    def shards(bundle: Any) -> Any:
        for name in ("clean_and_split", "extract", "validate", "load_warehouse"):
            options = limits | (inference if name == "extract" else {})
            bundle = step.override(task_id=name, **options)("on_shards", name, bundle)
        return bundle

    bundles = step.override(task_id=f"plan_{kind}")("bundles", run, kind)
    return [bundles, shards.expand(bundle=bundles)]


def process(run: Any, *kinds: str) -> None:
    # Not ALL_DONE, which would turn a failed run green. A run without shards skips theirs, and must still close.
    summary = step.override(task_id="close", trigger_rule=TriggerRule.NONE_FAILED, outlets=[WAREHOUSE])("close", run)
    for kind in kinds:
        process_shards(run, kind) >> summary
    graph = step.override(task_id="load_graph", outlets=[GRAPH])("load_graph")
    summary >> graph >> step.override(task_id="conclude")("conclude", run, summary)


@dag(schedule=CronPartitionTimetable(settings.schedule, timezone=settings.timezone, key_format="%Y-%m-%d"), **COMMON)
def emrkb_nightly() -> None:
    """Loads whatever is new in the inbox. A backfill run loads only the dumps of its own day."""

    @task
    def discover(dag_run: Any = None) -> str:
        if dag_run.run_type == "backfill":
            return call("discover_archive", None, dag_run.partition_key, dag_run.partition_key)
        return call("discover_nightly")

    process(step.override(task_id="ingest")("ingest", discover()), "nightly", "backfill")


def day(description: str) -> Param:
    return Param(None, type=["null", "string"], format="date", description=description)


@dag(
    params={
        "path": Param(type="string", minLength=1, description="A folder or file that every worker can read."),
        "since": day("The first dump date to load."),
        "until": day("The last dump date to load."),
    },
    **COMMON,
)
def emrkb_archive() -> None:
    """Loads the dumps under any path, within a range of dates."""

    @task
    def discover(params: Any = None) -> str:
        return call("discover_archive", params["path"], params["since"], params["until"])

    process(step.override(task_id="ingest")("ingest", discover()), "backfill")


@dag(**COMMON)
def emrkb_reprocess() -> None:
    """Masks and extracts again the stored notes that an older model or older masking rules left."""
    process(step.override(task_id="select_outdated")("select_outdated"), "reprocess")


emrkb_nightly()
emrkb_archive()
emrkb_reprocess()
