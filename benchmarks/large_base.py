"""Times the cookbook on Neo4j, and a cohort's export, in a large base: python -m benchmarks.large_base --help

The model reads the notes once. The copies go to new patients, visits and dates, so they bring no new concepts.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from benchmarks import INVENTED
from benchmarks.bases import copies, extract_shards
from benchmarks.corpus import gather_notes
from emrkb import export, terminal
from etl import stages, storing
from etl.coding import load_code_table
from etl.cohort.building import build_cohort
from etl.cohort.definition import Definition
from etl.cookbook.queries import Query, list_queries
from etl.cookbook.running import run_query
from etl.memory import collect_seldom
from etl.settings import Settings
from etl.workspace import Workspace
from warehouse import tables
from warehouse.database import Warehouse
from warehouse.graph.neo4j_import import ARGUMENTS, write_import

CODES = Path(__file__).parents[1] / "docs/tutorial-codes.csv"
QUESTION = Definition(include=["胃癌", "奥沙利铂"], variables=["骨髓抑制"], after="奥沙利铂")
LIMIT_SECONDS, REPEATS = 2, 3

app = typer.Typer(help=__doc__, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
Paths = Annotated[list[Path] | None, typer.Argument(exists=True, help="Notes. By default, invented ones.")]
Notes = Annotated[int, typer.Option(min=1, help="How many the base is to hold.")]
Codes = Annotated[Path, typer.Option(exists=True, help="A table of ICD-10.")]


@app.command()
def run(paths: Paths = None, notes: Notes = 200_000, codes: Codes = CODES) -> None:
    """Build the base on throw-away servers, and time it."""
    from tests.services import neo4j, postgres

    with ExitStack() as stack:
        scratch = Path(stack.enter_context(TemporaryDirectory()))
        stack.callback((warehouse := postgres.start()).stop)
        _build(Settings.load(warehouse_url=warehouse.url), paths, notes, codes, scratch)
        stack.callback((graph := neo4j.start(imported_from=scratch / ARGUMENTS)).stop)
        with Workspace(Settings.load(warehouse_url=warehouse.url, graph_url=graph.url)) as workspace:
            stages.load_graph(workspace)  # which only adds the indexes
            _time(workspace)


@app.command()
def build(graph: Path, paths: Paths = None, notes: Notes = 200_000, codes: Codes = CODES) -> None:
    """Fill the empty warehouse of EMRKB_WAREHOUSE_URL, and write files for Neo4j's offline import to GRAPH."""
    _build(Settings.load(), paths, notes, codes, graph)


@app.command("time")
def time_only() -> None:
    """Time the stores of EMRKB_WAREHOUSE_URL and EMRKB_GRAPH_URL. Fails if a query takes 2 s."""
    with Workspace(Settings.load()) as workspace:
        _time(workspace)


def _build(settings: Settings, paths: list[Path] | None, notes: int, codes: Path, graph: Path) -> None:
    settings = settings.model_copy(update={"databases": [], "columns": {}})
    with TemporaryDirectory() as scratch, Workspace(settings) as workspace:
        warehouse = workspace.warehouse
        if not warehouse.is_unused():
            raise typer.BadParameter(f"{warehouse} is in use. Name an empty one.")
        shards = extract_shards(workspace, gather_notes(paths or [INVENTED], 0), Path(scratch))
        with _without_spare_indexes(warehouse), terminal.progress() as report:
            loaded = 0
            for copy in copies(shards, notes):
                loaded += storing.store_shard(warehouse, copy)["notes_loaded"]
                report("Warehouse", loaded / notes)
        load_code_table(warehouse, "Disease", codes)
        with warehouse.writing() as session:
            session.connection.exec_driver_sql("ANALYZE")
        with terminal.progress() as report:
            write_import(warehouse, graph, partial(report, "Graph"))


@contextmanager
def _without_spare_indexes(warehouse: Warehouse) -> Iterator[None]:
    """Those that a load does not read are quicker to build once, at the end."""
    spare = [
        index for own in (tables.entities, tables.relations) for index in own.indexes if "note_id" not in index.columns
    ]
    with warehouse.writing() as session:
        for index in spare:
            index.drop(session.connection)
    yield
    with warehouse.writing() as session:
        for index in spare:
            index.create(session.connection)


def _time(workspace: Workspace) -> None:
    def ask(query: Query) -> int:
        with run_query(workspace, query, query.example) as (answer, _):
            return sum(1 for _ in answer.rows)

    def export_cohort(definition: Definition) -> int:
        with TemporaryDirectory() as folder:
            export.save(cohort := build_cohort(workspace, definition), Path(folder, "cohort.xlsx"))
        return len(cohort.table)

    queries = [(name, *_measure(partial(ask, query))) for name, query in list_queries().items()]
    cohorts = {"cohort": QUESTION, "cohort --evidence": replace(QUESTION, evidence=True)}
    exports = [(name, *_measure(partial(export_cohort, own))) for name, own in cohorts.items()]
    terminal.print_rows([str(workspace.graph), "rows", "first, s", f"median of {REPEATS} more, s"], queries + exports)
    if slow := [name for name, *_, seconds in queries if seconds >= LIMIT_SECONDS]:
        terminal.complain(f"{', '.join(slow)} took {LIMIT_SECONDS} s or more.")
        raise typer.Exit(1)


def _measure(task: Callable[[], int]) -> tuple[int, float, float]:
    seconds = []
    for _ in range(1 + REPEATS):
        started, rows = time.perf_counter(), task()
        seconds.append(round(time.perf_counter() - started, 2))
    return rows, seconds[0], median(seconds[1:])


if __name__ == "__main__":
    collect_seldom()
    app()
