"""emrkb's Airflow DAGs. They only schedule: each task is one call into `etl.scheduled`."""

from datetime import timedelta
from typing import Any

from airflow.sdk import (
    Asset,
    Connection,
    CronPartitionTimetable,
    Param,
    TriggerRule,
    dag,
    get_current_context,
    task,
    task_group,
)
from airflow.sdk.exceptions import AirflowFailException, AirflowNotFoundException

from etl.memory import collect_seldom
from etl.settings import Settings
from etl.workspace import Workspace

SETTINGS = Settings.load()
WAREHOUSE, GRAPH = Asset("emrkb_warehouse"), Asset("emrkb_graph")
CONNECTIONS = {"warehouse_url": "emrkb_warehouse", "graph_url": "emrkb_graph"}
FIRST_TASK = "discover"
# When tasks wait for a slot, the night's go before an archive's.
PRIORITY = {"nightly": 100, "backfill": 10, "reprocess": 1}


def call(function: str, *arguments: Any) -> Any:
    from etl import scheduled  # too heavy for the top of a file that Airflow parses all day

    collect_seldom()
    settings = Settings.load(**{name: connection_url(name) for name in CONNECTIONS if not getattr(SETTINGS, name)})
    require_the_runs_stores(settings)
    try:
        with Workspace(settings) as workspace:
            return getattr(scheduled, function)(workspace, *arguments)
    except scheduled.TRANSIENT:
        raise
    except Exception as error:
        raise AirflowFailException(f"{type(error).__name__}: {error}") from error  # no retry would help


def connection_url(setting: str) -> str | None:
    try:
        return Connection.get(CONNECTIONS[setting]).get_uri()
    except AirflowNotFoundException:
        return None


def require_the_runs_stores(settings: Settings) -> None:
    """Airflow reports a connection it cannot reach as missing, which would send notes to an embedded store."""
    this_task = get_current_context()["ti"]
    found = [conn_id for name, conn_id in CONNECTIONS.items() if getattr(settings, name)]
    if this_task.task_id == FIRST_TASK:
        this_task.xcom_push("stores", found)
    elif found != (expected := this_task.xcom_pull(FIRST_TASK, key="stores")):
        raise ConnectionError(f"This run began with the stores {expected}, but this worker finds {found}.")


def step(task_id: str, **options: Any) -> Any:
    return task(task_id=task_id, **options)(call)


def process_shards(run: Any, kind: str) -> list[Any]:
    """The mapped tasks for runs of one kind. In a run of another kind they are skipped."""
    limits = {"priority_weight": PRIORITY[kind], "max_active_tis_per_dagrun": SETTINGS.parallel_tasks}
    inference = {"pool": SETTINGS.inference_pool, "queue": SETTINGS.inference_queue}

    @task_group(group_id=kind)
    def shards(bundle: Any) -> Any:
        for stage in ("clean_and_split", "extract", "validate", "load_warehouse"):
            bundle = step(stage, **limits, **(inference if stage == "extract" else {}))("on_shards", stage, bundle)
        return bundle

    bundles = step(f"plan_{kind}")("bundles", run, kind)
    return [bundles, shards.expand(bundle=bundles)]


def process(run: Any, *kinds: str) -> None:
    # Not ALL_DONE, which would turn a failed run green. A run without shards skips theirs, and must still close.
    summary = step("close", trigger_rule=TriggerRule.NONE_FAILED, outlets=[WAREHOUSE])("close", run)
    for kind in kinds:
        process_shards(run, kind) >> summary
    summary >> step("load_graph", outlets=[GRAPH])("load_graph") >> step("conclude")("conclude", run, summary)


def emrkb_dag(kind: str, **options: Any) -> Any:
    task_defaults = {
        "retries": 3,
        "retry_delay": timedelta(seconds=SETTINGS.retry_seconds),
        "weight_rule": "absolute",
        "priority_weight": PRIORITY[kind],
    }
    return dag(default_args=task_defaults, max_active_runs=1, catchup=False, tags=["emrkb"], **options)


def optional(description: str, **schema: Any) -> Param:
    return Param(None, type=["null", "string"], description=description, **schema)


@emrkb_dag(
    "nightly",
    schedule=CronPartitionTimetable(SETTINGS.schedule, timezone=SETTINGS.timezone, key_format="%Y-%m-%d"),
    params={"path": optional("For backfills only: where the dated folders are, if not in the inbox.")},
)
def emrkb_nightly() -> None:
    """Loads whatever is new in the inbox. A backfill run loads only the dumps of its own day."""

    @task(task_id=FIRST_TASK)
    def discover(dag_run: Any = None, params: Any = None) -> str:
        if dag_run.run_type == "backfill":
            return call("discover_archive", params["path"], dag_run.partition_key, dag_run.partition_key)
        return call("discover_nightly")

    process(step("ingest")("ingest", discover()), "nightly", "backfill")


@emrkb_dag(
    "backfill",
    params={
        "path": Param(type="string", minLength=1, description="A folder that every worker can read."),
        "since": optional("The first dump date to load.", format="date"),
        "until": optional("The last dump date to load.", format="date"),
    },
)
def emrkb_archive() -> None:
    """Loads the dumps under any path, within a range of dates."""

    @task(task_id=FIRST_TASK)
    def discover(params: Any = None) -> str:
        return call("discover_archive", params["path"], params["since"], params["until"])

    process(step("ingest")("ingest", discover()), "backfill")


@emrkb_dag("reprocess")
def emrkb_reprocess() -> None:
    """Masks and extracts again the stored notes that an older model or older masking rules left."""
    process(step(FIRST_TASK)("select_outdated"), "reprocess")


emrkb_nightly()
emrkb_archive()
emrkb_reprocess()
