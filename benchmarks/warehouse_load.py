"""Races the warehouse's load against pandas, which is handed the finished rows and need only write them."""

import secrets
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pandas as pd
import sqlalchemy as sa

from benchmarks.rows import Race
from benchmarks.staged import Extracted, extract_once, ready_to_load
from benchmarks.workspaces import scratch_workspace
from etl import stages
from etl.workspace import Workspace
from warehouse import loading
from warehouse.database import Warehouse
from warehouse.tables import metadata

ROUNDS = 3
_FILLED_BY_A_LOAD = (
    *("crosswalk", "note_versions", "note_origins", "notes", "concept_names", "entities", "relations"),
    *("visit_changes", "triple_counts", "triple_patients"),
)
Transaction = dict[str, pd.DataFrame]  # by table


def measure(notes: list[str], folder: Path, warehouse_url: str) -> Iterator[Race]:
    """Into new databases on that PostgreSQL server, and into SQLite."""
    extracted = extract_once(notes, folder)
    return (_race(extracted, folder, url) for url in (warehouse_url, ""))


def _race(extracted: Extracted, folder: Path, warehouse_url: str) -> Race:
    """Each side's best round, taken in turns."""
    own, peers = [], []
    for _ in range(ROUNDS):
        with _empty_workspace(folder, warehouse_url) as workspace:
            seconds, shards = _time_load(workspace, extracted)
            own.append(seconds)
            transactions = _read_back(workspace.warehouse, shards)
        with _empty_workspace(folder, warehouse_url) as workspace:
            peers.append(_time_pandas(workspace.warehouse, transactions))
    return Race(f"Load {'PostgreSQL' if warehouse_url else 'SQLite'}", min(own), "pandas to_sql", min(peers))


@contextmanager
def _empty_workspace(folder: Path, server_url: str) -> Iterator[Workspace]:
    with ExitStack() as stack:
        url = server_url and stack.enter_context(_new_database(server_url))
        yield stack.enter_context(scratch_workspace(folder, warehouse_url=url))


@contextmanager
def _new_database(server_url: str) -> Iterator[str]:
    url, name = sa.make_url(server_url), f"benchmark_{secrets.token_hex(8)}"
    engine = sa.create_engine(
        url.set(drivername="postgresql+psycopg2"), isolation_level="AUTOCOMMIT", poolclass=sa.NullPool
    )
    with engine.connect() as server:
        server.exec_driver_sql(f"CREATE DATABASE {name}")
        try:
            yield url.set(database=name).render_as_string(hide_password=False)
        finally:
            server.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")


def _time_load(workspace: Workspace, extracted: Extracted) -> tuple[float, int]:
    """The version checks before extraction count too. Also returns the number of shards."""
    with ready_to_load(workspace, extracted) as (_, shards):
        started = time.perf_counter()
        for shard in shards:
            loading.triage(workspace.warehouse, shard.read("raw").drop_columns("identifiers"))
            stages.LOADING["load_warehouse"](workspace, shard)
        return time.perf_counter() - started, len(shards)


def _read_back(warehouse: Warehouse, parts: int) -> list[Transaction]:
    """In the order of their keys, in which they are quickest to write."""
    with warehouse.reading() as session:
        tables = (metadata.tables[name] for name in _FILLED_BY_A_LOAD)
        rows = {own.name: pd.read_sql(sa.select(own).order_by(*own.primary_key), session.connection) for own in tables}
    return [
        {name: own.iloc[len(own) * part // parts : len(own) * (part + 1) // parts] for name, own in rows.items()}
        for part in range(parts)
    ]


def _time_pandas(warehouse: Warehouse, transactions: list[Transaction]) -> float:
    """Through emrkb's own connection, and so with its settings."""
    started = time.perf_counter()
    for transaction in transactions:
        with warehouse.writing() as session:
            for name, rows in transaction.items():
                rows.to_sql(name, session.connection, if_exists="append", index=False)
    return time.perf_counter() - started
